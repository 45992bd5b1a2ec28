"""Choosing the item that a name stands for, or abstaining."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from tfwin_kb import names
from tfwin_kb.english.grammar import with_article
from tfwin_kb.entity_types import EntityType
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import Likeness, countries, fold, readable, significant_words
from tfwin_kb.wikidata.boundaries import Boundaries
from tfwin_kb.wikidata.items import CITIZENSHIP, COUNTRY, EMPLOYER, Item

WELL_KNOWN_SITELINKS = 20
FAR_BETTER_KNOWN = 3  # times the sitelinks of the runner-up
LONGEST_NAME_IN_WORDS = 12

_Test = tuple[str, Callable[[Item], object]]  # a ground for preferring a namesake, in words and as a check


@dataclass(frozen=True)
class Choice:
    item: Item | None
    reason: str
    candidates: Sequence[Item] = ()  # best first; the chosen one may be among them
    by_dates: bool = False
    by_name_alone: bool = False

    @property
    def qid(self) -> str:
        return self.item.qid if self.item else ""


def spellings(name: str, entity_type: EntityType) -> set[str]:
    """The exact labels under which Wikidata may know a name."""
    label = readable(name)
    if entity_type.is_person:
        bare = names.without_strays(label)
        given, hyphen, syllable = bare.rpartition("-")
        return {label, bare, given + hyphen + syllable.lower() if hyphen else bare}  # Ban Ki-moon
    labels = {label, label.upper()} if " " not in label and len(label) <= 5 else {label}
    if entity_type.is_body:
        labels.add(names.without_legal_form(label))
    for country in countries.meanings(name) if entity_type.is_country else ():
        aliases = set(countries.spellings(country)) - set(countries.demonyms(country))
        labels |= {country, *(alias for alias in aliases if len(alias) > 4)}
        forms = ("The", "Kingdom of the") if country.endswith(("s", "bia")) else ()
        formal = (f"{form} {country}" for form in (*forms, "Republic of", "Kingdom of"))
        labels |= {each for each in formal if countries.canonical(each) == country}
    return labels


def likeness(name: str, item: Item, entity_type: EntityType) -> Likeness:
    if _word_count(name) > LONGEST_NAME_IN_WORDS:
        return Likeness.EXACT if fold(name) in map(fold, item.names) else Likeness.NONE
    # A short alias fits the whole family: "Clinton", "George Bush".
    least = max(2, _word_count(name)) if entity_type.is_person else 0
    known = item.labels + [alias for alias in item.aliases if _word_count(alias) >= least]
    return max((names.likeness(name, each, entity_type.style) for each in known), default=Likeness.NONE)


def ties(value: Item, attribute: Attribute) -> set[str]:
    """The items that Wikidata gives a value as its entities, or for a person of a body as employers."""
    shape = attribute.wikidata
    facts = [*shape.broader, EMPLOYER] if attribute.entity_type.is_body else [*shape.broader]
    if not attribute.is_office:
        facts += [f"^{shape.property}", *shape.inverse] if shape.subject == "entity" else [shape.property]
    return set().union(*(value[name] for name in facts))


def is_connected(value: Item, entity: Item, attribute: Attribute) -> bool:
    return entity.qid in value[CITIZENSHIP] | value[COUNTRY] or _is_tied(value, entity, attribute)


def choose_entity(
    name: str,
    attribute: Attribute,
    candidates: Collection[Item],
    values: Sequence[Collection[Item]],
    terms: Sequence[Boundaries],
) -> Choice:
    """`values` holds, for each of the entity's values, the items that bear its name."""
    kind, shape = attribute.entity_type, attribute.wikidata
    is_thing = not (kind.is_person or kind.is_country)
    support = {
        each.qid: sum(any(_is_tied(item, each, attribute) for item in named) for named in values)
        for each in candidates
    }
    ranked = sorted(candidates, key=lambda each: (-support[each.qid], -each.sitelinks, each.qid))
    left = [each for each in ranked if each.passes_for(kind) or (support[each.qid] and not kind.is_country)]
    if not left and len(ranked) == 1 and is_thing:
        return Choice(
            ranked[0], "the only item of this name, and it has such terms", ranked, by_name_alone=True
        )
    if not left:
        return Choice(None, f"no {kind.noun} has this name", ranked)
    most = support[left[0].qid]
    shared_values: _Test = (
        "the holders that it shares with our terms",
        lambda each: 2 * support[each.qid] > most,
    )
    typed: _Test = (f"being {with_article(kind.noun)}", lambda each: each.is_a(kind))
    existing: _Test = (
        "existing at the time",
        lambda each: 2 * sum(each.existed(*dates.years) for dates in terms) > len(terms),
    )
    tests = [shared_values, typed, existing]
    if kind.is_country and len(countries.meanings(name)) > 1:
        tests = [typed, shared_values]
    elif kind.is_country:  # a state shares its holders with its forerunner, so they count last
        own_names = {fold(name), fold(countries.canonical(name) or name)}
        labelled: _Test = ("its label", lambda each: own_names & set(map(fold, each.labels)))
        governed: _Test = ("having such an office", lambda each: any(each[way] for way in shape.office_from))
        tests = [typed, existing, labelled, governed, shared_values]
    reason = "the only fitting item of this name"
    for ground, test in tests:
        if 0 < len(passed := list(filter(test, left))) < len(left):
            left, reason = passed, f"chosen among namesakes for {ground}"
    if len(left) == 1:
        return Choice(left[0], reason, ranked)
    if is_thing and (known := _far_best_known(left)):
        return Choice(known, "by far the best known item of this name", ranked)
    return Choice(None, "ambiguous", ranked)


def choose_value(
    name: str,
    terms: Sequence[Boundaries],
    attribute: Attribute,
    entity: Item,
    listed: Sequence[tuple[Item, Sequence[Boundaries]]],
    namesakes: Sequence[Item],
) -> list[Choice]:
    """One choice for each of the name's terms.

    `listed` are Wikidata's values of a like name, with their mandates; `namesakes` have exactly this name.
    """
    exact = {each.qid for each in namesakes if not attribute.value_type.is_person}
    scores = {
        item.qid: Likeness.EXACT if item.qid in exact else likeness(name, item, attribute.value_type)
        for item, _ in listed
    }
    mandates = {item.qid: held for item, held in listed}
    alike = sorted((item for item, _ in listed if scores[item.qid]), key=lambda each: -scores[each.qid])
    alike = [each for each in alike if scores[each.qid] == Likeness.EXACT or _existed(each, terms)]
    outsiders = sorted(
        (each for each in namesakes if each.qid not in scores), key=lambda each: -each.sitelinks
    )
    ranked = [*alike, *outsiders]
    outsider = _choose_outsider(name, terms, attribute, entity, outsiders, ranked)
    if not alike:
        return [outsider] * len(terms)
    best = scores[alike[0].qid]
    rivals = [
        each
        for each in alike
        if scores[each.qid] == best or _may_be_meant(name, each, scores[each.qid], best)
    ]
    rivalled = best < Likeness.EXACT and any(each.passes_for(attribute.value_type) for each in outsiders)
    if len(rivals) == 1 and best >= Likeness.STRONG and not rivalled:
        reason = f"a holder of {'this' if best == Likeness.EXACT else 'nearly this'} name"
        return [Choice(rivals[0], reason, ranked)] * len(terms)
    if rivalled and (
        best == Likeness.WEAK or all(_word_count(each.label) < _word_count(name) for each in rivals)
    ):
        # Someone else has exactly this name, and the holder's lacks part of it: a relative, as likely as not.
        rivals = []
    labelled = [each for each in rivals if fold(name) in map(fold, each.labels)]
    otherwise = Choice(
        None, "ambiguous" if len(ranked) > 1 else "too unlike the nearest holder's name", ranked
    )
    if len(labelled) == 1:
        otherwise = Choice(labelled[0], "a holder of this name", ranked)
    elif (
        outsider.item
        and best < Likeness.EXACT
        and (not rivals or is_connected(outsider.item, entity, attribute))
    ):
        otherwise = outsider
    return [_decide_by_dates(dates, rivals, mandates, ranked) or otherwise for dates in terms]


def _may_be_meant(name: str, listed: Item, score: Likeness, best: Likeness) -> bool:
    """Whether a holder is a rival although another's name is closer."""
    if best == Likeness.EXACT:  # "George Bush" may be one holder's label, and short for another's
        return score == Likeness.STRONG and _word_count(listed.label) > _word_count(name)
    # A son's full name may hold his father's.
    return set(significant_words(listed.label)) < set(significant_words(name))


def _decide_by_dates(
    dates: Boundaries,
    rivals: Sequence[Item],
    mandates: Mapping[str, Sequence[Boundaries]],
    ranked: Sequence[Item],
) -> Choice | None:
    for test in (dates.overlaps, dates.meets):
        if then := [each for each in rivals if any(map(test, mandates[each.qid]))]:
            if len(then) > 1:
                return Choice(None, "ambiguous", ranked)
            return Choice(then[0], "the only holder of a like name at the time", ranked, by_dates=True)
    return None


def _choose_outsider(
    name: str,
    terms: Sequence[Boundaries],
    attribute: Attribute,
    entity: Item,
    namesakes: Sequence[Item],
    ranked: Sequence[Item],
) -> Choice:
    """Among items that Wikidata does not list as holders."""
    kind = attribute.value_type
    left = [each for each in namesakes if each.passes_for(kind) and _existed(each, terms)]
    if not left:
        return Choice(
            None, "no namesake fits" if namesakes else "nothing has this name or one like it", ranked
        )
    connected = [each for each in left if is_connected(each, entity, attribute)]
    if len(connected) == 1:
        return Choice(
            connected[0], f"the only namesake that belongs to {entity.label}", ranked, by_name_alone=True
        )
    if len(left) > 1:
        known = None if kind.is_person else _far_best_known(connected or left)
        return Choice(
            known, "by far the best known namesake" if known else "ambiguous", ranked, by_name_alone=True
        )
    (only,) = left
    if kind.is_person and only.sitelinks < WELL_KNOWN_SITELINKS:
        if _word_count(name) < 2:
            return Choice(None, "one word is too little to go by", ranked)
        if attribute.entity_type.is_country and only[CITIZENSHIP]:
            return Choice(None, "the only namesake is of another country", ranked)
    return Choice(only, "the only item of exactly this name", ranked, by_name_alone=True)


def _is_tied(value: Item, entity: Item, attribute: Attribute) -> bool:
    shape = attribute.wikidata
    return entity.qid in ties(value, attribute) or any(
        value.qid in entity[name] or entity.qid in value[name]
        for name in (shape.property, *shape.holder_from, *shape.inverse)
    )


def _existed(item: Item, terms: Iterable[Boundaries]) -> bool:
    return any(item.existed(*dates.years) for dates in terms)


def _far_best_known(items: Sequence[Item]) -> Item | None:
    first, second = sorted(items, key=lambda each: -each.sitelinks)[:2]
    return (
        first if first.sitelinks >= max(WELL_KNOWN_SITELINKS, FAR_BETTER_KNOWN * second.sitelinks) else None
    )


def _word_count(name: str) -> int:
    return len(significant_words(name))
