"""Whole SPARQL queries: one that lists terms, and those that count, measure and decide."""

import re
from dataclasses import replace

from tfwin_kb.mapping import (
    ONE_ENTITY_AT_A_TIME,
    ONE_ENTITY_EVER,
    ONE_VALUE_AT_A_TIME,
    ONE_VALUE_EVER,
    Attribute,
)
from tfwin_kb.questions.graph import Graph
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
from tfwin_kb.questions.patterns import CERTAIN, DAYS_IN_YEAR, POSSIBLE, Group, Writer, before, block
from tfwin_kb.rdf.vocabulary import prefixes

_LABELS = ["?entity rdfs:label ?entityLabel .", "?value rdfs:label ?valueLabel ."]
_NOTE = '# Dates are ISO text at their own precision (9, 10 or 11), so "2006" agrees with "2006-11-30".'
# By the side that is held fixed: the invariants that allow it one partner ever, and one at a time.
_INVARIANTS = {ENTITY: (ONE_VALUE_EVER, ONE_VALUE_AT_A_TIME), VALUE: (ONE_ENTITY_EVER, ONE_ENTITY_AT_A_TIME)}


def listing(graph: Graph, terms: Terms, with_anchors: bool = False) -> str:
    group = Group()
    term = Writer(graph).match(terms, group)
    group.triples += _LABELS
    columns = term.fill("{value} ?valueLabel {entity} ?entityLabel {start} {end} {term}")
    if with_anchors:
        columns += "".join(f" ({each[TERM]} AS ?anchor{n})" for n, each in enumerate(term.anchors))
    order = f"\nORDER BY {term['since']} (!BOUND(?end)) ?end ?valueLabel ?entityLabel ?term"
    return _query(graph, block(f"SELECT DISTINCT {columns} WHERE", group.lines(), order))


def undated(graph: Graph, terms: Terms) -> str:
    group = Group()
    Writer(graph).match(terms, group)
    group.triples += _LABELS
    group.forbid("It has no date.", Group(["?term pq:P580|pq:P582|pq:P8554 [] ."]))
    return _query(graph, block("SELECT ?term ?valueLabel WHERE", group.lines(), "\nORDER BY ?valueLabel"))


def sample(graph: Graph, attribute: Attribute) -> str:
    """Some of an attribute's terms, found without reading them all."""
    some = f"SELECT ?term WHERE {{ ?term tfwin:attribute <{graph.attribute_iri(attribute)}> }} LIMIT 20"
    group = Group(
        [f"VALUES ?term {{ {' '.join(f'<{row[TERM]}>' for row in graph.select(_query(graph, some)))} }}"]
    )
    columns = Writer(graph).match(Terms((attribute,)), group).fill("?valueLabel ?entityLabel {start} {end}")
    group.triples += _LABELS
    return _query(graph, block(f"SELECT {columns} WHERE", group.lines()))


def counting(graph: Graph, terms: Terms, counted: str) -> str:
    group, writer = Group(), Writer(graph)
    term = writer.match(terms, group)
    if counted == TERM:
        writer.without_repeats(terms, term)
    total = f"COUNT(DISTINCT {term[counted]})"
    return _query(graph, block(f"SELECT ({total} AS ?count) WHERE", group.lines(), f"\nHAVING({total} > 0)"))


def measuring(graph: Graph, terms: Terms) -> str:
    """Each pair's years. `?open` counts its terms that lack an end."""
    group, writer = Group(), Writer(graph)
    term = writer.match(terms, group)
    writer.without_repeats(terms, term)
    group.triples += _LABELS
    group.require(f"BOUND({term[START]})", f"(BOUND({term[END]}) || BOUND({term['endEarliest']}))")
    keys = f"?value ?valueLabel ?entity ?entityLabel {term[ATTRIBUTE]}"
    distinct = block(f"SELECT DISTINCT {keys} ?term ?end {term['days']} WHERE", group.lines())
    head = (
        f"# A length counts 31 days to each month, and {DAYS_IN_YEAR} to the year.\nSELECT {keys}\n"
        f"  (ROUND(100 * SUM(?days) / {DAYS_IN_YEAR}) / 100 AS ?years) (COUNT(*) - COUNT(?end) AS ?open)\nWHERE"
    )
    return _query(
        graph, block(head, [distinct], f"\nGROUP BY {keys}\nORDER BY ?valueLabel ?entityLabel ?attribute")
    )


def deciding(graph: Graph, question: Question) -> str:
    """Gives "yes" or "no", and no row where the graph does not say."""
    writer, terms = Writer(graph), question.terms
    cases = []
    if not question.is_about_today:
        group = Group()
        term = writer.match(terms, group)
        for relation, anchor in zip(terms.relations, term.anchors, strict=True):
            if relation.kind in ("next", "previous"):
                earlier, later = (anchor, term) if relation.kind == "next" else (term, anchor)
                years = [f"xsd:integer(SUBSTR({date}, 1, 4))" for date in (later["since"], earlier["until"])]
                group.require(f"{years[0]} - {years[1]} <= 1")  # across a gap, someone may be missing
        cases.append(("yes", "The graph has such a term.", _exists(group)))
    if ruled_out := _by_dates(writer, terms):
        cases.append(("no", "The dates of the terms rule it out.", ruled_out))
    cases += [("no", *each) for side in (ENTITY, VALUE) for each in _by_invariant(writer, terms, side)]
    lines = [f"# {why}\nBIND({test} AS ?case{n})" for n, (_, why, test) in enumerate(cases, 1)]
    verdict = "".join(f'IF(?case{n}, "{answer}", ' for n, (answer, _, _) in enumerate(cases, 1))
    lines += [f'BIND({verdict}""{")" * len(cases)} AS ?answer)', 'FILTER(?answer != "")']
    return _query(graph, block("SELECT ?answer WHERE", lines))


def _by_dates(writer: Writer, terms: Terms) -> str:
    """The graph has terms of this holder, and none of them can be the one in question."""
    is_count = isinstance(terms.choice, Measure) and terms.choice.quantity != "years"
    # Successive mandates may be one term, so a count of terms proves nothing.
    if not terms.values or terms == terms.bare() or is_count or terms.has_ended:
        return ""

    def exists(described: Terms, mode: str = POSSIBLE, lacking: str = "") -> str:
        group = Group()
        term = writer.match(described, group, mode=mode)
        if lacking:
            group.require(f"!BOUND({term[lacking]})")
        return _exists(group)

    known = [terms.bare(), *(relation.anchor for relation in terms.relations)]
    tests = [exists(each) for each in known]
    if terms.choice and terms.has_ended is None or any(each.kind != "during" for each in terms.relations):
        needs_end = isinstance(terms.choice, Measure) or any(
            END in (r.edge, r.anchor_edge) for r in terms.relations
        )
        tests += [
            f"NOT {exists(each, lacking=date)}" for each in known for date in (START, END)[: 1 + needs_end]
        ]
    options = [terms]
    if whole := next((period for period in terms.periods if period.preposition == "throughout"), None):
        # Two terms may cover a stretch together, so it is ruled out only if one of its ends is.
        ends = [whole._replace(first=date, last=date, preposition="in") for date in (whole.first, whole.last)]
        options = [replace(terms, periods=(end,)) for end in ends]
    tests.append("(" + " || ".join(f"NOT {exists(each)}" for each in options) + ")")
    return " && ".join(tests)


def _by_invariant(writer: Writer, terms: Terms, side: str) -> list[tuple[str, str]]:
    """Another term takes the one place that this side has."""
    if not (terms.entities and terms.values):
        return []
    ever, at_a_time = _INVARIANTS[side]
    period = next((each for each in terms.periods if each.first and each.last), None)
    if not terms.obeys(ever) and not (terms.obeys(at_a_time) and period):
        return []
    group, own = Group(), Group()
    rival = writer.match(replace(terms.bare(), **{"values" if side == ENTITY else "entities": ()}), group)
    group.require(f"{rival[opposite(side)]} != <{terms.named(opposite(side))[0].iri}>")
    if terms.obeys(ever):
        writer.match(terms.bare(), own)
        return [(f"Invariant: {ever}.", f"{_exists(group)} && NOT {_exists(own)}")]
    assert period
    since, until = rival.span(HELD, CERTAIN)
    first, last = (
        (period.last, period.first) if period.preposition == "throughout" else (period.first, period.last)
    )
    group.require(before(since, f'"{first}"'), before(f'"{last}"', until))
    return [(f"Invariant: {at_a_time}.", _exists(group))]


def _exists(group: Group) -> str:
    return block("EXISTS", group.lines())


def _query(graph: Graph, body: str) -> str:
    used = set(re.findall(r"(?<![\w<])([a-z]+):\w", body))
    declared = [f"PREFIX {name}: <{iri}>" for name, iri in prefixes(graph.base).items() if name in used]
    return "\n".join([*declared, *([_NOTE] if "Precision" in body else []), body])
