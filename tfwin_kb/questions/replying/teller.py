"""Terms as an answer's entries, and as clauses of its text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from tfwin_kb.english.grammar import joined, with_article
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.index.rows import Degree, Match, TermRow
from tfwin_kb.questions.meaning import END, ENTITY, START, VALUE, Terms, has_many_at_once, opposite
from tfwin_kb.questions.replying import phrasing
from tfwin_kb.time.periods import spoken

Fields = dict[str, Any]  # of one of an answer's entries
HEDGES = {Degree.SURE: "", Degree.PROBABLE: "probably ", Degree.PERHAPS: "perhaps "}


class Teller:
    def __init__(self, graph: Graph, terms: Terms) -> None:
        self.graph, self.terms = graph, terms
        self._terms: dict[int, Fields] = {}

    def look_up(self, terms: Iterable[TermRow]) -> None:
        """Asking the index for many at once takes a fraction of the time."""
        if new := [row for row in terms if row.id not in self._terms]:
            for row, term in zip(new, self.graph.described(new), strict=True):
                term["when"] = phrasing.dates(term, row, self.graph.attributes[row.attribute])
                self._terms[row.id] = term

    def term(self, row: TermRow) -> Fields:
        if row.id not in self._terms:
            self.look_up([row])
        return self._terms[row.id]

    def entry(self, match: Match) -> Fields:
        flags = {"boundary": match.is_boundary, "presumed": match.is_presumed}
        return {**self.term(match.row), "certainty": match.overall.certainty, **flags}

    def position(self, row: TermRow) -> str:
        acting = "acting " * bool(row.flags & rows.ACTING)
        return f"{acting}{self.graph.attributes[row.attribute].noun} of {self.graph.label(row.entity)}"

    def claim(self, row: TermRow) -> str:
        position = self.position(row)
        if has_many_at_once(self.graph.attributes[row.attribute]):
            position = with_article(position)
        return f"{self.graph.label(row.value)} was {position}"

    def sentences(self, terms: Iterable[TermRow]) -> str:
        """Each pair once, with the dates of its terms."""
        pairs = defaultdict(list)
        for row in dict.fromkeys(terms):
            pairs[row.attribute, row.entity, row.value, row.flags & rows.ACTING].append(row)
        said = [f"{self.claim(own[0])} {self.times(own)}" for own in list(pairs.values())[: phrasing.SPOKEN]]
        return phrasing.some(said, "; ", len(pairs))

    def times(self, terms: Sequence[TermRow]) -> str:
        return phrasing.some([self.term(row)["when"] for row in terms[: phrasing.SPOKEN]], total=len(terms))

    def brief(self, match: Match, side: str) -> str:
        """One side of a term, with what the question leaves open of the rest."""
        term, other = self.term(match.row), opposite(side)
        details = [
            "acting" * term["acting"],
            self.graph.attributes[term["attribute"]].noun if len(self.terms.attributes) > 1 else "",
            term[other] if len(self.terms.named(other)) != 1 else "",
            term["when"],
        ]
        # The latest term is the latest for sure. That it may be over is said apart.
        hedge = "" if self.terms.is_current and match.degree == Degree.PERHAPS else HEDGES[match.overall]
        return f"{hedge}{term[side]} ({', '.join(filter(None, details))})"

    def date_of(self, row: TermRow, edge: str) -> str | None:
        """A start or an end, or else its two limits."""
        term = self.term(row)
        return term[edge] or phrasing.between(term, row, edge) or None

    def event(self, match: Match, edge: str) -> str:
        row, term = match.row, self.term(match.row)
        event = f"{'became' if edge == START else 'ceased to be'} {self.position(row)}"
        if not (date := self.date_of(row, edge)):
            asked = "whether or when" if edge == END and not term["ended"] else "when"
            return f"the graph does not say {asked} {term[VALUE]} {event} ({term['when']})"
        text = f"{term[VALUE]} {HEDGES[match.overall]}{event} {spoken(date) if term[edge] else date}"
        if row.flags & rows.GUESSED:
            return f"{text}, by estimate"
        year = phrasing.estimate(term, edge)
        is_telling = year and not row.known[edge == END].finest_date()
        return text + f"; the estimate is {year}" * bool(is_telling)

    def change(self, matches: list[Match]) -> str:
        """Who went and who came at one entity."""
        terms = [self.term(match.row) for match in matches[: phrasing.SPOKEN]]
        said = joined([f"{term[VALUE]} {term['when']}" for term in terms])
        return f"{HEDGES[max(match.overall for match in matches)]}{terms[0][ENTITY]} ({said})"
