"""Running a question's query, and saying what it found and what it could not see."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tfwin_kb.dates import YEAR, Date
from tfwin_kb.questions import phrasing, queries
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.meaning import END, ENTITY, START, TERM, VALUE, Measure, Order, Question, Terms
from tfwin_kb.questions.periods import spoken
from tfwin_kb.questions.phrasing import capitalised, counted, described, joined

Found = dict[str, Any]
_SPOKEN = 6
_SILENT = "The graph does not say"


class Reply:
    def __init__(self, graph: Graph, question: Question) -> None:
        self.graph, self.question, self.terms = graph, question, question.terms
        self.caveats: list[str] = []
        self.sparql = queries.listing(graph, self.terms)
        self.found = self._matches()
        ways = {"count": self._count, "length": self._length, "truth": self._truth}
        self.answers, statement = ways.get(question.wanted, self._listing)()
        self.text = " ".join([capitalised(statement), *dict.fromkeys([*self.caveats, *self._limits()])])

    def _matches(self) -> list[Found]:
        found: dict[tuple[object, ...], Found] = {}
        for row in self.graph.select(self.sparql):
            term = self.graph.term(row)
            # A marriage may be stated from both sides.
            term = found.setdefault(
                (term["attribute"], row[ENTITY], row[VALUE], term[START], term[END]), term
            )
            for period in self.terms.periods:
                term["boundary"] |= period.edge == "held" and _is_boundary(term, period.first, period.last)
            for place, relation in enumerate(self.terms.relations, 1):
                anchor = self.graph.term(row | {TERM: row[f"anchor{place}"]})
                if relation.kind == "during":
                    span = (
                        _span(anchor)
                        if relation.anchor_edge == "held"
                        else [Date.from_iso(anchor[relation.anchor_edge])] * 2
                    )
                    term["boundary"] |= relation.edge == "held" and _is_boundary(term, *span)
                elif relation.kind in ("next", "previous"):
                    self.caveats += _gap(*((anchor, term) if relation.kind == "next" else (term, anchor)))
        return list(found.values())

    def _listing(self) -> tuple[list[Found], str]:
        wanted = self.question.wanted
        if not self.found:
            return [], self._silence()
        answers = [{"answer": self._plain(term), **term} for term in self.found]
        if self.question.with_length:
            self.caveats.append(capitalised(self._lengths(queries.measuring(self.graph, self.terms))[1]))
        if wanted in (VALUE, ENTITY):
            return answers, f"{described(self.terms)}: {_some([self._brief(term) for term in self.found])}."
        if wanted == "span" or wanted == "position":
            return [each for each in answers if each["answer"]], f"{self._sentences(self.found)}."
        verb = "became" if wanted == START else "ceased to be"
        said = [
            f"{term[VALUE]} {verb} {self._position(term)} {spoken(term[wanted])}"
            if term[wanted]
            else f"the graph does not say when the term {phrasing.dates(term)} of {term[VALUE]} as {self._position(term)} {wanted}ed"
            for term in self.found
        ]
        return [each for each in answers if each["answer"]], f"{_some(said, '; ')}."

    def _count(self) -> tuple[list[Found], str]:
        part = self.question.counted
        self.sparql = queries.counting(self.graph, self.terms, part)
        rows = self.graph.select(self.sparql)
        if not rows:
            return [], self._silence()
        number, first = int(rows[0]["count"]), self.terms.attributes[0]
        noun = {TERM: "unbroken term", VALUE: "holder", ENTITY: first.entity.lower()}[part]
        return [
            {"answer": number, "terms": self.found}
        ], f"{described(self.terms)}: the graph has {counted(number, noun)}."

    def _length(self) -> tuple[list[Found], str]:
        self.sparql = queries.measuring(self.graph, self.terms)
        return self._lengths(self.sparql)

    def _lengths(self, sparql: str) -> tuple[list[Found], str]:
        answers, said, by_pair = [], [], {}  # type: ignore[var-annotated]
        for term in self.found:
            attribute = self.graph.attribute_iri(self.graph.attributes[term["attribute"]])
            by_pair.setdefault((attribute, term["entity_iri"], term["value_iri"]), []).append(term)
        for row in self.graph.select(sparql):
            terms = by_pair[row["attribute"], row[ENTITY], row[VALUE]]
            is_open = row["open"] != "0" or not all(term[START] and term[END] for term in terms)
            years = float(row["years"])
            length = phrasing.length(years, is_open)
            answers.append({"answer": length, "years": years, "at_least": is_open, "terms": terms})
            when = joined([phrasing.dates(term) for term in terms])
            said.append(f"{terms[0][VALUE]} was {self._position(terms[0])} for {length}, {when}")
        if not answers and self.found:
            return [], f"{_SILENT} for how long: {self._sentences(self.found)}."
        return answers, f"{_some(said, '; ')}." if answers else self._silence()

    def _truth(self) -> tuple[list[Found], str]:
        self.sparql = queries.deciding(self.graph, self.question)
        rows = self.graph.select(self.sparql)
        verdict = rows[0]["answer"] if rows else ""
        terms = self.found or self._context()
        reason = f": {self._sentences(terms)}." if terms else "."
        if not verdict:
            return [], _SILENT + reason.replace(": ", ". It has that ", 1)
        return [{"answer": verdict, "terms": terms}], verdict + reason

    def _context(self) -> list[Found]:
        """The terms that bear on a claim which the graph does not hold."""
        terms = self.terms
        nearby = [terms.bare() if terms.values else None, *terms.anchors()]
        found = [term for each in nearby if each for term in self._look_up(each)]
        if terms.values and terms.entities and (terms.periods or terms.choice):
            found += self._look_up(replace(terms, values=()))[:_SPOKEN]
        if terms.values and not found:
            found = self._look_up(Terms(terms.attributes, values=terms.values))
        return list({term["statement"]: term for term in found}.values())

    def _look_up(self, terms: Terms) -> list[Found]:
        return [self.graph.term(row) for row in self.graph.select(queries.listing(self.graph, terms))]

    def _silence(self) -> str:
        statement = (
            f"{_SILENT}: it has no term of {'' if self.terms.values else 'a '}{described(self.terms)}."
        )
        if self.terms.periods and (self.terms.entities or self.terms.values):
            last = self.terms.periods[0].last
            running = self._look_up(replace(self.terms.bare(), has_ended=False))
            running = [
                t for t in running if t[START] and (not last or Date.from_iso(t[START]).compare(last) <= 0)
            ]
            if running:
                return f"{statement} It has that {self._sentences(running[-1:])}."
        return statement

    def _limits(self) -> Iterator[str]:
        """What the reader should not take for granted."""
        terms, choice = self.terms, self.terms.choice
        edges = [term[VALUE] for term in self.found if term["boundary"]]
        if edges and self.answers:
            yield f"The time falls on a boundary of the term of {_some(list(dict.fromkeys(edges)))}."
        if self.answers and (
            terms.has_ended is False or (isinstance(choice, Order) and choice.kind == "current")
        ):
            yield "That is the latest that the graph knows; it does not say what holds today."
        elif self.answers and choice and not terms.values:
            yield "Only the terms in the graph were compared."
        is_timed = (
            terms.periods
            or terms.relations
            or isinstance(choice, Order)
            or (isinstance(choice, Measure) and choice.quantity == "years")
        )
        if is_timed and (terms.entities or terms.values):
            shown = {term["statement"] for term in self.found}
            rows = self.graph.select(queries.undated(self.graph, terms.bare()))
            if undated := [row["valueLabel"] for row in rows if row[TERM] not in shown]:
                yield f"Left out for lack of dates: {_some(undated)}."

    def _plain(self, term: Found) -> str | None:
        wanted = self.question.wanted
        if wanted == "span":
            return (
                phrasing.dates(term).removeprefix("from ")
                if term[START] or term[END] or term["end_earliest"]
                else None
            )
        return self._position(term) if wanted == "position" else term[wanted]

    def _position(self, term: Found) -> str:
        return f"{self.graph.attributes[term['attribute']].noun} of {term[ENTITY]}"

    def _brief(self, term: Found) -> str:
        wanted = self.question.wanted
        other = VALUE if wanted == ENTITY else ENTITY
        details = [
            self.graph.attributes[term["attribute"]].noun if len(self.terms.attributes) > 1 else "",
            term[other] if len(self.terms.named(other)) != 1 else "",
            phrasing.dates(term),
        ]
        return f"{term[wanted]} ({', '.join(filter(None, details))})"

    def _sentences(self, terms: list[Found]) -> str:
        spans: dict[str, list[str]] = {}
        for term in terms:
            spans.setdefault(f"{term[VALUE]} was {self._position(term)}", []).append(phrasing.dates(term))
        return _some([f"{claim} {joined(when)}" for claim, when in spans.items()], "; ")


def _some(phrases: list[str], separator: str = "") -> str:
    shown = phrases[:_SPOKEN] + [f"{len(phrases) - _SPOKEN:,} more"] * (len(phrases) > _SPOKEN)
    return separator.join(shown) if separator else joined(shown)


def _span(term: Found) -> list[Date]:
    known = [Date.from_iso(date) for date in (term[START], term[END] or term["end_earliest"]) if date]
    return [known[0], known[-1]]


def _is_boundary(term: Found, first: Date | None, last: Date | None) -> bool:
    """Whether the term meets the time only where it starts or ends, as far as its dates are known."""
    start = term["start_latest"] or term[START]
    end = term[END] and (term["end_earliest"] or term[END])
    starts_then = start and last and Date.from_iso(start).compare(last) >= 0
    return bool(starts_then or (end and first and Date.from_iso(end).compare(first) <= 0))


def _gap(earlier: Found, later: Found) -> list[str]:
    left, came = _span(earlier)[1], _span(later)[0]
    months = 12 * (came.year - left.year) + came.month - left.month
    # Tables of whole years give the handover year to the successor, so one year apart is no gap.
    is_gap = came.year - left.year > 1 if YEAR in (left.precision, came.precision) else months > 1
    return [f"The graph has a gap from {left} to {came}, so it may lack a term in between."] * is_gap
