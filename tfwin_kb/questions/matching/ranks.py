"""Places in the order of time: the first, the third, the last two, the current one."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from tfwin_kb.questions import offices
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.rows import Degree, Match, TermRow, grouped, parts_of
from tfwin_kb.questions.matching.relations import gap
from tfwin_kb.questions.meaning import ATTRIBUTE, END, ENTITY, TERM, VALUE, Order, Terms, has_many_at_once
from tfwin_kb.time.spans import OPEN_START

_ONE_MANDATE = 4.05  # years: the usual four, and a few days for a later inauguration


def chosen(terms: Terms, order: Order, rivals: list[Match], today: int) -> dict[int, Degree]:
    """The ids of the terms in that place, each with how surely it is."""
    degrees = {}
    for line in lines(terms, order, rivals):
        ranked = list(ranks(terms, order, line, today, counts_returns(terms, order)))
        within = [(rank, row) for rank, row in ranked if rank <= order.rank]
        counted = [row for _, row in within]
        # Whoever speaks of a first term knows of a second. If the graph has only one, it holds both.
        if (
            order.of_mandates
            and offices.have_mandates(terms.attributes)
            and (len(line) == 1 or joins_mandates(counted))
        ):
            continue
        degree = _sureness(terms, order, counted)
        for rank, row in within:
            if rank == order.rank or order.up_to:
                degrees[row.id] = degree
    return degrees


def joins_mandates(terms: Iterable[TermRow]) -> bool:
    """Whether one of the terms is long enough to be two mandates."""
    return any(row.years > _ONE_MANDATE for row in terms)


def lines(terms: Terms, order: Order, rivals: list[Match]) -> list[list[TermRow]]:
    """Values compete within each entity, unless the question sets them against each other."""
    shared = parts_of((ENTITY, ATTRIBUTE) if _is_within(terms, order) else ())
    return list(grouped((match.row for match in rivals), shared).values())


def may_count_returns(terms: Terms, order: Order) -> bool:
    """Whether it is a number in a line of succession, which people count in two ways."""
    is_number = order.kind == "first" and order.rank > 1 and not order.up_to
    return is_number and order.among == VALUE and len(terms.values) < 2


def counts_returns(terms: Terms, order: Order) -> bool:
    """Whether a value that comes back after another gets a new number, as is the custom for some offices."""
    return may_count_returns(terms, order) and all(map(offices.is_numbered_by_term, terms.attributes))


def ranks(
    terms: Terms, order: Order, line: list[TermRow], today: int, with_returns: bool
) -> Iterator[tuple[int, TermRow]]:
    """The term by which each competitor is ranked, with its rank. Ties share one."""
    dated = [row for row in line if row.flags & (rows.ENDED if order.edge == END else rows.DATED)]
    if order.kind == "current":
        dated = [row for row in dated if row.earliest_start <= today] or line
    elif order.among == VALUE and not terms.is_acting:  # those who only stood in have no number
        dated = [row for row in dated if not row.flags & rows.ACTING] or dated
    key, competitor = _key(terms, order), attrgetter("id" if order.among == TERM else order.among)
    seen: set[int] = set()
    rank = 1
    for _, alike in groupby(sorted(dated, key=key, reverse=order.kind != "first"), key):
        tied = {competitor(row): row for row in alike if not (row.flags & rows.REPEAT and order.rank > 1)}
        new = [row for each, row in tied.items() if each not in seen]
        yield from ((rank, row) for row in new)
        rank += len(new)
        if with_returns and tied:
            seen.clear()
        seen.update(tied)


def _is_within(terms: Terms, order: Order) -> bool:
    is_named = bool(terms.entities or terms.values or terms.relations)
    return order.among == VALUE and len(terms.values) < 2 and is_named


def _key(terms: Terms, order: Order) -> Callable[[TermRow], int | tuple[int, ...]]:
    if order.edge == END:
        return attrgetter("likely_end_to")
    is_line = order.among != VALUE or (
        _is_within(terms, order) and not any(map(has_many_at_once, terms.attributes))
    )
    if not is_line:
        return attrgetter("turn")
    if order.kind == "first":
        return attrgetter("turn") if order.among == VALUE else attrgetter("turn", "likely_end_to")
    # A short term within a longer one, such as a stand-in's, is not the later of the two.
    return lambda row: (max(row.earliest_end, row.latest_start), not row.flags & rows.ENDED, row.turn)


def _sureness(terms: Terms, order: Order, counted: list[TermRow]) -> Degree:
    """A number is sure only if no term can be missing among those that are counted off."""
    if order.kind == "current" or not counted:
        return Degree.SURE  # whether it still holds is judged apart
    if len(terms.values) > 1 or len(terms.entities) > 1 or order.among != VALUE:
        return Degree.PROBABLE if any(row.flags & rows.INFERRED for row in counted) else Degree.SURE
    is_placed = any(timing.first for timing in terms.timings) or terms.relations
    if any(row.flags & rows.INFERRED for row in counted):
        # Documents show only their own years. Nothing tells who came before the first that they name.
        is_blind = order.kind == "first" and not is_placed and counted[0].earliest_start == OPEN_START
        return Degree.PERHAPS if is_blind else Degree.PROBABLE
    if order.kind == "first" and not is_placed:
        return Degree.PROBABLE  # a table may begin long after the office did
    ordered = sorted(counted, key=attrgetter("turn"))
    return Degree.PROBABLE if any(gap(*pair) for pair in pairwise(ordered)) else Degree.SURE
