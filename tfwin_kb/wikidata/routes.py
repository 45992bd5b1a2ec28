"""The ways in which Wikidata records who held an entity's office, and which of its statements count."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from tfwin_kb.mapping import POSITION_HELD
from tfwin_kb.rdf.vocabulary import ACTING
from tfwin_kb.wikidata import mandates, offices, records
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.items import EMPLOYER, LEADS, Item
from tfwin_kb.wikidata.offices import OfficeFit
from tfwin_kb.wikidata.records import LONG_LISTS, SHORT_LISTS, Record, Route
from tfwin_kb.wikidata.survey import Survey

OFFICEHOLDER = "P1308"
# From the person's side: a general position with a qualifier that names the body, or the reverse.
_GENERAL = (
    Route(POSITION_HELD, incoming=True, through=EMPLOYER),
    Route(POSITION_HELD, incoming=True, through=LEADS),
    Route(EMPLOYER, incoming=True, having=POSITION_HELD),
)


def read_mandates(survey: Survey, entity: Item) -> Inquiry[None]:
    """Fill the survey's records and mandates."""
    attribute = survey.attribute
    found = yield from records.read(_wanted(survey, entity))
    yield from _describe(survey, found)
    titles = offices.Titles(attribute, entity)
    evidence, broader = [], []
    for record in found:
        capacities = [survey.items[qid] for qid in record.capacities]
        titled = [each for each in capacities if titles.is_title(each)]
        if record.route in _GENERAL and not titled:
            continue  # some other post in the same body
        if survey.offices.get(record.about) == OfficeFit.ACTING or any(map(offices.is_acting, capacities)):
            record = replace(record, capacities=record.capacities | {ACTING})
        survey.records.append(record)
        is_broader = record.route.property in attribute.wikidata.broader and not titled
        if record.deprecated or _is_of_another_office(survey, entity, record):
            survey.set_aside.append(record)
        elif not is_broader:
            evidence.append(record)
        elif any(map(titles.is_lesser, capacities)):
            survey.set_aside.append(record)
        else:
            broader.append(record)
    survey.mandates = mandates.assemble(evidence, survey.items, attribute.is_exclusive, survey.today)
    survey.broader = mandates.assemble(broader, survey.items, False, survey.today)


def _wanted(survey: Survey, entity: Item) -> dict[Route, Collection[str]]:
    """Each route with the items to start from. The mapping's own property comes first."""
    attribute, shape = survey.attribute, survey.attribute.wikidata
    wanted: dict[Route, Collection[str]] = {}
    if attribute.is_office:
        wanted[Route(POSITION_HELD, incoming=True)] = list(survey.offices)
        wanted[Route(OFFICEHOLDER, incoming=False)] = list(survey.offices)
        own = [
            Route(name, incoming=False) for name in offices.head_properties(attribute, entity, survey.offices)
        ]
    else:
        incoming = shape.subject == "value"
        batch = SHORT_LISTS if attribute.is_exclusive or not incoming else LONG_LISTS
        own = [
            Route(shape.property, incoming, batch),
            *(Route(name, not incoming, batch) for name in shape.inverse),
        ]
    own += [Route(name, incoming=True) for name in shape.broader]
    is_post = attribute.is_office or shape.positions
    if is_post and attribute.value_type.is_person and attribute.entity_type.is_body:
        own += _GENERAL
    return wanted | {route: [entity.qid] for route in own}


def _describe(survey: Survey, found: Sequence[Record]) -> Inquiry[None]:
    """Read in full only the items that decide whether a statement counts, or when it must have ended."""
    valid = [each for each in found if not each.deprecated]
    heads = [each for each in valid if _names_a_head(survey, each)]
    unended = [each for each in valid if survey.attribute.is_exclusive and each.start and not each.end.date]
    capacities = {qid for each in found for qid in each.capacities}
    yield from survey.describe(capacities.union(each.value for each in (*heads, *unended)))
    yield from survey.describe(
        qid
        for each in heads
        if each.route.property == offices.HEAD_OF_STATE
        for qid in survey.items[each.value][POSITION_HELD]
    )
    for record in valid:
        survey.items.setdefault(record.value, Item(record.value, list(record.labels)))


def _names_a_head(survey: Survey, record: Record) -> bool:
    """A statement that names a head of state or government may not say in which office."""
    return record.route.property in survey.attribute.wikidata.holder_from


def _is_of_another_office(survey: Survey, entity: Item, record: Record) -> bool:
    return _names_a_head(survey, record) and not offices.held_this_office(
        record, survey.attribute, entity, set(survey.offices), survey.items
    )
