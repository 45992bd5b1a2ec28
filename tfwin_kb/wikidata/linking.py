"""Choosing the item that a name stands for, or abstaining."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tfwin_kb.english.grammar import with_article
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import countries, fold, readable
from tfwin_kb.wikidata import similarity
from tfwin_kb.wikidata.items import CITIZENSHIP, COUNTRY, INSTANCE_OF, KINDS, Item
from tfwin_kb.wikidata.similarity import Likeness
from tfwin_kb.wikidata.spans import Span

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


def spellings(name: str, type_name: str) -> set[str]:
    """The exact labels under which Wikidata may know a name."""
    label = readable(name)
    if type_name == "PERSON":
        bare = similarity.without_strays(label)
        given, hyphen, syllable = bare.rpartition("-")
        return {label, bare, given + hyphen + syllable.lower() if hyphen else bare}  # Ban Ki-moon
    labels = {label, label.upper()} if " " not in label and len(label) <= 5 else {label}
    for country in countries.meanings(name) if type_name == "COUNTRY" else ():
        aliases = set(countries.spellings(country)) - set(countries.demonyms(country))
        labels |= {country, *(alias for alias in aliases if len(alias) > 4)}
        forms = ("The", "Kingdom of the") if country.endswith(("s", "bia")) else ()
        formal = (f"{form} {country}" for form in (*forms, "Republic of", "Kingdom of"))
        labels |= {each for each in formal if countries.canonical(each) == country}
    return labels


def likeness(name: str, item: Item, type_name: str) -> Likeness:
    compare = similarity.of_people if type_name == "PERSON" else similarity.of_things
    if len(similarity.significant_words(name)) > LONGEST_NAME_IN_WORDS:
        return Likeness.EXACT if fold(name) in map(fold, item.names) else Likeness.NONE
    by_label = max((compare(name, label) for label in item.labels), default=Likeness.NONE)
    # A short alias fits the whole family: "Clinton", "George Bush".
    least = max(2, _word_count(name)) if type_name == "PERSON" else 0
    aliases = [alias for alias in item.aliases if _word_count(alias) >= least]
    by_alias = max((compare(name, alias) for alias in aliases), default=Likeness.NONE)
    return max(by_label, by_alias)


class Roster:
    """An entity's holders, indexed by the words of their labels, since a team may have thousands."""

    def __init__(self, labels: Mapping[str, Iterable[str]]) -> None:
        self._holders = defaultdict(set)
        for qid, names in labels.items():
            for name in names:
                words = similarity.significant_words(name)
                for word in (*words, "".join(words[1:]), "".join(words)):
                    self._holders[similarity.sound(word)].add(qid)
        self._words = list(self._holders)

    def near(self, name: str) -> set[str]:
        """Those with a word like one of the name's, other than its first."""
        words = similarity.significant_words(name)[:LONGEST_NAME_IN_WORDS]
        return {
            qid
            for word in {*words[1:], "".join(words)}
            if len(word) > 1
            for found, _, _ in process.extract(
                similarity.sound(word),
                self._words,
                scorer=OSA.normalized_similarity,
                score_cutoff=0.6,
                limit=None,
            )
            for qid in self._holders[found]
        }


def choose_entity(
    name: str,
    attribute: Attribute,
    candidates: Collection[Item],
    values: Sequence[Collection[Item]],
    spans: Sequence[Span],
) -> Choice:
    """`values` holds, for each of the entity's values, the items that bear its name."""
    kind, shape = attribute.entity, attribute.wikidata
    support = {
        each.qid: sum(any(_holds(item, each, attribute) for item in named) for named in values)
        for each in candidates
    }
    ranked = sorted(candidates, key=lambda each: (-support[each.qid], -each.sitelinks, each.qid))
    left = [each for each in ranked if _is_plausible(each, kind) or (support[each.qid] and kind != "COUNTRY")]
    if not left and len(ranked) == 1 and kind not in ("PERSON", "COUNTRY"):
        return Choice(
            ranked[0], "the only item of this name, and it has such terms", ranked, by_name_alone=True
        )
    if not left:
        return Choice(None, f"no {kind.lower()} has this name", ranked)
    most = support[left[0].qid]
    shared_holders: _Test = (
        "the holders that it shares with our terms",
        lambda each: 2 * support[each.qid] > most,
    )
    typed: _Test = (f"being {with_article(kind.lower())}", lambda each: each.is_a(kind))
    existing: _Test = (
        "existing at the time",
        lambda each: 2 * sum(each.existed(*s.years) for s in spans) > len(spans),
    )
    tests = [shared_holders, typed, existing]
    if kind == "COUNTRY" and len(countries.meanings(name)) > 1:
        tests = [typed, shared_holders]
    elif kind == "COUNTRY":  # a state shares its holders with its forerunner, so they count last
        own_names = {fold(name), fold(countries.canonical(name) or name)}
        labelled: _Test = ("its label", lambda each: own_names & set(map(fold, each.labels)))
        governed: _Test = ("having such an office", lambda each: any(each[way] for way in shape.office_from))
        tests = [typed, existing, labelled, governed, shared_holders]
    reason = "the only fitting item of this name"
    for ground, test in tests:
        if 0 < len(passed := list(filter(test, left))) < len(left):
            left, reason = passed, f"chosen among namesakes for {ground}"
    if len(left) == 1:
        return Choice(left[0], reason, ranked)
    if kind not in ("PERSON", "COUNTRY") and (known := _far_best_known(left)):
        return Choice(known, "by far the best known item of this name", ranked)
    return Choice(None, "ambiguous", ranked)


def choose_value(
    name: str,
    spans: Sequence[Span],
    attribute: Attribute,
    entity: Item,
    holders: Sequence[tuple[Item, Sequence[Span]]],
    namesakes: Sequence[Item],
) -> list[Choice]:
    """One choice for each of the name's terms.

    `holders` are the entity's holders of a like name, with their terms; `namesakes` have exactly this name.
    """
    exact = {each.qid for each in namesakes if attribute.value != "PERSON"}
    scores = {
        item.qid: Likeness.EXACT if item.qid in exact else likeness(name, item, attribute.value)
        for item, _ in holders
    }
    terms = {item.qid: held for item, held in holders}
    alike = sorted((item for item, _ in holders if scores[item.qid]), key=lambda each: -scores[each.qid])
    alike = [each for each in alike if scores[each.qid] == Likeness.EXACT or _existed(each, spans)]
    outsiders = sorted(
        (each for each in namesakes if each.qid not in scores), key=lambda each: -each.sitelinks
    )
    ranked = [*alike, *outsiders]
    outsider = _choose_outsider(name, spans, attribute, entity, outsiders, ranked)
    if not alike:
        return [outsider] * len(spans)
    best = scores[alike[0].qid]
    rivals = [
        each
        for each in alike
        if scores[each.qid] == best or _may_be_meant(name, each, scores[each.qid], best)
    ]
    rivalled = best < Likeness.EXACT and any(_is_plausible(each, attribute.value) for each in outsiders)
    if len(rivals) == 1 and best >= Likeness.STRONG and not rivalled:
        reason = f"a holder of {'this' if best == Likeness.EXACT else 'nearly this'} name"
        return [Choice(rivals[0], reason, ranked)] * len(spans)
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
        and (not rivals or _is_connected(outsider.item, entity, attribute))
    ):
        otherwise = outsider
    return [_decide_by_dates(span, rivals, terms, ranked) or otherwise for span in spans]


def _may_be_meant(name: str, holder: Item, score: Likeness, best: Likeness) -> bool:
    """Whether a holder is a rival although another's name is closer."""
    if best == Likeness.EXACT:  # "George Bush" may be one holder's label, and short for another's
        return score == Likeness.STRONG and _word_count(holder.label) > _word_count(name)
    # A son's full name may hold his father's.
    return set(similarity.significant_words(holder.label)) < set(similarity.significant_words(name))


def _decide_by_dates(
    span: Span, rivals: Sequence[Item], terms: Mapping[str, Sequence[Span]], ranked: Sequence[Item]
) -> Choice | None:
    for test in (span.overlaps, span.meets):
        if then := [each for each in rivals if any(map(test, terms[each.qid]))]:
            if len(then) > 1:
                return Choice(None, "ambiguous", ranked)
            return Choice(then[0], "the only holder of a like name at the time", ranked, by_dates=True)
    return None


def _choose_outsider(
    name: str,
    spans: Sequence[Span],
    attribute: Attribute,
    entity: Item,
    namesakes: Sequence[Item],
    ranked: Sequence[Item],
) -> Choice:
    """Among items that Wikidata does not list as holders."""
    kind = attribute.value
    left = [each for each in namesakes if _is_plausible(each, kind) and _existed(each, spans)]
    if not left:
        return Choice(
            None, "no namesake fits" if namesakes else "nothing has this name or one like it", ranked
        )
    connected = [each for each in left if _is_connected(each, entity, attribute)]
    if len(connected) == 1:
        return Choice(
            connected[0], f"the only namesake that belongs to {entity.label}", ranked, by_name_alone=True
        )
    if len(left) > 1:
        known = None if kind == "PERSON" else _far_best_known(connected or left)
        return Choice(
            known, "by far the best known namesake" if known else "ambiguous", ranked, by_name_alone=True
        )
    (only,) = left
    if kind == "PERSON" and only.sitelinks < WELL_KNOWN_SITELINKS:
        if _word_count(name) < 2:
            return Choice(None, "one word is too little to go by", ranked)
        if attribute.entity == "COUNTRY" and only[CITIZENSHIP]:
            return Choice(None, "the only namesake is of another country", ranked)
    return Choice(only, "the only item of exactly this name", ranked, by_name_alone=True)


def _holds(value: Item, entity: Item, attribute: Attribute) -> bool:
    shape = attribute.wikidata
    return any(
        value.qid in entity[name] or entity.qid in value[name]
        for name in (shape.property, *shape.holder_from, *shape.inverse)
    )


def _is_connected(value: Item, entity: Item, attribute: Attribute) -> bool:
    return entity.qid in value[CITIZENSHIP] | value[COUNTRY] or _holds(value, entity, attribute)


def _existed(item: Item, spans: Iterable[Span]) -> bool:
    return any(item.existed(*span.years) for span in spans)


def _is_plausible(item: Item, type_name: str) -> bool:
    return type_name not in KINDS or item.is_a(type_name) or not item[INSTANCE_OF]


def _far_best_known(items: Sequence[Item]) -> Item | None:
    first, second = sorted(items, key=lambda each: -each.sitelinks)[:2]
    return (
        first if first.sitelinks >= max(WELL_KNOWN_SITELINKS, FAR_BETTER_KNOWN * second.sitelinks) else None
    )


def _word_count(name: str) -> int:
    return len(similarity.significant_words(name))
