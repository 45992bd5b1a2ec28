"""Yes or no. "No" needs a proof: that the graph lacks a term shows nothing."""

from dataclasses import replace
from typing import NamedTuple

from tfwin_kb.mapping import INVARIANTS_BY_SIDE
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.index.rows import Degree, Match, TermRow
from tfwin_kb.questions.matching.matcher import Matcher
from tfwin_kb.questions.meaning import ENTITY, HELD, VALUE, Measure, Question, Terms, Timing, opposite
from tfwin_kb.time.spans import Span, merged


class Ruling(NamedTuple):
    answer: str  # yes, no, or empty where the graph does not say
    degree: Degree
    reasons: list[TermRow]  # the terms that prove a "no"


_UNKNOWN = Ruling("", Degree.POSSIBLE, [])


def decide(graph: Graph, question: Question, found: list[Match]) -> Ruling:
    """`found` are the terms that bear the claim out."""
    terms = question.terms
    degree = max((match.overall for match in found), default=Degree.IMPOSSIBLE)
    if degree >= Degree.PROBABLE and not question.is_about_today:
        return Ruling("yes", degree, [])
    if found:
        return _UNKNOWN
    proofs = [_by_dates(graph, terms), *(_by_invariant(graph, terms, side) for side in (ENTITY, VALUE))]
    return max(proofs, key=lambda proof: proof.degree)


def _no(reasons: list[TermRow], degree: Degree = Degree.SURE) -> Ruling:
    if any(row.flags & (rows.DOUBTFUL | rows.GUESSED) for row in reasons):
        degree = min(degree, Degree.PROBABLE)
    return Ruling("no", degree, reasons) if degree >= Degree.PROBABLE else _UNKNOWN


def _by_dates(graph: Graph, terms: Terms) -> Ruling:
    """The graph has terms of this value, and none of them can be the one in question."""
    choice, matcher = terms.choice, Matcher(graph)
    # Successive mandates may be one term, so a count of terms proves nothing.
    is_count = isinstance(choice, Measure) and choice.quantity != "years"
    is_beyond_dates = terms.has_ended or terms.end_cause or terms.is_acting or is_count
    if not terms.values or terms == terms.bare() or is_beyond_dates:
        return _UNKNOWN
    own = graph.rows(terms.attributes, terms.sides())
    anchors = matcher.compared(terms)
    if terms.is_current and own:
        return _is_over(matcher, terms, own)
    reasons = own + [row for each in anchors for row in each]
    if not (own and all(anchors) and all(row.flags & rows.DATED for row in reasons)):
        return _UNKNOWN
    options = [terms]
    if whole := next((each for each in terms.timings if each.preposition == "throughout"), None):
        # Two terms may cover a stretch together, so it is ruled out only if one of its ends is.
        ends = (Timing(day, day, "in", "") for day in (whole.first, whole.last))
        options = [replace(terms, timings=(end,)) for end in ends]
    for option in options:
        if not Matcher(graph, Degree.POSSIBLE).matches(option):
            return _ruled_out(matcher, option, own, reasons)
    return _UNKNOWN


def _ruled_out(matcher: Matcher, terms: Terms, own: list[TermRow], reasons: list[TermRow]) -> Ruling:
    if isinstance(terms.choice, Measure) and terms.choice.test in ("most", "least"):
        winners = matcher.matches(replace(terms, values=()), {ENTITY: {row.entity for row in own}})
        return _no(reasons, max((match.overall for match in winners), default=Degree.IMPOSSIBLE))
    if terms.choice or not any(timing.edge == HELD for timing in terms.timings):
        is_inferred = terms.choice and any(row.flags & rows.INFERRED for row in own)
        return _no(reasons, Degree.PROBABLE if is_inferred else Degree.SURE)
    # People hold an office twice, and the graph may lack a term. So the place must be another's then.
    then = [
        match.row
        for side, (_, at_a_time) in INVARIANTS_BY_SIDE.items()
        if terms.obeys(at_a_time)
        for match in matcher.matches(
            Terms(terms.attributes, timings=terms.timings), {side: {getattr(row, side) for row in own}}
        )
    ]
    return _no(reasons + then, Degree.PROBABLE) if then else _UNKNOWN


def _is_over(matcher: Matcher, terms: Terms, own: list[TermRow]) -> Ruling:
    """Each of the value's terms has ended, or another value came later. A guessed end is no proof."""
    reasons = list(own)
    for row in {(row.attribute, row.entity): row for row in own}.values():
        attribute = matcher.graph.attributes[row.attribute]
        if row.flags & rows.ENDED and not row.flags & rows.GUESSED:
            continue
        line = matcher.graph.rows([attribute], {ENTITY: [row.entity]}) if attribute.is_exclusive else []
        later = [each for each in line if each.flags & rows.DATED and each.latest_start >= row.earliest_end]
        later = [each for each in later if each.value != row.value and each.turn > row.turn]
        if not later:
            return _UNKNOWN
        reasons.append(later[-1])
    return _no(reasons)


def _by_invariant(graph: Graph, terms: Terms, side: str) -> Ruling:
    """Other terms take the one place that this side has: ever, or for the whole of the time."""
    (ever, at_a_time), other = INVARIANTS_BY_SIDE[side], opposite(side)
    named = terms.sides()
    if side == ENTITY and ENTITY not in named and VALUE in named:
        named[ENTITY] = {row.entity for row in graph.rows(terms.attributes, named)}
    if len(named) < 2 or len(named[side]) != 1:
        return _UNKNOWN
    held = graph.rows(terms.attributes, {side: named[side]})
    rivals = [row for row in held if getattr(row, other) not in named[other]]
    if terms.obeys(ever) and rivals and len(rivals) == len(held):
        return _no(rivals)
    timing = next((each for each in terms.timings if each.first and each.last), None)
    if not (terms.obeys(at_a_time) and timing and len(terms.attributes) == 1):
        return _UNKNOWN
    days = Span.between(timing.first, timing.last)
    covering = [row for row in rivals if row.flags & rows.DATED and row.known.narrowest.overlaps(days)]
    taken = merged(row.known.narrowest for row in covering)
    if timing.preposition == "throughout":
        days = Span.inside(timing.first, timing.last)
        is_taken = any(span.shared_days(days) > 1 for span in taken)
    else:
        is_taken = any(span.contains(days.widened(1)) for span in taken)
    return _no(covering) if is_taken else _UNKNOWN
