"""How terms stand to a time, and to other terms: during, before, after, or next in line.

Each function takes time in proportion to the terms on both sides, never to their pairs.
"""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from itertools import accumulate, groupby, pairwise
from operator import attrgetter

from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.rows import Dating, Degree, Extent, Match, TermRow, grouped, parts_of
from tfwin_kb.questions.meaning import ATTRIBUTE, END, ENTITY, HELD, START, TERM, VALUE, Relation, Terms
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.spans import Span

# Days between two terms: so few that the handover is sure, and so many that a term may well be missing.
_HANDOVER, _VACANCY = 62, 2 * DAYS_IN_YEAR


def meets(row: TermRow, edge: str, time: Dating, horizon: int) -> Degree:
    """How surely a term, or its start or its end, falls in a time."""
    degree = row.dating(edge, horizon).meets(time)
    if not row.flags & (rows.ENDED if edge == END else rows.DATED):
        return min(degree, Degree.POSSIBLE)
    if edge != HELD and degree == Degree.PERHAPS and not row.flags & _STATED[edge]:
        return Degree.POSSIBLE
    if degree == Degree.SURE and row.flags & rows.GUESSED and edge != HELD:
        return Degree.PROBABLE
    return degree


_STATED = {START: rows.HAS_START, END: rows.HAS_END}


def marked(match: Match, time: Extent, opening: Span, closing: Span) -> Match:
    """Say whether a term only touches a time, whose first and last dates are the two spans."""
    row = match.row
    start = row.latest_start if row.flags & rows.HAS_START else row.earliest_start
    end = row.earliest_end if row.flags & rows.HAS_END else row.latest_end
    is_boundary = (closing.has_end and start >= closing.first) or (opening.has_start and end <= opening.last)
    is_presumed = row.likely_end_to < time.start.first
    if not (is_boundary or is_presumed):
        return match
    return match._replace(
        is_boundary=match.is_boundary or is_boundary, is_presumed=match.is_presumed or is_presumed
    )


def gap(earlier: TermRow, later: TermRow) -> Span | None:
    """The days between two successive terms in which the graph may lack a third."""
    days = Span(earlier.earliest_end, later.latest_start)
    if earlier.flags & rows.HAS_END and later.flags & rows.HAS_START:
        # Tables of whole years give the handover year to the successor.
        days = Span(earlier.likely_end_to, later.likely_start_from)
    return None if later.flags & rows.FOLLOWS or days.length <= _HANDOVER else days


def adjacent(
    relation: Relation, found: list[Match], anchors: list[Match], line: list[TermRow]
) -> Iterator[Match]:
    """The terms that come just after an anchor, or just before. `line` holds every term that could."""
    is_next, by_id = relation.kind == "next", {anchor.row.id: anchor for anchor in anchors}
    differing = _unshared(relation)
    # In an office the index has settled the order. In a career, the term that ended first came first.
    turn = attrgetter("turn", "likely_end_to") if VALUE in relation.shared else attrgetter("turn")
    wanted = {match.row.id for match in found} | set(by_id)
    attributes = {match.row.attribute for match in found}
    usable = (
        row
        for row in line
        if row.flags & rows.DATED and (row.id in by_id or row.attribute in attributes)
        if row.id in wanted or not row.flags & rows.REPEAT
    )
    neighbours: dict[int, Match] = {}
    for terms in grouped(usable, parts_of(relation.shared)).values():
        turns = [list(alike) for _, alike in groupby(sorted(terms, key=turn), turn)]
        for behind, ahead in pairwise(turns if is_next else turns[::-1]):
            options = {differing(row): by_id[row.id] for row in behind if row.id in by_id}
            for row in ahead if options else ():
                if anchor := next((each for key, each in options.items() if key != differing(row)), None):
                    is_tied = len(behind) + len(ahead) > 2
                    neighbours[row.id] = anchor.at_most(Degree.PERHAPS) if is_tied else anchor
    for match in found:
        if anchor := neighbours.get(match.row.id):
            between = gap(anchor.row, match.row) if is_next else gap(match.row, anchor.row)
            degree = Degree.SURE
            if between:
                degree = Degree.PROBABLE if between.length <= _VACANCY else Degree.PERHAPS
            yield _anchored(match, anchor, degree)


def related(
    terms: Terms, relation: Relation, found: list[Match], anchors: list[Match], horizon: int
) -> Iterator[Match]:
    """The terms that run during an anchor, before one or after one."""
    shared, differing = parts_of(relation.shared), parts_of([TERM])
    if relation.shared and (ATTRIBUTE in relation.shared or terms.attributes == relation.anchor.attributes):
        differing = _unshared(relation)
    kind = _Overlaps if relation.kind == "during" else _Sequence
    groups = {
        key: kind(relation, group, differing, horizon)
        for key, group in grouped(anchors, lambda anchor: shared(anchor.row)).items()
    }
    for match in found:
        if (group := groups.get(shared(match.row))) and (best := group.best(match)):
            yield best


def _unshared(relation: Relation) -> Callable[[TermRow], Hashable]:
    """What a term must not have in common with its anchor: nobody succeeds herself."""
    return parts_of((ENTITY, ATTRIBUTE) if VALUE in relation.shared else (VALUE,))


def _anchored(match: Match, anchor: Match, degree: Degree) -> Match:
    return match._replace(
        degree=min(match.degree, anchor.degree, degree), anchors=(*match.anchors, anchor.row)
    )


class _Overlaps:
    """Anchors by their first days, so that those which a term may meet are found by bisection."""

    def __init__(
        self, relation: Relation, anchors: list[Match], differing: Callable[[TermRow], Hashable], horizon: int
    ) -> None:
        self.relation, self.differing, self.horizon = relation, differing, horizon
        times = [(time_of(anchor, relation, horizon), anchor) for anchor in anchors]
        self.times = sorted(times, key=lambda each: reach(each[0]))
        self.firsts = [reach(time).first for time, _ in self.times]
        self.lasts = list(accumulate((reach(time).last for time, _ in self.times), max))
        self.vaguest = max(times, key=lambda each: each[0].known.widest.length)

    def best(self, match: Match) -> Match | None:
        days = reach(match.row.dating(self.relation.edge, self.horizon))
        place = bisect_right(self.firsts, days.last)
        # Those on either side, and the vaguest, show whether an overlap is at least possible.
        options = self.times[max(place - 1, 0) : place + 1]
        options += [self.vaguest] * (self.vaguest not in options)
        best = max(filter(None, (self._paired(match, *each) for each in options)), key=_merit, default=None)
        while place and self.lasts[place - 1] >= days.first:
            if best and best.degree == Degree.SURE and not best.is_boundary:
                break
            place -= 1
            best = max(
                filter(None, [best, self._paired(match, *self.times[place])]), key=_merit, default=None
            )
        return best

    def _paired(self, match: Match, time: Dating, anchor: Match) -> Match | None:
        row, relation = match.row, self.relation
        if self.differing(row) == self.differing(anchor.row):
            return None
        degree = meets(row, relation.edge, time, self.horizon)
        if not anchor.row.flags & (rows.ENDED if relation.anchor_edge == END else rows.DATED):
            degree = min(degree, Degree.POSSIBLE)
        if relation.edge == relation.anchor_edge == HELD and _only_hand_over(row, anchor.row):
            degree = Degree.IMPOSSIBLE
        if relation.edge == HELD and time.likely and degree > Degree.POSSIBLE:
            match = marked(match, time.likely, time.known.start, time.known.end)
        if relation.edge == relation.anchor_edge == HELD and _only_holds_over(row, anchor.row):
            match = match._replace(is_boundary=True)
        if anchor.row.likely_end_to < row.likely_start_from and degree == Degree.PROBABLE:
            match = match._replace(is_presumed=True)
        return _anchored(match, anchor, degree)


def time_of(anchor: Match, relation: Relation, horizon: int) -> Dating:
    time = anchor.row.dating(relation.anchor_edge, horizon)
    return time.whole_years() if relation.by_year else time


def reach(time: Dating) -> Span:
    return (time.likely or time.known).widest


def _merit(match: Match) -> tuple[Degree, bool]:
    return match.degree, not match.is_boundary


def _only_hand_over(one: TermRow, other: TermRow) -> bool:
    """Whether two longer terms share just the day on which one ends and the other starts."""
    spans = one.known.widest, other.known.widest
    return spans[0].shared_days(spans[1]) == 1 and min(span.length for span in spans) > 1


def _only_holds_over(row: TermRow, anchor: TermRow) -> bool:
    """Whether a term just reaches into the anchor's, as a minister's does who waits for a successor."""
    days = row.known.widest
    shared = days.shared_days(anchor.known.widest)
    return shared <= _HANDOVER and shared < min(days.length, anchor.known.widest.length) / 2


class _Sequence:
    """The anchors that are easiest to come before, or after."""

    def __init__(
        self, relation: Relation, anchors: list[Match], differing: Callable[[TermRow], Hashable], horizon: int
    ) -> None:
        self.relation, self.differing, self.horizon = relation, differing, horizon
        ordered = sorted(anchors, key=lambda anchor: anchor.row.turn, reverse=relation.kind == "after")
        # Two that differ are enough, as a term is the same as only one of them.
        furthest = {differing(anchor.row): anchor for anchor in ordered if anchor.row.flags & rows.DATED}
        self.anchors = [anchor for anchor in ordered if furthest.get(differing(anchor.row)) is anchor][-2:]

    def best(self, match: Match) -> Match | None:
        options = (
            _anchored(match, anchor, self._degree(match.row, anchor.row))
            for anchor in self.anchors[::-1]
            if self.differing(anchor.row) != self.differing(match.row)
        )
        return max(options, key=_merit, default=None)

    def _degree(self, row: TermRow, anchor: TermRow) -> Degree:
        relation = self.relation
        pair = [(row, relation.edge), (anchor, relation.anchor_edge)]
        if not row.flags & rows.DATED:
            return Degree.POSSIBLE
        if relation.edge == HELD != relation.anchor_edge and relation.kind == "after":
            return meets(row, HELD, _after(anchor.dating(relation.anchor_edge, self.horizon)), self.horizon)
        (earlier, earlier_edge), (later, later_edge) = pair if relation.kind == "before" else pair[::-1]
        if earlier_edge == later_edge == HELD and relation.shared:  # one line, whose order the index knows
            is_before = (earlier.turn, earlier.likely_end_to) < (later.turn, later.likely_end_to)
            if earlier.turn == later.turn and VALUE not in relation.shared:
                return Degree.POSSIBLE
            return Degree.SURE if is_before else Degree.IMPOSSIBLE
        degree = earlier.dating(earlier_edge, self.horizon).precedes(later.dating(later_edge, self.horizon))
        is_unfinished = earlier_edge == END and not earlier.flags & rows.ENDED
        return min(degree, Degree.POSSIBLE) if is_unfinished else degree


def _after(moment: Dating) -> Dating:
    """All the time after a start or an end."""

    def onwards(extent: Extent) -> Extent:
        return Extent(Span(extent.end.last + 1, extent.end.last + 1), Span(Span().last, Span().last))

    return Dating(onwards(moment.known), moment.likely and onwards(moment.likely))
