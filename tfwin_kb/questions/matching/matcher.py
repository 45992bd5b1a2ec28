"""Finding the terms that a description fits, each with how surely it does."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.graph import Graph, Sides
from tfwin_kb.questions.index.rows import Dating, Degree, Match, TermRow
from tfwin_kb.questions.matching import ranks, relations, totals
from tfwin_kb.questions.matching.contenders import contenders
from tfwin_kb.questions.meaning import CHANGE, END, ENTITY, HELD, START, VALUE, Measure, Order, Terms, Timing
from tfwin_kb.time.dates import YEAR
from tfwin_kb.time.spans import Span


class Matcher:
    """Keeps the terms that fit to the degree `least`, or better."""

    def __init__(self, graph: Graph, least: Degree = Degree.PERHAPS) -> None:
        self.graph, self.least = graph, least
        self.horizon = graph.today.at(YEAR).last

    def matches(self, terms: Terms, within: Sides | None = None) -> list[Match]:
        """In the order in which they began. `within` narrows the sides that the description leaves open."""
        if not within and (ids := contenders(self.graph, terms)) is not None:
            within = {"id": ids}
        found = self._unchosen(terms, within or {})
        choice = terms.choice
        if terms.is_current:
            found = [match.at_most(self._holds_today(match.row)) for match in found]
        if not choice or not found:
            return found
        rivals = self.rivals(terms, found)
        if isinstance(choice, Order):
            degrees = ranks.chosen(terms, choice, rivals, self.graph.today.first)
        else:
            others = self.matches(choice.than) if choice.than else []
            degrees = totals.chosen(choice, rivals, others)
        kept = (match.at_most(degrees[match.row.id]) for match in found if match.row.id in degrees)
        return [match for match in kept if match.degree >= self.least]

    def rivals(self, terms: Terms, found: list[Match]) -> list[Match]:
        """The terms among which the description's choice is made."""
        choice = terms.choice
        assert choice
        rivals = choice.rivals
        if found and rivals == replace(terms, choice=None):
            return found
        # "Was X the first?" sets X against the others of the same entity.
        side = VALUE if isinstance(choice, Measure) and choice.per == (VALUE,) else ENTITY
        is_open = side == VALUE or rivals.sides() or not found
        return self._unchosen(rivals, {} if is_open else {side: {match.row.entity for match in found}})

    def anchors(self, terms: Terms, sides: Sides) -> list[list[Match]]:
        """For each relation, the terms that it counts from. `sides` are those of the description itself."""
        return [
            self.matches(each.anchor, {side: sides[side] for side in each.shared if side in sides})
            for each in terms.relations
        ]

    def compared(self, terms: Terms) -> list[list[TermRow]]:
        """The terms of each other description with which these are compared."""
        than = terms.choice.than if isinstance(terms.choice, Measure) else None
        others = self.anchors(terms, terms.sides()) + ([self.matches(than)] if than else [])
        return [[match.row for match in each] for each in others]

    def _holds_today(self, row: TermRow) -> Degree:
        """The latest term is given even where the graph cannot tell that it still runs."""
        if not row.flags & (rows.DATED | rows.ENDED | rows.INFERRED):
            return Degree.PROBABLE
        today = Dating.of(Timing(self.graph.today, self.graph.today, "in", ""))
        return max(relations.meets(row, HELD, today, self.horizon), Degree.PERHAPS)

    def _unchosen(self, terms: Terms, within: Sides) -> list[Match]:
        sides = {**within, **terms.sides()}
        anchors = self.anchors(terms, sides)
        for relation, others in zip(terms.relations, anchors, strict=True):
            for side in {ENTITY, VALUE}.intersection(relation.shared):
                sides.setdefault(side, {getattr(anchor.row, side) for anchor in others})
        found = list(map(Match, self._rows(terms, sides, anchors)))
        for timing in terms.timings:
            found = list(self._timed(found, timing))
        for relation, others in zip(terms.relations, anchors, strict=True):
            if relation.kind in ("next", "previous"):
                side = relation.shared[0]
                everyone = {side: {getattr(anchor.row, side) for anchor in others}}
                line = self.graph.rows({*terms.attributes, *relation.anchor.attributes}, everyone)
                related = relations.adjacent(relation, found, others, line)
            else:
                related = relations.related(terms, relation, found, others, self.horizon)
            found = [match for match in related if match.degree >= self.least]
        return found

    def _near(self, terms: Terms, anchors: list[list[Match]]) -> Span | None:
        """Days that a term must likely meet, so that the index need not give all the others."""
        if self.least <= Degree.POSSIBLE:
            return None
        if terms.timings:
            return Span.between(terms.timings[0].first, terms.timings[0].last)
        for relation, others in zip(terms.relations, anchors, strict=True):
            if relation.kind == "during" and others:
                reaches = [
                    relations.reach(relations.time_of(each, relation, self.horizon)) for each in others
                ]
                return Span(min(each.first for each in reaches), max(each.last for each in reaches))
        return None

    def _rows(self, terms: Terms, sides: Sides, anchors: list[list[Match]]) -> Iterable[TermRow]:
        found = self.graph.rows(terms.attributes, sides, None if sides else self._near(terms, anchors))
        tests: list[Callable[[TermRow], object]] = []
        if terms.has_ended is not None:
            tests.append(lambda row: bool(row.flags & rows.ENDED) == terms.has_ended)
        if terms.end_cause:
            tests.append(lambda row: row.end_cause == terms.end_cause)
        if terms.is_acting:
            tests.append(lambda row: row.flags & rows.ACTING)
        if terms.role:
            pairs = {(row.attribute, row.entity) for row in found}
            titled = {pair for pair in pairs if self.graph.has_title(*pair, terms.role)}
            tests.append(lambda row: (row.attribute, row.entity) in titled)
        return (row for row in found if all(test(row) for test in tests)) if tests else found

    def _timed(self, found: list[Match], timing: Timing) -> Iterator[Match]:
        time, opening, closing = Dating.of(timing), Span.of(timing.first), Span.of(timing.last)
        for match in found:
            row = match.row
            degrees = [relations.meets(row, edge, time, self.horizon) for edge in _edges(row, timing.edge)]
            degree = max(degrees, default=Degree.IMPOSSIBLE)
            if degree < self.least:
                continue
            if timing.edge == HELD:
                match = relations.marked(match, time.known, opening, closing)
            yield match.at_most(degree)


def _edges(row: TermRow, edge: str) -> list[str]:
    """A second mandate of the same value is no change."""
    if edge != CHANGE:
        return [edge]
    return [each for each, flag in ((START, rows.CONTINUES), (END, rows.CONTINUED)) if not row.flags & flag]
