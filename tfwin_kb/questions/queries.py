"""Whole SPARQL queries: one that lists terms, and those that count, measure and decide."""

import re
from dataclasses import replace

from tfwin_kb.mapping import INVARIANTS_BY_SIDE, Attribute
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.matching import Writer
from tfwin_kb.questions.meaning import (
    ATTRIBUTE,
    END,
    ENTITY,
    HELD,
    START,
    TERM,
    VALUE,
    Measure,
    Question,
    Terms,
    opposite,
)
from tfwin_kb.questions.variables import CERTAIN, DAYS_IN_YEAR, POSSIBLE, Group, Term, before, block, subquery
from tfwin_kb.rdf.vocabulary import prefixes

_LABELS = ["OPTIONAL { ?entity rdfs:label ?entityLabel }", "OPTIONAL { ?value rdfs:label ?valueLabel }"]
_NOTE = '# Dates are ISO text at their own precision (9, 10 or 11), so "2006" agrees with "2006-11-30".'


def listing(graph: Graph, terms: Terms) -> str:
    """The terms, in order of time. `?anchor1` is the term that the first relation counts from."""
    term = Writer(graph).match(terms)
    term.group.conditions += _LABELS
    columns = term.fill("{value} ?valueLabel {entity} ?entityLabel {start} {end} {term}")
    order = f"\nORDER BY {term['since']} (!BOUND(?end)) ?end ?valueLabel ?entityLabel ?term"
    for number, anchor in enumerate(term.anchors, 1):
        columns += f" ({anchor[TERM]} AS ?anchor{number})"
        order += f" {anchor[TERM]}"
    return _query(graph, block(f"SELECT DISTINCT {columns} WHERE", term.group.lines(), order))


def undated(graph: Graph, terms: Terms, lacking_either: bool) -> str:
    """The terms with no date at all or, for lengths, those that lack a start or an end."""
    term = Writer(graph).match(terms)
    term.group.conditions += _LABELS
    paths = ["pq:P580", "pq:P582"] if lacking_either else ["pq:P580|pq:P582|pq:P8554|pq:P8555"]
    term.group.require(" || ".join(f"NOT EXISTS {{ ?term {path} [] }}" for path in paths))
    return _query(
        graph, block("SELECT ?term ?valueLabel WHERE", term.group.lines(), "\nORDER BY ?valueLabel")
    )


def sample(graph: Graph, attribute: Attribute) -> str:
    """Some of an attribute's terms, found without reading them all."""
    some = f"SELECT ?term WHERE {{ ?term tfwin:attribute <{graph.attribute_iri(attribute)}> }} LIMIT 20"
    nodes = " ".join(f"<{row[TERM]}>" for row in graph.select(some))
    term = Writer(graph).match(Terms((attribute,)), Group([f"VALUES ?term {{ {nodes} }}"]))
    term.group.conditions += _LABELS
    return block(term.fill("SELECT ?valueLabel ?entityLabel {start} {end} WHERE"), term.group.lines())


def counting(graph: Graph, terms: Terms, counted: str) -> str:
    writer = Writer(graph)
    term = writer.match(terms)
    if counted == TERM:
        writer.without_repeats(terms, term)
    total = f"COUNT(DISTINCT {term[counted]})"
    return _query(
        graph, block(f"SELECT ({total} AS ?count) WHERE", term.group.lines(), f"\nHAVING({total} > 0)")
    )


def measuring(graph: Graph, terms: Terms) -> str:
    """Each pair's years, as far as they are known."""
    writer = Writer(graph)
    term = writer.match(terms)
    writer.without_repeats(terms, term)
    term.group.conditions += _LABELS
    term.group.require(
        term.fill("(BOUND({start}) || BOUND({startLatest})) && (BOUND({end}) || BOUND({endEarliest}))")
    )
    keys = f"?value ?valueLabel ?entity ?entityLabel {term[ATTRIBUTE]}"
    distinct = subquery(f"DISTINCT {keys} ?term {term['days']}", term.group.lines())
    head = (
        f"# A length counts 31 days to each month, and {DAYS_IN_YEAR} to the year.\nSELECT {keys}\n"
        f"  (ROUND(100 * SUM(?days) / {DAYS_IN_YEAR}) / 100 AS ?years)\nWHERE"
    )
    return _query(
        graph, block(head, [distinct], f"\nGROUP BY {keys}\nORDER BY ?valueLabel ?entityLabel ?attribute")
    )


def deciding(graph: Graph, question: Question) -> str:
    """Gives "yes" or "no", and no row where the graph does not say."""
    decision = _Decision(graph, question.terms)
    yes = "false" if question.is_about_today else decision.holds()
    reasons = [decision.by_dates(), decision.by_invariant(ENTITY), decision.by_invariant(VALUE)]
    no = "\n  || ".join(filter(None, reasons)) or "false"
    lines = [
        *decision.counts,
        f'BIND(IF({yes}, "yes", IF({no}, "no", "")) AS ?answer)',
        'FILTER(?answer != "")',
    ]
    return _query(graph, block("SELECT ?answer WHERE", lines))


class _Decision:
    """Counts of terms, and the tests on them that prove a claim or rule it out."""

    def __init__(self, graph: Graph, terms: Terms) -> None:
        self.writer, self.terms = Writer(graph), terms
        self.counts: list[str] = []

    def holds(self) -> str:
        term = self.writer.match(self.terms)
        for relation, anchor in zip(self.terms.relations, term.anchors, strict=True):
            if relation.kind in ("next", "previous"):  # across a gap, someone may be missing
                earlier, later = (anchor, term) if relation.kind == "next" else (term, anchor)
                years = [f"xsd:integer(SUBSTR({date}, 1, 4))" for date in (later["since"], earlier["until"])]
                term.group.require(f"{years[0]} - {years[1]} <= 1")
        return f"{self._count('matching', 'Terms that bear the claim out.', term)} > 0"

    def by_dates(self) -> str:
        """The graph has terms of this holder, and none of them can be the one in question."""
        terms, choice = self.terms, self.terms.choice
        # Successive mandates may be one term, so a count of terms proves nothing.
        is_count = isinstance(choice, Measure) and choice.quantity != "years"
        if not terms.values or terms == terms.bare() or is_count or terms.has_ended:
            return ""
        needed = []
        if (choice and terms.has_ended is None) or any(each.kind != "during" for each in terms.relations):
            needs_end = isinstance(choice, Measure) or any(
                END in (r.edge, r.anchor_edge) for r in terms.relations
            )
            needed = [START, END][: 1 + needs_end]
        tests = []
        for each in (terms.bare(), *terms.anchors()):
            term = self.writer.match(each)
            is_dated = " && ".join(f"COUNT({term[date]}) = COUNT(*)" for date in needed)
            amount = f"IF({is_dated}, COUNT(*), 0)" if needed else "COUNT(*)"
            tests.append(f"{self._count('known', 'The terms to judge by.', term, amount)} > 0")
        options = [terms]
        if whole := next((period for period in terms.periods if period.preposition == "throughout"), None):
            # Two terms may cover a stretch together, so it is ruled out only if one of its ends is.
            options = [
                replace(terms, periods=(whole._replace(first=day, last=day),)) for day in whole.limits()
            ]
        return " && ".join([*tests, f"({' || '.join(map(self._impossible, options))})"])

    def _impossible(self, terms: Terms) -> str:
        comment = "Terms that may bear it out, given their unknown or uncertain dates."
        test = f"{self._count('possible', comment, self.writer.match(terms, mode=POSSIBLE))} = 0"
        if terms.choice or not any(period.edge == HELD for period in terms.periods):
            return test
        # People hold an office twice, and the graph may lack a term. So the place must be another's then.
        counts = []
        for side in (side for side, (_, at_a_time) in INVARIANTS_BY_SIDE.items() if terms.obeys(at_a_time)):
            own = self.writer.match(terms.bare())
            self.writer.beside(Terms(terms.attributes, periods=terms.periods), own, (side,))
            counts.append(self._count("then", f"The {side}'s terms at that time.", own))
        return f"{test} && {' + '.join(counts) or 0} > 0"

    def by_invariant(self, side: str) -> str:
        """Another term takes the one place that this side has."""
        terms, (ever, at_a_time), other = self.terms, INVARIANTS_BY_SIDE[side], opposite(side)
        period = next((each for each in terms.periods if each.first and each.last), None)
        if not (
            terms.entities and terms.values and (terms.obeys(ever) or (terms.obeys(at_a_time) and period))
        ):
            return ""
        rival = self.writer.match(terms.bare().naming(other, ()))
        claimed = f"<{terms.named(other)[0].iri}>"
        if terms.obeys(ever):
            amount = f"IF(SUM(IF({rival[other]} = {claimed}, 1, 0)) = 0, COUNT(*), 0)"
            return f"{self._count('rivals', f'Terms that rule it out: {ever}.', rival, amount)} > 0"
        assert period
        (since, until), (first, last) = rival.span(HELD, CERTAIN), period.limits()
        rival.group.require(
            f"{rival[other]} != {claimed}", before(since, f'"{first}"'), before(f'"{last}"', until)
        )
        return f"{self._count('rivals', f'Terms that rule it out: {at_a_time}.', rival)} > 0"

    def _count(self, name: str, comment: str, term: Term, amount: str = "COUNT(*)") -> str:
        self.counts += [f"# {comment}", subquery(f"({amount} AS {term[name]})", term.group.lines())]
        return term[name]


def _query(graph: Graph, body: str) -> str:
    used = set(re.findall(r"(?<![\w<])([a-z]+):\w", body))
    declared = [f"PREFIX {name}: <{iri}>" for name, iri in prefixes(graph.base).items() if name in used]
    return "\n".join([*declared, *([_NOTE] if "Precision" in body else []), body])
