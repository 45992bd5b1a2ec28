"""From a survey of one entity to a verdict on each of its terms."""

from collections import defaultdict

from tfwin_kb.mapping import INVARIANTS_BY_SIDE, ONE_ENTITY_EVER, ONE_VALUE_EVER
from tfwin_kb.wikidata import comparison, linking, mandates, records, surveying
from tfwin_kb.wikidata.boundaries import Boundaries
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.comparison import Verdict
from tfwin_kb.wikidata.items import CITIZENSHIP, INSTANCE_OF, OCCUPATION, Item
from tfwin_kb.wikidata.records import Route
from tfwin_kb.wikidata.survey import Survey, SurveyedTerm
from tfwin_kb.wikidata.tables import CONTRADICTED, NAMESAKE, NEW, REJECTED, UNCLEAR, UNLINKED

_CLEARED = "links.csv says so"


def judge(survey: Survey) -> Inquiry[dict[str, Verdict]]:
    """Run the survey. Returns the verdicts by term id."""
    yield from surveying.run(survey)
    verdicts = {term.id: _judge(survey, term) for term in survey.terms}
    # Other entities matter only for the terms that are left over, so they are asked about last.
    unknown = [term for term in survey.terms if verdicts[term.id].name == NEW]
    return verdicts | (yield from _held_elsewhere(survey, unknown))


def _judge(survey: Survey, term: SurveyedTerm) -> Verdict:
    entity, office, value = survey.linked("entity"), survey.linked("office"), survey.value(term)
    if not entity:
        return _unlinked(survey, "entity")
    # A company's president has no item of its own, and Wikidata may still know who held the post.
    lacks_office = survey.attribute.is_office and not office
    if lacks_office and ("office" in survey.edits or not survey.mandates):
        return _unlinked(survey, "office")
    choice, exclusive = survey.suggested_values[term.id], survey.attribute.is_exclusive and not term.shared
    if not value:
        reason = choice.reason if term.edited is None else _CLEARED
        verdict = Verdict(UNLINKED, f"the value is not linked: {reason}")
        then = comparison.rivals_then(term.dates, survey.mandates) if exclusive else []
        return verdict.adding(f"Wikidata has {comparison.describe(then, survey.items)}") if then else verdict
    verdict = comparison.compare(term.dates, value.qid, survey.mandates, survey.items, exclusive)
    if verdict.name == NEW:
        own = [each for each in survey.broader if each.value == value.qid]
        if matched := comparison.closest(term.dates, own):
            verdict = matched.adding("that property also covers lesser posts", UNCLEAR)
        else:
            verdict = _doubted(survey, term, verdict, value, [entity, office] if office else [entity])
    if term.edited is None and choice.by_dates:
        return verdict.adding("not independent: the dates decided the link")
    if term.edited is None and choice.by_name_alone:
        # Wikidata describes this person, and nothing there has to do with the entity.
        is_stranger = (value[OCCUPATION] or value[CITIZENSHIP]) and not linking.is_connected(
            value, entity, survey.attribute
        )
        return verdict.adding("the value is linked by its name alone", NAMESAKE if is_stranger else "")
    return verdict


def _unlinked(survey: Survey, role: str) -> Verdict:
    reason = _CLEARED if role in survey.edits else survey.suggested[role].reason
    return Verdict(UNLINKED, f"the {role} is not linked: {reason}")


def _doubted(survey: Survey, term: SurveyedTerm, verdict: Verdict, value: Item, held: list[Item]) -> Verdict:
    """A term that Wikidata lacks is news only if its links can be right. `held`: entity and office."""
    attribute = survey.attribute
    for item in (*held, value):
        if not item.names and not item.facts:
            return Verdict(UNLINKED, f"the source has no item {item}, so it cannot tell")
        if not item.existed(*term.dates.years):
            return Verdict(UNLINKED, f"{item} did not exist then, so the term would be of another item")
    for item, entity_type in ((held[0], attribute.entity_type), (value, attribute.value_type)):
        if not item.may_be(entity_type):
            return Verdict(UNLINKED, f"{item} is no {entity_type.noun}; correct it in links.csv")
    if attribute.obeys(ONE_VALUE_EVER):
        others = [each for each in survey.mandates if each.value != value.qid]
        if others and len(others) == len(survey.mandates):
            return Verdict(CONTRADICTED, f"Wikidata has {comparison.describe(others, survey.items)}")
    for record in survey.set_aside:
        dates = Boundaries(record.start, record.end, until=survey.today)
        if record.value == value.qid and (dates.meets(term.dates) or not (dates.first and term.dates.first)):
            remark = "it has this holder then only in a deprecated statement, or in another office"
            return verdict.adding(remark, REJECTED)
    return verdict


def _held_elsewhere(survey: Survey, terms: list[SurveyedTerm]) -> Inquiry[dict[str, Verdict]]:
    """Where a value has one entity at a time, its mandates with other entities of the same class compete."""
    attribute, entity = survey.attribute, survey.linked("entity")
    if not entity or attribute.is_office or not any(map(attribute.obeys, INVARIANTS_BY_SIDE["value"])):
        return {}
    values = {term.id: value.qid for term in terms if (value := survey.value(term))}
    # These records start from the value, so the item at their other end is an entity.
    route = Route(attribute.wikidata.property, incoming=attribute.wikidata.subject == "entity")
    found = yield from records.read({route: set(values.values())})
    found = [each for each in found if not each.deprecated and each.value != entity.qid]
    yield from survey.describe(each.value for each in found)
    by_value = defaultdict(list)
    for record in found:
        # A club and a national side do not compete.
        if survey.items[record.value][INSTANCE_OF] & entity[INSTANCE_OF]:
            by_value[record.about].append(record)
    verdicts = {}
    for term in terms:
        elsewhere = mandates.assemble(by_value[values[term.id]], survey.items, False, survey.today)
        if not attribute.obeys(ONE_ENTITY_EVER):
            elsewhere = comparison.rivals_then(term.dates, elsewhere)
        if elsewhere:
            note = f"Wikidata has this holder with {comparison.describe(elsewhere, survey.items)}"
            verdicts[term.id] = Verdict(CONTRADICTED, note)
    return verdicts
