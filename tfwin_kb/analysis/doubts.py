"""The signs that a term may be wrong. Each rule looks at all terms, and gives doubts about some."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

import pandas as pd

from tfwin_kb import names, tables
from tfwin_kb.analysis.contest import Contest
from tfwin_kb.analysis.lookup import style_of
from tfwin_kb.analysis.rows import Row, estimated, records
from tfwin_kb.analysis.wording import held, span
from tfwin_kb.english.grammar import capitalised
from tfwin_kb.mapping import ONE_ENTITY_AT_A_TIME
from tfwin_kb.names import Likeness
from tfwin_kb.patterns import FROM_ARCHIVE, FROM_CORPUS, FROM_DOCUMENT
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.spans import EMPTY, Span
from tfwin_kb.time.years import spanned_years
from tfwin_kb.wikidata.tables import CONTRADICTED, DATES_DIFFER

# What each kind of doubt adds to the log-odds that a term is wrong.
WEIGHTS = {
    "contradicted": 4.0,
    "dates differ": 3.0,
    "two places": 2.5,
    "twin": 2.0,
    "old date": 1.5,
    "interruption": 1.0,
    "overlap": 1.0,
    "short name": 1.0,
    "turn of the year": 0.7,
    "caretaker": 0.7,
    "implied entity": 0.5,
    "rival": 0.5,
    "lone date": 0.3,
    "lone mention": 0.3,
    # The confidence has allowed for these.
    "thin date": 0.0,
    "return": 0.0,
}
_PLACED = (FROM_DOCUMENT, FROM_CORPUS, FROM_ARCHIVE)
_CLOSE = 0.5  # a rival is close from this share of the term's confidence
_LONG_AFTER = 2  # years
_MOST_COMPARED = 40  # terms in one group; pairs of more would take long, and are mostly a team's players

# The queue is made anew after each decision, from nearly the same names and dates.
_likeness = lru_cache(maxsize=2**16)(names.likeness)


class Doubt(NamedTuple):
    kind: str  # a key of WEIGHTS
    reason: str
    twins: tuple[str, str] | None = None  # two names that may be one


Found = Iterator[tuple[Row, Doubt]]


class Graph:
    """What the rules look at."""

    def __init__(self, snapshot: Snapshot, terms: pd.DataFrame) -> None:
        """`terms` are all those of some attributes. No rule looks from one attribute to another."""
        self.snapshot, self.attributes = snapshot, snapshot.attributes
        self.terms, self._ids = records(terms.assign(**spanned_years(terms))), terms["term"]
        self._apart = told_apart(snapshot)

    @cached_property
    def _cited(self) -> pd.DataFrame:
        references = self.snapshot.table("references")
        cited = references[["term", "pattern", "document", "published", "gives_start", "gives_end"]]
        return cited[(references["sentence"] != "") & cited["term"].isin(self._ids)]

    @cached_property
    def documents(self) -> dict[str, int]:
        """How many documents each term cites. A term cites only its best few."""
        return Counter(self._cited.drop_duplicates(["term", "document"])["term"].tolist())

    @cached_property
    def naming(self) -> set[str]:
        """The terms that cite a sentence which itself says whose the title is."""
        is_placed = self._cited["pattern"].str.contains("|".join(map(re.escape, _PLACED)))
        return set(self._cited["term"][~is_placed].tolist())

    def dating(self, edge: str) -> dict[str, list[str]]:
        """For each term, the dates of the documents that date its start or its end."""
        own = self._cited[self._cited[f"gives_{edge}"]].drop_duplicates(["term", "document"])
        found = defaultdict(list)
        for term, published in zip(own["term"].tolist(), own["published"].tolist(), strict=True):
            found[term].append(published)
        return found

    def grouped(self, key: Callable[[Row], Hashable]) -> Iterator[list[Row]]:
        groups: dict[Hashable, list[Row]] = defaultdict(list)
        for term in self.terms:
            groups[key(term)].append(term)
        return (group for group in groups.values() if len(group) > 1)

    def pairs(self, key: Callable[[Row], Hashable]) -> Iterator[tuple[Row, Row]]:
        """The pairs of terms with one key, the less well supported of each first."""
        for group in self.grouped(key):
            yield from combinations(sorted(group, key=self.support)[-_MOST_COMPARED:], 2)

    def are_twins(self, term: Row, other: Row, side: str, style: names.Style) -> bool:
        """Whether two names are alike, and neither links nor a person have told them apart."""
        if term[side] == other[side] or (term[f"{side}_qid"] and other[f"{side}_qid"]):
            return False
        is_alike = _likeness(term[side], other[side], style) >= Likeness.WEAK
        return is_alike and frozenset(names.fold(each[side]) for each in (term, other)) not in self._apart

    def support(self, term: Row) -> tuple[float, int, float]:
        return _confidence(term), self.documents.get(term["term"], 0), _seen(term).length


def told_apart(snapshot: Snapshot) -> set[frozenset[str]]:
    corrections = snapshot.table("corrections")
    pairs = corrections[corrections["action"] == "apart"][["name", "other_name"]].to_numpy()
    return {frozenset(map(names.fold, pair)) for pair in pairs}


def doubts(graph: Graph) -> dict[str, list[Doubt]]:
    """By the term's id: one doubt of each kind that applies, the weightiest first."""
    found: dict[str, dict[str, Doubt]] = defaultdict(dict)
    for rule in (_verdicts, _twin_values, _two_entities, _clashes, _rivals, _thin_evidence, _weak_dates):
        for term, doubt in rule(graph):
            found[term["term"]].setdefault(doubt.kind, doubt)
    return {term: sorted(own.values(), key=lambda each: -WEIGHTS[each.kind]) for term, own in found.items()}


def _verdicts(graph: Graph) -> Found:
    kinds = {CONTRADICTED: "contradicted", DATES_DIFFER: "dates differ"}
    for term in graph.terms:
        if kind := kinds.get(term["verdict"]):
            opening = (
                "Wikidata contradicts it" if term["verdict"] == CONTRADICTED else "Wikidata has other dates"
            )
            yield term, Doubt(kind, f"{opening}. {capitalised(term['verdict_note'])}".rstrip(". ") + ".")


def _twin_values(graph: Graph) -> Found:
    """Two values of one office whose names are alike."""
    for office in graph.grouped(lambda term: (term["attribute"], term["entity"])):
        style, by_word = style_of(graph.attributes[office[0]["attribute"]], "value"), defaultdict(list)
        for term in sorted(office, key=graph.support):
            for word in _sounds(term["value"]):
                by_word[word].append(term)
        for group in by_word.values():
            for term, other in combinations(group[-_MOST_COMPARED:], 2):
                if graph.are_twins(term, other, "value", style):
                    reason = (
                        f"The name is much like {other['value_label']}, of the same office ({span(other)})."
                    )
                    yield term, Doubt("twin", reason, (term["value"], other["value"]))


@lru_cache(maxsize=2**16)
def _sounds(name: str) -> frozenset[str]:
    return frozenset(map(names.sound, names.significant_words(name)))


def _two_entities(graph: Graph) -> Found:
    """One value in the same office of two entities, which may be one, or twice in that of one."""
    for term, other in graph.pairs(lambda term: (term["attribute"], term["value"])):
        attribute = graph.attributes[term["attribute"]]
        also = f"{term['value_label']} is also {attribute.noun} of {other['entity_label']} ({span(other)})"
        is_rare = attribute.is_exclusive or attribute.obeys(ONE_ENTITY_AT_A_TIME)
        # A term that is only known to be over may lie at any earlier time.
        is_rare &= not any(each["ended"] and not held(each)[0] for each in (term, other))
        if graph.are_twins(term, other, "entity", style_of(attribute, "entity")):
            yield term, Doubt("twin", f"{also}, a name much like it.", (term["entity"], other["entity"]))
        elif term["entity"] != other["entity"] and is_rare and _are_at_once(term, other):
            yield term, Doubt("two places", f"{also}.")
        elif term["entity"] == other["entity"] and term["term"] in graph.documents:
            reason = f"{term['value_label']} has a better supported term in this office ({span(other)})."
            yield term, Doubt("return", reason)


def _are_at_once(one: Row, other: Row) -> bool:
    """The estimates of two terms often overlap where someone has only moved on to the next."""
    earlier, later = sorted((one, other), key=_seen)
    if (earlier["ended"] or later["start"]) and held(earlier)[0] and held(later)[0]:
        return (Span.inside(*held(earlier)) & _seen(later)).length > 1 or _seen(later).last < _seen(
            earlier
        ).last
    return estimated(one).overlaps(estimated(other))


def _clashes(graph: Graph) -> Found:
    """In an office with one value at a time: a term that overlaps another, or splits another in two."""
    for office in graph.grouped(lambda term: (term["attribute"], term["entity"])):
        if not graph.attributes[office[0]["attribute"]].is_exclusive:
            continue
        timed = sorted((term for term in office if held(term)[0] and not term["joint"]), key=_seen)
        for term, following in pairwise(timed):
            if (
                term["value"] != following["value"]
                and _seen(term).overlaps(_seen(following))
                and (Span.inside(*held(term)) & Span.inside(*held(following))).length > 1
                and not (term["acting"] or following["acting"])
            ):
                weaker, other = sorted((term, following), key=graph.support)
                yield (
                    weaker,
                    Doubt("overlap", f"It overlaps the term of {other['value_label']} ({span(other)})."),
                )
        for before, term, after in zip(timed, timed[1:], timed[2:], strict=False):
            is_brief = _seen(term).length < min(_seen(before).length, _seen(after).length, DAYS_IN_YEAR)
            if before["value"] == after["value"] != term["value"] and is_brief and not term["acting"]:
                yield (
                    term,
                    Doubt("interruption", f"{before['value_label']} holds the office before and after it."),
                )


def _rivals(graph: Graph) -> Found:
    candidates = graph.snapshot.table("candidates")
    close = candidates[~candidates["accepted"] & (candidates["score"] >= _CLOSE**2)]
    close = close[close["attribute"].isin({term["attribute"] for term in graph.terms})]
    contest = Contest(close, graph.attributes)
    contested = {side: set(close[side].tolist()) for side in ("entity", "value")}
    for term in _inferred(graph.terms):
        if term["entity"] not in contested["entity"] and term["value"] not in contested["value"]:
            continue
        for rival in contest.rivals(term)[:1]:
            if rival["score"] >= _CLOSE * term["confidence"]:
                side = "value" if rival["entity"] == term["entity"] else "entity"
                yield (
                    term,
                    Doubt("rival", f"{names.readable(rival[side])} came close, at {rival['score']:.2f}."),
                )


def _thin_evidence(graph: Graph) -> Found:
    of_people = {name for name, each in graph.attributes.items() if each.value_type.is_person}
    # A report seldom leaves its country in doubt, but often names several companies.
    of_bodies = {name for name, each in graph.attributes.items() if each.entity_type.is_body}
    for term in _inferred(graph.terms):
        documents = graph.documents.get(term["term"], 0)
        if documents == 1:
            yield term, Doubt("lone mention", "It rests on a single document.")
        if documents and term["attribute"] in of_bodies and term["term"] not in graph.naming:
            reason = f"None of its sentences names {term['entity_label']} with the title."
            yield term, Doubt("implied entity", reason)
        if term["attribute"] in of_people and " " not in term["value_label"]:
            yield term, Doubt("short name", "The name has only one word.")


def _weak_dates(graph: Graph) -> Found:
    for edge in ("start", "end"):
        dating = graph.dating(edge)
        for term in _inferred(each for each in graph.terms if each[edge]):
            if term[f"{edge}_basis"] == tables.SUCCESSION:
                yield term, Doubt("thin date", f"No sentence dates its {edge}; the mentions around it do.")
            elif term[f"{edge}_basis"] == tables.REPORTED:
                yield from ((term, doubt) for doubt in _of_report(term, edge, dating[term["term"]]))


def _of_report(term: Row, edge: str, published: list[str]) -> Iterator[Doubt]:
    if len(published) == 1:
        yield Doubt("lone date", f"A single document dates its {edge}.")
    # Looking back, writers count from an election or an earlier office, and round the years.
    if (
        published
        and all(published)
        and (years := int(min(published)[:4]) - int(term[edge][:4])) > _LONG_AFTER
    ):
        yield Doubt("old date", f"Its {edge} is first told of {years} years later.")
    if term[edge][5:] in ("01", "12", "01-01", "12-31") and len(published) < 2:
        yield Doubt("turn of the year", f"Its {edge} may fall on the other side of New Year.")
    if edge == "end" and term["end_cause"] in ("resigns", "removed") and not term["replaced_by"]:
        yield Doubt("caretaker", "No successor is known, and the holder may have stayed on until one came.")


def _inferred(terms: Iterable[Row]) -> Iterator[Row]:
    return (term for term in terms if term["confidence"] == term["confidence"])


def _confidence(term: Row) -> float:
    return term["confidence"] if term["confidence"] == term["confidence"] else 1


def _seen(term: Row) -> Span:
    return _between(*held(term))


@lru_cache(maxsize=2**16)
def _between(first: str, last: str) -> Span:
    return Span.between(first, last) if first else EMPTY
