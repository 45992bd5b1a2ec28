"""Running a question's query, and saying what it found and what it could not see."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tfwin_kb.english.grammar import abridged, capitalised, counted, joined, with_article
from tfwin_kb.questions import phrasing, queries
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.meaning import (
    END,
    ENTITY,
    HELD,
    START,
    TERM,
    VALUE,
    Measure,
    Order,
    Question,
    Relation,
    Terms,
    has_many_at_once,
)
from tfwin_kb.questions.periods import spoken
from tfwin_kb.questions.phrasing import described
from tfwin_kb.time.dates import YEAR, Date

Found = dict[str, Any]
_SPOKEN = 6
_DATES_IN = {START: (START,), END: (END,), "span": (START, END), "length": (START, END)}
_SILENT = "The graph does not say"


class Reply:
    def __init__(self, graph: Graph, question: Question) -> None:
        self.graph, self.question, self.terms = graph, question, question.terms
        self.caveats: list[str] = []
        self.sparql = queries.listing(graph, self.terms)
        self.found = self._matches()
        ways = {"count": self._count, "length": self._length, "truth": self._truth}
        self.answers, statement = ways.get(question.wanted, self._listing)()
        self.text = " ".join([capitalised(statement), *dict.fromkeys([*self.caveats, *self._cautions()])])
        self.notes = list(self._omissions())

    def _matches(self) -> list[Found]:
        found: dict[tuple[object, ...], Found] = {}
        for row in self.graph.select(self.sparql):
            term = self.graph.term(row)
            # A marriage may be stated from both sides.
            term = found.setdefault(
                (term["attribute"], row[ENTITY], row[VALUE], term[START], term[END]), term
            )
            for period in self.terms.periods:
                if period.edge == HELD:
                    self._mark(term, *period.limits())
            for number, relation in enumerate(self.terms.relations, 1):
                self._relate(term, relation, self.graph.term(row | {TERM: row[f"anchor{number}"]}))
        return list(found.values())

    def _relate(self, term: Found, relation: Relation, anchor: Found) -> None:
        if relation.kind in ("next", "previous"):
            self.caveats += _gap(*((anchor, term) if relation.kind == "next" else (term, anchor)))
        elif relation.kind == "during":
            first, last = _span(anchor, relation.anchor_edge)
            if relation.anchor_edge == HELD and _is_presumed(anchor, _span(term, relation.edge)[0]):
                term["presumed"] = True
                self._presume(anchor)
            if relation.edge == HELD:
                self._mark(term, first, last if anchor[END] or relation.anchor_edge != HELD else None)

    def _mark(self, term: Found, first: Date | None, last: Date | None) -> None:
        term["boundary"] |= _is_boundary(term, first, last)
        if _is_presumed(term, first):
            term["presumed"] = True
            self._presume(term)

    def _presume(self, term: Found) -> None:
        if len(self.caveats) < _SPOKEN:
            self.caveats.append(
                f"The graph lacks the end of the term from {_span(term)[0]}; this presumes that it still ran."
            )

    def _listing(self) -> tuple[list[Found], str]:
        wanted = self.question.wanted
        if not self.found:
            return [], self._silence()
        answers = [{"answer": plain, **term} for term in self.found if (plain := self._plain(term))]
        if self.question.with_length:
            self.caveats.append(capitalised(self._lengths(queries.measuring(self.graph, self.terms))[1]))
        if wanted in (VALUE, ENTITY) and isinstance(self.terms.choice, Measure):
            return self._winners(answers)
        if wanted in (VALUE, ENTITY):
            return answers, f"{described(self.terms)}: {_some([self._brief(term) for term in self.found])}."
        if wanted in (START, END):
            return answers, f"{_some([self._event(term, wanted) for term in self.found], '; ')}."
        if not answers:
            return [], f"{_SILENT} when{self._hint(self.found)}"
        return answers, f"{self._sentences(self.found)}."

    def _winners(self, answers: list[Found]) -> tuple[list[Found], str]:
        """A total is of several terms, and its owner is named once."""
        owned = defaultdict(list)
        for answer in answers:
            owned[answer[f"{self.question.wanted}_iri"]].append(answer)
        said = [
            f"{terms[0]['answer']} ({counted(len(terms), 'term')})" if terms[1:] else self._brief(terms[0])
            for terms in owned.values()
        ]
        winners = [terms[0] | {"terms": terms} for terms in owned.values()]
        return winners, f"{described(self.terms)}: {_some(said)}."

    def _count(self) -> tuple[list[Found], str]:
        part = self.question.counted
        self.sparql = queries.counting(self.graph, self.terms, part)
        rows = self.graph.select(self.sparql)
        if not rows:
            return [], self._silence()
        number = int(rows[0]["count"])
        noun = {TERM: "term", VALUE: "holder", ENTITY: self.terms.attributes[0].entity.lower()}[part]
        if part == TERM:
            self.caveats.append("Successive mandates may stand as one term.")
        statement = f"{described(self.terms)}: the graph has {counted(number, noun)}."
        return [{"answer": number, "terms": self.found}], statement

    def _length(self) -> tuple[list[Found], str]:
        self.sparql = queries.measuring(self.graph, self.terms)
        return self._lengths(self.sparql)

    def _lengths(self, sparql: str) -> tuple[list[Found], str]:
        answers, said, by_pair = [], [], defaultdict(list)
        for term in self.found:
            attribute = self.graph.attribute_iri(self.graph.attributes[term["attribute"]])
            by_pair[attribute, term["entity_iri"], term["value_iri"]].append(term)
        for row in self.graph.select(sparql):
            terms, years = by_pair[row["attribute"], row[ENTITY], row[VALUE]], float(row["years"])
            is_open = not all(term[START] and term[END] for term in terms)
            length = phrasing.length(years, is_open)
            answers.append({"answer": length, "years": years, "at_least": is_open, "terms": terms})
            when = joined([phrasing.dates(term) for term in terms])
            said.append(f"{self._claim(terms[0])} for {length}, {when}")
        if answers:
            return answers, f"{_some(said, '; ')}."
        return [], f"{_SILENT} for how long{self._hint(self.found)}" if self.found else self._silence()

    def _truth(self) -> tuple[list[Found], str]:
        self.sparql = queries.deciding(self.graph, self.question)
        rows = self.graph.select(self.sparql)
        terms = self.found or self._context()
        if not rows:
            return [], _SILENT + self._hint(terms)
        hedge = "presumably " if self.found and all(term["presumed"] for term in self.found) else ""
        answer = rows[0]["answer"]
        return [{"answer": answer, "terms": terms}], f"{hedge}{answer}: {self._sentences(terms)}."

    def _context(self) -> list[Found]:
        """The terms that bear on a claim which the graph does not hold."""
        terms = self.terms
        nearby = [terms.bare()] * bool(terms.values) + terms.anchors()
        found = [term for each in nearby for term in self._look_up(each)]
        if terms.values and not found:
            found = self._look_up(Terms(terms.attributes, values=terms.values))
        if terms.values and terms.entities and (terms.periods or terms.choice):
            found += self._look_up(replace(terms, values=()))[:_SPOKEN]
        return list({term["statement"]: term for term in found}.values())

    def _look_up(self, terms: Terms) -> list[Found]:
        return [self.graph.term(row) for row in self.graph.select(queries.listing(self.graph, terms))]

    def _silence(self) -> str:
        terms = self.terms
        sought = described(terms) if terms.values else with_article(described(terms))
        statement = f"{_SILENT}: it has no term of {sought}"
        unended = []
        if terms.periods and (terms.entities or terms.values):
            last = terms.periods[0].last
            unended = [term for term in self._look_up(replace(terms.bare(), has_ended=False)) if term[START]]
            unended = [term for term in unended if not last or Date.from_iso(term[START]).compare(last) <= 0]
        return statement + self._hint(unended[-1:])

    def _hint(self, terms: list[Found]) -> str:
        return f". It says only that {self._sentences(terms)}." if terms else "."

    def _cautions(self) -> Iterator[str]:
        choice = self.terms.choice
        if self.answers and (edges := dict.fromkeys(term[VALUE] for term in self.found if term["boundary"])):
            yield f"For {_some(list(edges))}, the term may begin or end about then: that is a boundary."
        cited = [term for answer in self.answers for term in answer.get("terms", [answer])]
        if disputed := dict.fromkeys(term[VALUE] for term in cited if term["verdict"] == "contradicted"):
            yield f"Wikidata contradicts the term of {_some(list(disputed))}."
        for edge in _DATES_IN.get(self.question.wanted, ()):
            guessed = [term for term in cited if _is_guessed(term, edge)]
            if ranges := [f"{term[f'{edge}_earliest']} to {term[f'{edge}_latest']}" for term in guessed]:
                yield f"The {edge} is an estimate, in the range {_some(ranges)}."
        is_current = self.terms.has_ended is False or (isinstance(choice, Order) and choice.kind == "current")
        if self.answers and self.found and is_current:
            yield "That is the latest that the graph knows; it does not say what holds today."

    def _omissions(self) -> Iterator[str]:
        terms, choice = self.terms, self.terms.choice
        if self.answers and choice and not terms.values:
            yield "Only the terms in the graph were compared."
        is_by_length = isinstance(choice, Measure) and choice.quantity == "years"
        is_timed = terms.periods or terms.relations or isinstance(choice, Order) or is_by_length
        if is_timed and (terms.entities or terms.values):
            shown = {term["statement"] for term in self.found}
            rows = self.graph.select(queries.undated(self.graph, terms.bare(), lacking_either=is_by_length))
            if undated := [row["valueLabel"] for row in rows if row[TERM] not in shown]:
                yield f"The graph lacks the dates to judge a term of {_some(undated)}."

    def _plain(self, term: Found) -> str | None:
        wanted = self.question.wanted
        if wanted == "span":
            is_dated = _since(term) or term[END] or term["end_earliest"]
            return phrasing.dates(term).removeprefix("from ") if is_dated else None
        return self._position(term) if wanted == "position" else term[wanted]

    def _position(self, term: Found) -> str:
        return f"{self.graph.attributes[term['attribute']].noun} of {term[ENTITY]}"

    def _claim(self, term: Found) -> str:
        position = self._position(term)
        if has_many_at_once(self.graph.attributes[term["attribute"]]):
            position = with_article(position)
        return f"{term[VALUE]} was {position}"

    def _event(self, term: Found, edge: str) -> str:
        event = f"{term[VALUE]} {'became' if edge == START else 'ceased to be'} {self._position(term)}"
        if term[edge]:
            return f"{event} {spoken(term[edge])}"
        return f"the graph does not say when {event} ({phrasing.dates(term)})"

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
        spans = defaultdict(list)
        for term in terms:
            spans[self._claim(term)].append(phrasing.dates(term))
        return _some([f"{claim} {joined(when)}" for claim, when in spans.items()], "; ")


def _some(phrases: list[str], separator: str = "") -> str:
    shown = abridged(phrases, _SPOKEN)
    return separator.join(shown) if separator else joined(shown)


def _since(term: Found) -> str | None:
    return term[START] or term["start_latest"]


def _span(term: Found, edge: str = HELD) -> tuple[Date, Date]:
    dates = (_since(term), term[END] or term["end_earliest"]) if edge == HELD else (term[edge],)
    known = [Date.from_iso(date) for date in dates if date]
    return known[0], known[-1]


def _is_guessed(term: Found, edge: str) -> bool:
    """Whether a boundary's range spans more than one year."""
    earliest, latest = term[f"{edge}_earliest"], term[f"{edge}_latest"]
    return bool(term[edge] and earliest and latest and earliest[:4] != latest[:4])


def _is_presumed(term: Found, date: Date | None) -> bool:
    """Whether a term reaches a date only if it went on past all that the graph says of it."""
    return bool(date and not term[END] and _span(term)[1].compare(date) < 0)


def _is_boundary(term: Found, first: Date | None, last: Date | None) -> bool:
    """Whether the term meets the time only where it starts or ends, as far as its dates are known."""
    start = term[START] and (term["start_latest"] or term[START])
    end = term[END] and (term["end_earliest"] or term[END])
    starts_then = start and last and Date.from_iso(start).compare(last) >= 0
    return bool(starts_then or (end and first and Date.from_iso(end).compare(first) <= 0))


def _gap(earlier: Found, later: Found) -> list[str]:
    left, came = _span(earlier)[1], _span(later)[0]
    months = 12 * (came.year - left.year) + came.month - left.month
    # Tables of whole years give the handover year to the successor, so one year apart is no gap.
    is_gap = came.year - left.year > 1 if YEAR in (left.precision, came.precision) else months > 1
    return [f"The graph has a gap from {left} to {came}, so it may lack a term in between."] * is_gap
