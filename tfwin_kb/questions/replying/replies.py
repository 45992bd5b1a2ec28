"""From a question's meaning to its answers, their certainty, and a text that says what is not known."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from tfwin_kb.english.grammar import capitalised, counted, joined, ordinal, with_article
from tfwin_kb.questions import offices
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.index.rows import Degree, Match, TermRow, grouped, parts_of
from tfwin_kb.questions.matching import ranks, totals
from tfwin_kb.questions.matching.matcher import Matcher
from tfwin_kb.questions.matching.truth import decide
from tfwin_kb.questions.meaning import (
    ATTRIBUTE,
    CHANGE,
    END,
    ENTITY,
    START,
    TERM,
    VALUE,
    Measure,
    Order,
    Question,
    Terms,
)
from tfwin_kb.questions.replying import cautions, phrasing, queries
from tfwin_kb.questions.replying.phrasing import SPOKEN, described, some
from tfwin_kb.questions.replying.teller import HEDGES, Fields, Teller
from tfwin_kb.time.spans import Span

_OVERALL = attrgetter("overall")
_SILENT = "The graph does not say"
_UNDIVIDED = f"{_SILENT} where one mandate ends and the next starts"


class Reply:
    """`most` limits the terms that are given in full, and `omitted` counts the rest."""

    def __init__(self, graph: Graph, question: Question, most: int | None) -> None:
        self.graph, self.question, self.terms, self.most = graph, question, question.terms, most
        self.matcher, self.teller = Matcher(graph), Teller(graph, self.terms)
        self.caveats, self.omitted = list(question.remarks), 0
        self.found = self.matcher.matches(self.terms)
        if question.is_about_the_leader:
            self._keep_leaders()
        if question.wanted in (START, END, "span", "length"):
            guessed = (
                each.at_most(Degree.PROBABLE) if each.row.flags & rows.GUESSED else each
                for each in self.found
            )
            self.found = list(guessed)
        self.degree = _overall(self.found)
        ways = {"count": self._count, "length": self._lengths, "truth": self._truth, "rank": self._rank}
        self.answers, statement = ways.get(question.wanted, self._listing)()
        if not self.answers:
            self.degree = Degree.POSSIBLE
        self.caveats += cautions.of_answer(self.teller, question, self.found, bool(self.answers))
        self.text = " ".join([capitalised(statement), *dict.fromkeys(self.caveats)])
        self.notes = list(cautions.omissions(graph, self.terms, self.found, bool(self.answers)))
        self.query = queries.selecting(graph, self.terms, self.found, question.counted)

    def _keep_leaders(self) -> None:
        """Where a president and a prime minister both fit "leader", one answers and the other is named."""
        others = []
        for entity, own in grouped(self.found, lambda match: match.row.entity).items():
            if len(names := {match.row.attribute for match in own}) > 1:
                label = self.graph.label(entity)
                first = min(
                    sorted(names), key=lambda name: offices.precedence(self.graph.attributes[name], label)
                )
                others += [match.row for match in own if match.row.attribute != first]
        if others:
            self.caveats.append(f"The office that leads is given. Besides, {self.teller.sentences(others)}.")
            left_out = {row.id for row in others}
            self.found = [match for match in self.found if match.row.id not in left_out]

    def _entries(self, matches: Sequence[Match]) -> list[Fields]:
        shown = matches[: self.most]
        self.omitted += len(matches) - len(shown)
        self.teller.look_up(_rows(shown))
        return list(map(self.teller.entry, shown))

    def _shown(self, groups: list[list[Match]]) -> list[list[Match]]:
        shown = groups[: self.most]
        self.omitted += sum(map(len, groups[len(shown) :]))
        self.teller.look_up(match.row for own in shown for match in own[: self.most])
        return shown

    def _listing(self) -> tuple[list[Fields], str]:
        wanted, found, teller = self.question.wanted, self.found, self.teller
        if not found:
            return [], self._silence()
        if self.question.with_length:
            self.caveats.append(capitalised(self._lengths()[1]))
            self.omitted = 0
        if wanted in (VALUE, ENTITY):
            if isinstance(self.terms.choice, Measure) or any(
                each.edge == CHANGE for each in self.terms.timings
            ):
                return self._once_each()
            answers = [{"answer": entry[wanted], **entry} for entry in self._entries(found)]
            self._count_both_ways(answers)
            said = some([teller.brief(match, wanted) for match in found[:SPOKEN]], total=len(found))
            return answers, f"{described(self.terms)}: {said}."
        pairs = [
            (self._plain(match.row), entry) for match, entry in zip(found, self._entries(found), strict=False)
        ]
        answers = [{"answer": plain, **entry} for plain, entry in pairs if plain]
        if wanted in (START, END):
            return (
                answers,
                f"{some([teller.event(match, wanted) for match in found[:SPOKEN]], '; ', len(found))}.",
            )
        if not answers:
            return [], f"{_SILENT} when{self._hint(_rows(found))}"
        return answers, f"{HEDGES[self.degree]}{teller.sentences(_rows(found))}."

    def _plain(self, row: TermRow) -> str | None:
        wanted = self.question.wanted
        if wanted == "span":
            return self.teller.term(row)["when"].removeprefix("from ") if row.flags & rows.DATED else None
        return self.teller.position(row) if wanted == "position" else self.teller.date_of(row, wanted)

    def _once_each(self) -> tuple[list[Fields], str]:
        """A total, or a change, is of several terms, and its entity or value is named once."""
        wanted = self.question.wanted
        by_item = grouped(self.found, attrgetter(f"row.{wanted}")).values()
        by_degree = grouped(by_item, lambda own: max(map(_OVERALL, own)))
        groups = [own for degree in sorted(by_degree, reverse=True) for own in by_degree[degree]]
        answers = []
        for own in self._shown(groups):
            best = self.teller.entry(max(own, key=_OVERALL))
            answers.append({"answer": best[wanted], **best, "terms": self._entries(own)})
        self.degree = _together(set(by_degree))
        said = some([self._total(own) for own in groups[:SPOKEN]], total=len(groups))
        return answers, f"{described(self.terms)}: {said}."

    def _total(self, own: list[Match]) -> str:
        choice, wanted = self.terms.choice, self.question.wanted
        if not isinstance(choice, Measure):
            return self.teller.change(own)
        label = self.graph.label(getattr(own[0].row, wanted))
        said = f"{HEDGES[own[0].overall]}{label} ({counted(len(own), 'term')})"
        said = said if own[1:] else self.teller.brief(own[0], wanted)
        if choice.quantity != "years":
            return said
        total = totals.years(_rows(own), totals.days_of(self.terms.timings))
        return f"{said}, with {_length(total)}"

    def _count_both_ways(self, answers: list[Fields]) -> None:
        """Where someone came back to the office, "the 44th" may mean either of two."""
        order, first = self.terms.choice, self.found[0].row
        if not (isinstance(order, Order) and ranks.may_count_returns(self.terms, order)):
            return
        line = [
            each.row for each in self.matcher.rivals(self.terms, []) if _office(each.row) == _office(first)
        ]
        by_term = ranks.counts_returns(self.terms, order)
        ranked = ranks.ranks(self.terms, order, line, self.graph.today.first, not by_term)
        others = [row for rank, row in ranked if rank == order.rank]
        if {row.value for row in others} != {
            each.row.value for each in self.found if _office(each.row) == _office(first)
        }:
            names = joined([self.teller.brief(Match(row), VALUE) for row in others]) or "nobody"
            self.caveats.append(
                f"That {_COUNTINGS[by_term]}. If one {_COUNTINGS[not by_term]}, it is {names}."
            )
            answers[0]["counted_otherwise"] = [self.teller.entry(Match(row)) for row in others]

    def _rank(self) -> tuple[list[Fields], str]:
        answers, said = [], []
        for own in grouped(self.found, lambda match: _office(match.row)).values():
            row = own[0].row
            terms = Terms((self.graph.attributes[row.attribute],), (self.graph.item(row.entity),))
            order, line = Order("first", VALUE, terms, rank=2), self.matcher.matches(terms)
            by_term, ids = ranks.counts_returns(terms, order), {match.row.id: match for match in own}
            usual, other = (
                [(n, each) for n, each in ranks.ranks(terms, order, _rows(line), 0, way) if each.id in ids]
                for way in (by_term, not by_term)
            )
            for rank, each in usual:
                degrees = ranks.chosen(terms, replace(order, rank=rank), line, 0)
                self.degree = min(self.degree, degree := degrees.get(each.id, Degree.PERHAPS))
                answers.append({"answer": ordinal(rank), **self.teller.entry(ids[each.id].at_most(degree))})
            numbers, others = (joined([ordinal(rank) for rank, _ in each]) for each in (usual, other))
            if usual:
                said.append(
                    f"{self.graph.label(row.value)} is the {numbers} {self.teller.position(row)} in the graph"
                )
            if numbers != others:
                self.caveats.append(
                    f"That {_COUNTINGS[by_term]}. If one {_COUNTINGS[not by_term]}: the {others}."
                )
        return answers, f"{'; '.join(said)}." if answers else self._silence()

    def _count(self) -> tuple[list[Fields], str]:
        part = self.question.counted
        if not self.found:
            return [], self._silence()
        is_own = (
            self.question.counts_mandates
            and self.terms.values
            and offices.have_mandates(self.terms.attributes)
        )
        if is_own and ranks.joins_mandates(_rows(self.found)):
            return [], _UNDIVIDED + self._hint(_rows(self.found))
        if part == TERM:
            self.found = [match for match in self.found if not match.row.flags & rows.REPEAT] or self.found
            self.caveats.append("Successive mandates may stand as one term.")
        if any(match.row.flags & rows.INFERRED for match in self.found):
            self.degree = min(self.degree, Degree.PROBABLE)
            self.caveats.append("The documents may not name them all.")
        number = totals.count(_rows(self.found), part)
        noun = {TERM: "term", VALUE: "holder", ENTITY: self.terms.attributes[0].entity_type.noun}[part]
        sure = [match.row for match in self.found if match.overall == Degree.SURE]
        doubt = number - (totals.count(sure, part) if sure else 0)
        statement = f"{described(self.terms)}: the graph has {counted(number, noun)}"
        answer = {"answer": number, "certainty": self.degree.certainty, "terms": self._entries(self.found)}
        return [answer], statement + f", {doubt:,} of them not sure" * bool(doubt) + "."

    def _lengths(self) -> tuple[list[Fields], str]:
        answers, said, until_today = [], [], Span(last=self.graph.today.last)
        is_whole = self.question.wanted != "length" or not self.terms.values
        days = Span() if is_whole and not self.terms.choice else totals.days_of(self.terms.timings)
        pair = parts_of((ATTRIBUTE, ENTITY, VALUE))
        pairs = list(grouped(self.found, lambda match: pair(match.row)).values())
        for own in self._shown(pairs):
            # An open term is presumed to have run until today.
            total = totals.years(_rows(own), days)
            if total.least < total.most:
                total = total._replace(likely=totals.years(_rows(own), days & until_today).likely)
            is_estimate = total.most > 0 and not total.least
            if is_estimate and (not total.likely or own[0].row.flags & rows.INFERRED):
                continue
            degree = min(_overall(own), Degree.PROBABLE) if is_estimate else _overall(own)
            is_open = total.least < total.most and not is_estimate
            years = total.likely if is_estimate else total.least
            plain = "about " * is_estimate + phrasing.length(years, is_open)
            self.degree = min(self.degree, degree)
            answers.append(
                {
                    "answer": plain,
                    "years": round(years, 2),
                    "at_least": is_open,
                    "certainty": degree.certainty,
                }
                | {"estimated_years": round(total.likely, 2), "terms": self._entries(own)}
            )
            when = self.teller.times(_rows(own))
            within = "".join(f" {each.text}" for each in self.terms.timings if days != Span())
            said.append(
                f"{HEDGES[degree]}{self.teller.claim(own[0].row)} for {_length(total)}{within}, {when}"
            )
        if answers:
            return answers, f"{some(said, '; ', len(said) + len(pairs[self.most :]) * bool(self.most))}."
        return [], f"{_SILENT} for how long{self._hint(_rows(self.found))}" if self.found else self._silence()

    def _truth(self) -> tuple[list[Fields], str]:
        answer, self.degree, reasons = decide(self.graph, self.question, self.found)
        matches = self.found or list(map(Match, dict.fromkeys(self._context() + reasons[:SPOKEN])))
        if not answer:
            return [], _SILENT + self._hint(_rows(matches))
        entry = {"answer": answer, "certainty": self.degree.certainty, "terms": self._entries(matches)}
        return [entry], f"{HEDGES[self.degree]}{answer}: {self.teller.sentences(_rows(matches))}."

    def _context(self) -> list[TermRow]:
        """The terms that bear on a claim which the graph does not hold."""
        terms = self.terms
        own = self.matcher.matches(terms.bare()) if terms.values else []
        if terms.values and not own:
            own = self.matcher.matches(Terms(tuple(self.graph.attributes.values()), values=terms.values))
        if terms.values and terms.entities and (terms.timings or terms.choice):
            own += self.matcher.matches(replace(terms, values=()))[:SPOKEN]
        return _rows(own) + [row for each in self.matcher.compared(terms) for row in each]

    def _silence(self) -> str:
        terms = self.terms
        if unknown := cautions.unknown_cause(self.matcher, terms):
            return f"{_SILENT} why a term ended{self._hint(unknown)}"
        if unknown := cautions.undivided(self.matcher, terms):
            return _UNDIVIDED + self._hint(unknown)
        sought = described(terms) if terms.values else with_article(described(terms))
        return f"{_SILENT}: it has no term of {sought}" + self._hint(cautions.nearest(self.matcher, terms))

    def _hint(self, terms: list[TermRow]) -> str:
        return f". It says only that {self.teller.sentences(terms)}." if terms else "."


_COUNTINGS = {
    True: "gives a new number to someone who returns to the office",
    False: "counts each person once",
}


def _rows(matches: Sequence[Match]) -> list[TermRow]:
    return [match.row for match in matches]


def _office(row: TermRow) -> tuple[str, int]:
    return row.attribute, row.entity


def _overall(matches: Sequence[Match]) -> Degree:
    return _together(set(map(_OVERALL, matches)))


def _together(degrees: set[Degree]) -> Degree:
    """Sure if all are, and probable if at least one is."""
    return (
        Degree.SURE
        if degrees == {Degree.SURE}
        else min(max(degrees, default=Degree.POSSIBLE), Degree.PROBABLE)
    )


def _length(total: totals.Total) -> str:
    if not total.least and total.likely:
        return f"an estimated {phrasing.length(total.likely, False)}"
    text = phrasing.length(total.least, total.least < total.most)
    if total.likely - total.least > 0.5:
        text += f" (an estimated {phrasing.length(total.likely, False)})"
    return text
