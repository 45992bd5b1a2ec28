"""What an answer must add so as not to mislead: boundaries, gaps, estimates, and terms that it left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfwin_kb.english.grammar import capitalised
from tfwin_kb.questions import offices
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.index.rows import Degree, Match, TermRow
from tfwin_kb.questions.matching.matcher import Matcher
from tfwin_kb.questions.matching.relations import gap
from tfwin_kb.questions.meaning import END, HELD, START, VALUE, Measure, Order, Question, Terms
from tfwin_kb.questions.replying.phrasing import SPOKEN, some
from tfwin_kb.questions.replying.teller import Teller
from tfwin_kb.time.dates import DAY, MONTH, YEAR, Date
from tfwin_kb.time.spans import Span

_DATES_IN = {START: (START,), END: (END,), "span": (START, END), "length": (START, END)}
_PRECISIONS = {YEAR: "year", MONTH: "month", DAY: "day"}
_CHECKED = 50  # terms whose statements are read for a caution


def of_answer(teller: Teller, question: Question, found: Sequence[Match], is_answered: bool) -> Iterator[str]:
    terms, shown = question.terms, found[:SPOKEN]
    yield from _gaps(teller, terms, shown)
    yield from _coarse_dates(teller, terms, shown)
    if not is_answered:
        return
    if edges := _holders(teller.graph, [match.row for match in found if match.is_boundary]):
        yield f"For {edges}, the term may begin or end about then: that is a boundary."
    if any(match.is_presumed for match in found):
        yield "Where the graph lacks a term's end, this presumes that it still ran."
    doubtful = [match.row for match in found if match.row.flags & rows.DOUBTFUL][:_CHECKED]
    if disputed := _holders(
        teller.graph, [row for row in doubtful if teller.term(row)["verdict"] == "contradicted"]
    ):
        yield f"Wikidata contradicts the term of {disputed}."
    for edge in _DATES_IN.get(question.wanted, ()):
        limits = [
            (teller.term(each.row)[key] for key in (edge, f"{edge}_earliest", f"{edge}_latest"))
            for each in shown
        ]
        ranges = [
            f"{first} to {last}"
            for date, first, last in limits
            if date and first and last and first[:4] != last[:4]
        ]
        if ranges:
            yield f"The {edge} is an estimate, in the range {some(ranges)}."
    if found and terms.is_current:
        yield "That is the latest that the graph knows; it does not say what holds today."
    is_numbered = isinstance(terms.choice, Order) and terms.choice.kind == "first"
    if is_numbered and any(match.degree < Degree.SURE for match in found):
        yield "That is by the terms in the graph, which may lack some, or count someone who only stood in."


def omissions(graph: Graph, terms: Terms, found: Sequence[Match], is_answered: bool) -> Iterator[str]:
    choice, shown = terms.choice, {match.row.id for match in found}
    if is_answered and choice and not terms.values:
        yield "Only the terms in the graph were compared."
    is_by_length = isinstance(choice, Measure) and choice.quantity == "years"
    is_timed = terms.timings or terms.relations or isinstance(choice, Order) or is_by_length
    if is_timed and terms.sides():
        needed = rows.HAS_START | rows.HAS_END if is_by_length else rows.DATED
        own = graph.rows(terms.attributes, terms.sides())
        if names := _holders(
            graph, [row for row in own if row.flags & needed != needed and row.id not in shown]
        ):
            yield f"The graph lacks the dates to judge a term of {names}."
    is_about_edges = not (choice or terms.relations) and any(each.edge != HELD for each in terms.timings)
    # Only inferred terms have limits in place of dates, and reading all others would be slow.
    if is_about_edges and graph.select(
        "1", terms.attributes, terms.sides(), f"flags & {rows.INFERRED} LIMIT 1"
    ):
        possible = [match.row for match in Matcher(graph, Degree.POSSIBLE).matches(terms)]
        if names := _holders(
            graph, [row for row in possible if row.id not in shown and _has_limits(row, terms)]
        ):
            yield f"By their limits, terms of {names} may fit too."


def nearest(matcher: Matcher, terms: Terms) -> list[TermRow]:
    """What to say where nothing fits: the terms on either side of the time, or the anchors."""
    anchors = [row for each in matcher.compared(terms) for row in each]
    if anchors or not terms.sides() or terms == terms.bare():
        return anchors
    own = [match.row for match in matcher.matches(terms.bare())]
    if terms.values or not terms.timings:
        return own if terms.values else []
    days = Span.between(terms.timings[0].first, terms.timings[0].last)
    dated = [row for row in own if row.flags & rows.DATED]
    return [row for row in dated if row.turn <= days.last][-1:] + [
        row for row in dated if row.turn > days.last
    ][:1]


def unknown_cause(matcher: Matcher, terms: Terms) -> list[TermRow]:
    """The terms that the question would be about, if the graph knew that they ended as it says."""
    for each in (terms, *(relation.anchor for relation in terms.relations)):
        if each.end_cause and (each.values or each.timings) and not matcher.matches(each):
            return [match.row for match in matcher.matches(replace(each, end_cause=""))]
    return []


def undivided(matcher: Matcher, terms: Terms) -> list[TermRow]:
    """The terms of someone of whose mandates the question picks one, which the graph cannot."""
    for each in (terms, *(relation.anchor for relation in terms.relations)):
        is_mandate = (
            isinstance(each.choice, Order)
            and each.choice.of_mandates
            and offices.have_mandates(each.attributes)
        )
        if is_mandate and not matcher.matches(each):
            return [match.row for match in matcher.matches(each.bare())]
    return []


def _has_limits(row: TermRow, terms: Terms) -> bool:
    timing = terms.timings[0]
    days = Span.between(timing.first, timing.last)
    spans = {START: [row.known.start], END: [row.known.end]}.get(timing.edge, list(row.known))
    return any(span.has_start and span.has_end and span.overlaps(days) for span in spans)


def _holders(graph: Graph, terms: Sequence[TermRow]) -> str:
    values = list(dict.fromkeys(row.value for row in terms))
    return some([graph.label(each) for each in values[:SPOKEN]], total=len(values))


def _gaps(teller: Teller, terms: Terms, found: Sequence[Match]) -> Iterator[str]:
    for place, relation in enumerate(terms.relations):
        for match in found if relation.kind in ("next", "previous") else ():
            pair = (match.anchors[place], match.row)[:: 1 if relation.kind == "next" else -1]
            if gap(*pair):
                earlier, later = map(teller.term, pair)
                left = earlier[END] or earlier["end_earliest"] or earlier["held_until"] or earlier[START]
                came = later[START] or later["start_latest"] or later["held_from"] or later[END]
                yield f"The graph has a gap from {left} to {came}, so it may lack a term in between."


def _coarse_dates(teller: Teller, terms: Terms, found: Sequence[Match]) -> Iterator[str]:
    """A question may give a day where the graph has only the year."""
    for timing in terms.timings:
        asked = max(date.precision for date in (timing.first, timing.last) if date)
        days = Span.between(timing.first, timing.last)
        for term in (teller.term(match.row) for match in found if match.degree == Degree.PERHAPS):
            for edge in (START, END):
                date = Date.from_iso(term[edge]) if term[edge] else None
                if date and date.precision < asked and Span.of(date).overlaps(days):
                    known = f"the graph knows only the {_PRECISIONS[date.precision]}"
                    yield capitalised(f"of the {edge} of {term[VALUE]}'s term, {known}.")
