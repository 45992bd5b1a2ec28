"""From a survey of one entity to a verdict on each of its terms."""

from collections import defaultdict

from tfwin_kb.mapping import INVARIANTS_BY_SIDE, ONE_ENTITY_EVER, ONE_VALUE_EVER
from tfwin_kb.wikidata import comparison, mandates, records
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.comparison import Verdict
from tfwin_kb.wikidata.items import INSTANCE_OF, Item
from tfwin_kb.wikidata.records import Route
from tfwin_kb.wikidata.spans import Span
from tfwin_kb.wikidata.survey import Survey, Term
from tfwin_kb.wikidata.tables import CONTRADICTED, NEW, REJECTED, UNLINKED

_CLEARED = "links.csv says so"


def judge(survey: Survey) -> Inquiry[dict[str, Verdict]]:
    """Run the survey. Returns the verdicts by term id."""
    yield from survey.run()
    verdicts = {term.id: _judge(survey, term) for term in survey.terms}
    # Other entities matter only for the terms that are left over, so they are asked about last.
    unknown = [term for term in survey.terms if verdicts[term.id].name == NEW]
    return verdicts | (yield from _held_elsewhere(survey, unknown))


def _judge(survey: Survey, term: Term) -> Verdict:
    entity, value = survey.linked("entity"), survey.value(term)
    if not entity:
        return _unlinked(survey, "entity")
    office = survey.linked("office")
    if survey.attribute.is_office and not office:
        return _unlinked(survey, "office")
    choice, exclusive = survey.suggested_values[term.id], survey.attribute.is_exclusive
    if not value:
        verdict = Verdict(
            UNLINKED, f"the value is not linked: {choice.reason if term.edited is None else _CLEARED}"
        )
        then = comparison.holders_then(term.span, survey.mandates) if exclusive else []
        return verdict.adding(f"Wikidata has {comparison.describe(then, survey.items)}") if then else verdict
    verdict = comparison.compare(term.span, value.qid, survey.mandates, survey.items, exclusive)
    if verdict.name == NEW:
        verdict = _doubted(survey, term, verdict, value, [entity, office] if office else [entity])
    if term.edited is None and choice.by_dates:
        return verdict.adding("not independent: the dates decided the link")
    if term.edited is None and choice.by_name_alone:
        return verdict.adding("the value is linked by its name alone")
    return verdict


def _unlinked(survey: Survey, role: str) -> Verdict:
    reason = _CLEARED if role in survey.edits else survey.suggested[role].reason
    return Verdict(UNLINKED, f"the {role} is not linked: {reason}")


def _doubted(survey: Survey, term: Term, verdict: Verdict, value: Item, places: list[Item]) -> Verdict:
    """A term that Wikidata lacks is news only if its links can be right."""
    for item in (*places, value):
        if not item.names and not item.facts:
            return Verdict(UNLINKED, f"the source has no item {item}, so it cannot tell")
        if not item.existed(*term.span.years):
            return Verdict(UNLINKED, f"{item} did not exist then, so the term would be of another item")
    for item, type_name in ((places[0], survey.attribute.entity), (value, survey.attribute.value)):
        if not item.may_be(type_name):
            return Verdict(UNLINKED, f"{item} is no {type_name.lower()}; correct it in links.csv")
    if survey.attribute.obeys(ONE_VALUE_EVER):
        others = [each for each in survey.mandates if each.holder != value.qid]
        if others and len(others) == len(survey.mandates):
            return Verdict(CONTRADICTED, f"Wikidata has {comparison.describe(others, survey.items)}")
    for record in survey.set_aside:
        span = Span(record.start, record.end, until=survey.today)
        if record.holder == value.qid and (span.meets(term.span) or not (span.first and term.span.first)):
            return verdict.adding(REJECTED)
    return verdict


def _held_elsewhere(survey: Survey, terms: list[Term]) -> Inquiry[dict[str, Verdict]]:
    """Where a value has one entity at a time, its terms with other entities of the same class compete."""
    attribute, entity = survey.attribute, survey.linked("entity")
    if not entity or attribute.is_office or not any(map(attribute.obeys, INVARIANTS_BY_SIDE["value"])):
        return {}
    values = {term.id: value.qid for term in terms if (value := survey.value(term))}
    route = Route(attribute.wikidata.property, incoming=attribute.wikidata.subject == "entity")
    found = yield from records.read({route: set(values.values())})
    found = [each for each in found if not each.deprecated and each.holder != entity.qid]
    yield from survey.describe(each.holder for each in found)
    by_value = defaultdict(list)
    for record in found:
        # A club and a national side do not compete.
        if survey.items[record.holder][INSTANCE_OF] & entity[INSTANCE_OF]:
            by_value[record.about].append(record)
    verdicts = {}
    for term in terms:
        elsewhere = mandates.assemble(by_value[values[term.id]], survey.items, False, survey.today)
        if not attribute.obeys(ONE_ENTITY_EVER):
            elsewhere = comparison.holders_then(term.span, elsewhere)
        if elsewhere:
            note = f"Wikidata has this holder with {comparison.describe(elsewhere, survey.items)}"
            verdicts[term.id] = Verdict(CONTRADICTED, note)
    return verdicts
