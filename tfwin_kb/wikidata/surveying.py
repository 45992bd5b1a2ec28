"""The steps of a survey: link the entity, then its office, read its mandates, and link the values."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from tfwin_kb.english.grammar import with_article
from tfwin_kb.mapping import POSITION_HELD
from tfwin_kb.names import Likeness, NameIndex, countries, words
from tfwin_kb.wikidata import linking, offices, queries, routes
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.items import DISSOLVED, Item, qid_of
from tfwin_kb.wikidata.linking import Choice
from tfwin_kb.wikidata.offices import OfficeFit
from tfwin_kb.wikidata.survey import Survey

_WITHOUT_ENTITY = Choice(None, "its entity is not linked")


def run(survey: Survey) -> Inquiry[None]:
    attribute = survey.attribute
    yield from _link_entity(survey)
    entity = survey.linked("entity")
    if entity:
        if attribute.is_office:
            yield from _link_office(survey, entity)
        yield from routes.read_mandates(survey, entity)
    if survey.suggested["entity"].by_name_alone and not survey.records and "entity" not in survey.edits:
        reason = f"the only item of this name is not known to be {with_article(attribute.entity_type.noun)}"
        survey.suggested["entity"] = replace(survey.suggested["entity"], item=None, reason=reason)
        entity = None
    if entity:
        yield from _link_values(survey, entity)
        return
    survey.suggested_values = {term.id: _WITHOUT_ENTITY for term in survey.terms}
    if attribute.is_office:
        survey.suggested["office"] = _WITHOUT_ENTITY


def _link_entity(survey: Survey) -> Inquiry[None]:
    """Also finds the items that bear each value's name, which help to tell the entity from its namesakes."""
    attribute = survey.attribute
    entity_type, value_type = attribute.entity_type, attribute.value_type
    labels = linking.spellings(survey.name, entity_type)
    value_labels = {name: linking.spellings(name, value_type) for name in survey.terms_by_value}
    hits = yield from survey.catalogue.search(labels.union(*value_labels.values()))
    bearers = hits.of(labels, entity_type)
    value_bearers = {name: hits.of(each, value_type) for name, each in value_labels.items()}
    edited = {*survey.edits.values(), *(term.edited or "" for term in survey.terms)} - {""}
    yield from survey.describe(edited.union(bearers, *value_bearers.values()))
    survey.namesakes = {name: [survey.items[qid] for qid in qids] for name, qids in value_bearers.items()}

    # "yankees" is nobody's label, but is part of that of the team for which its players played.
    neighbours = {
        qid for items in survey.namesakes.values() for item in items for qid in linking.ties(item, attribute)
    }
    if entity_type.is_country or not neighbours.isdisjoint(bearers):
        neighbours = set()
    yield from survey.describe(neighbours.union(survey.items[qid].merged_into for qid in edited))
    alike = [qid for qid in sorted(neighbours) if _may_be_called(survey, survey.items[qid])]
    survey.suggested["entity"] = linking.choose_entity(
        survey.name,
        attribute,
        [survey.items[qid] for qid in (*bearers, *alike)],
        list(survey.namesakes.values()),
        [term.dates for term in survey.terms],
    )


def _may_be_called(survey: Survey, item: Item) -> bool:
    """Our name may be short for a body's. A longer one may be a division's, which is not its parent."""
    entity_type = survey.attribute.entity_type
    likeness = linking.likeness(survey.name, item, entity_type)
    is_shorter = len(words(survey.name)) < len(words(item.label)) and not entity_type.is_person
    return likeness >= (Likeness.WEAK if is_shorter else Likeness.STRONG)


def _link_office(survey: Survey, entity: Item) -> Inquiry[None]:
    attribute = survey.attribute
    shape, titles = attribute.wikidata, offices.Titles(attribute, entity, _twins(survey, entity))
    labels, nouns = titles.labels(), () if shape.office_from else attribute.wording.nouns
    hits = yield from survey.catalogue.search({*labels, *nouns})
    of_kind, led = yield from _offices_of(survey, entity, set(hits.of(nouns)))
    people = [
        *(item for items in survey.namesakes.values() for item in items),
        *(survey.current(term.edited or "") for term in survey.terms),
    ]
    candidates = yield from survey.describe(
        of_kind.union(
            led,
            hits.of(labels),
            titles.pointed_at,
            *(person[POSITION_HELD] for person in people if person),
        )
    )
    fits = {each.qid: titles.fit(each, each.qid in of_kind) for each in candidates}
    ranked = sorted(
        (each for each in candidates if fits[each.qid]),
        key=lambda each: titles.precedence(each, fits[each.qid]),
        reverse=True,
    )
    survey.offices = offices.choose(fits)
    if survey.offices:
        office = next(each for each in ranked if each.qid in survey.offices)
        sign = fits[office.qid].name.lower().replace("_", " ")
        survey.suggested["office"] = Choice(
            office, f"an office of {entity.label}, known by its {sign}", ranked
        )
    else:
        reason = "ambiguous" if ranked else f"{entity.label or entity.qid} has no such office"
        survey.suggested["office"] = Choice(None, reason, ranked)
    if "office" in survey.edits:
        chosen = survey.linked("office")
        survey.offices = {chosen.qid: OfficeFit.TITLE} if chosen else {}


def _twins(survey: Survey, entity: Item) -> list[str]:
    """The living items that are the same country as the entity: the Kingdom of Denmark beside Denmark."""
    entity_type = survey.attribute.entity_type
    country = entity_type.is_country and countries.canonical(entity.label)
    return [
        each.qid
        for each in survey.suggested["entity"].candidates
        if country and countries.canonical(each.label) == country and each.is_a(entity_type)
        if not each[DISSOLVED]
    ]


def _offices_of(survey: Survey, entity: Item, kinds: set[str]) -> Inquiry[tuple[set[str], set[str]]]:
    """The entity's offices that are of one of these kinds, and those that lead it."""
    if survey.attribute.entity_type.is_country:
        answers = yield {queries.OFFICES_OF_KIND: kinds}
        rows = [row for kind in kinds for row in answers[queries.OFFICES_OF_KIND][kind]]
        return {
            qid_of(row.get("item", "")) for row in rows if qid_of(row.get("place", "")) == entity.qid
        }, set()
    answers = yield {queries.OFFICES_OF_ENTITY: [entity.qid]}
    rows = answers[queries.OFFICES_OF_ENTITY][entity.qid]
    return (
        {qid_of(row.get("item", "")) for row in rows if qid_of(row.get("kind", "")) in kinds},
        {qid_of(row.get("item", "")) for row in rows if "kind" not in row},
    )


def _link_values(survey: Survey, entity: Item) -> Inquiry[None]:
    held = defaultdict(list)
    for mandate in (*survey.mandates, *survey.broader):
        held[mandate.value].append(mandate.dates)
    near = _near(survey, {qid: survey.items[qid] for qid in held})
    # A team may have had thousands of players, so only those of a like name are read in full.
    yield from survey.describe(set().union(*near.values()))
    for name, terms in survey.terms_by_value.items():
        listed = [(survey.items[qid], held[qid]) for qid in sorted(near[name])]
        dates = [term.dates for term in terms]
        choices = linking.choose_value(name, dates, survey.attribute, entity, listed, survey.namesakes[name])
        survey.suggested_values |= zip((term.id for term in terms), choices, strict=True)


def _near(survey: Survey, listed: Mapping[str, Item]) -> dict[str, set[str]]:
    """For each of our values, those of Wikidata's whose name may be the same."""
    style = survey.attribute.value_type.style
    index = NameIndex((label, qid, style) for qid, item in listed.items() for label in item.labels)
    return {
        name: index.alike(name) | (listed.keys() & {each.qid for each in items})
        for name, items in survey.namesakes.items()
    }
