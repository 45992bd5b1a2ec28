"""The SPARQL that selects an answer's terms, here or in any store that holds the graph.

Names, dates and places in a line are written as patterns, filters and LIMIT. The same conditions are tried
on the index, and whatever they cannot express (estimates, lengths) is filled in as a list of statements.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tfwin_kb.mapping import Attribute
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.index.rows import Match, TermRow
from tfwin_kb.questions.meaning import CHANGE, END, ENTITY, HELD, START, VALUE, Measure, Terms, opposite
from tfwin_kb.rdf.vocabulary import PREFIXES, local_iri, prefixes
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span

_FEW = 8  # anchors whose dates are written out, or exceptions that are listed
_COLUMNS = "?value ?valueLabel ?entity ?entityLabel ?start ?end ?from ?until ?term"
_DETAILS = [
    "OPTIONAL { ?term pq:P580 ?start }",
    "OPTIONAL { ?term pq:P582 ?end }",
    "OPTIONAL { ?term tfwin:heldFrom ?from }",
    "OPTIONAL { ?term tfwin:heldUntil ?until }",
    "OPTIONAL { ?entity rdfs:label ?entityLabel }",
    "OPTIONAL { ?value rdfs:label ?valueLabel }",
]
_OR, _AND = "\n  || ", "\n  && "
_ORDER = ("from", "until", "term")


class _Test(NamedTuple):
    """A comparison of a variable, which is also a column of the index, with a day."""

    variable: str
    operator: str
    day: int

    def sparql(self) -> str:
        return f'?{self.variable} {self.operator} "{Date.from_day(self.day).timestamp}"^^xsd:dateTime'

    def sql(self) -> str:
        return f'"{self.variable}" {self.operator} {self.day}'


class _Condition(NamedTuple):
    comment: str
    options: list[list[_Test]]  # all the tests of any one option must hold

    def written(self, language: str, both: str, either: str) -> str:
        return either.join(both.join(getattr(test, language)() for test in each) for each in self.options)


def whole(graph: Graph, bodies: Sequence[str]) -> str:
    """One query, with its prefixes, from that of each part of a question."""
    body = bodies[0]
    if bodies[1:]:
        body = _block("SELECT * WHERE", ["\nUNION ".join(_block("", [each]).strip() for each in bodies)])
    without_iris = re.sub(r"<[^ >]*>", "", body)  # which are most of a long query
    used = set(re.findall(r"(?<![\w<])([a-z]+):\w", without_iris))
    declared = [f"PREFIX {name}: <{iri}>" for name, iri in prefixes(graph.base).items() if name in used]
    return "\n".join([*declared, body])


def selecting(graph: Graph, terms: Terms, found: Sequence[Match], counted: str = "") -> str:
    """A query whose rows are the found terms, or that counts a part of them."""
    sides = terms.sides()
    lines = [_values(side, [(each.iri, each.label) for each in terms.named(side)]) for side in sides]
    conditions = [
        _within(each.text, each.edge, [Span.between(each.first, each.last)]) for each in terms.timings
    ]
    for place, relation in enumerate(terms.relations):
        anchors = list(dict.fromkeys(match.anchors[place] for match in found))
        if not 0 < len(anchors) <= _FEW:
            continue
        for side in {ENTITY, VALUE}.intersection(relation.shared) - set(sides):
            sides[side] = {getattr(anchor, side) for anchor in anchors}
            lines.append(_values(side, map(graph.named, sorted(sides[side]))))
        conditions.append(_counted_from(graph, terms, place, anchors))
    conditions = [each for each in conditions if each.options and all(each.options)]
    lines += _patterns(graph.base, terms.attributes)
    test = " AND ".join(f"({each.written('sql', ' AND ', ' OR ')})" for each in conditions) or "1"
    # Sorting a whole graph takes time.
    order = ' ORDER BY "from", "until", statement' if _has_a_place(terms) else ""
    passing = [each for (each,) in graph.select("id", terms.attributes, sides, test + order)]
    lines, tail = _exactly(graph, terms, lines, conditions, passing, {match.row.id for match in found})
    listing = _block(f"SELECT DISTINCT {_COLUMNS} WHERE", lines, tail)
    if counted:
        return _block(f"SELECT (COUNT(DISTINCT ?{counted}) AS ?count) WHERE", [listing])
    return listing


def _is_chosen(terms: Terms) -> bool:
    return bool(terms.choice) or any(each.kind in ("next", "previous") for each in terms.relations)


def _has_a_place(terms: Terms) -> bool:
    """Whether LIMIT and OFFSET may tell the terms. They never tell totals."""
    return _is_chosen(terms) and not isinstance(terms.choice, Measure)


def _node(base: str, attribute: Attribute) -> str:
    is_plain = re.fullmatch(r"\w+", attribute.name, re.ASCII)
    return f"attribute:{attribute.name}" if is_plain else f"<{local_iri(base, 'attribute', attribute.name)}>"


def _exactly(
    graph: Graph,
    terms: Terms,
    lines: list[str],
    conditions: list[_Condition],
    passing: list[int],
    wanted: set[int],
) -> tuple[list[str], str]:
    """The query's lines and its tail, such that it gives the wanted terms and not just those that pass."""
    tail = "\nORDER BY " + " ".join(f"?{each}" for each in _ORDER)
    missing, surplus = sorted(wanted.difference(passing)), [each for each in passing if each not in wanted]
    filters = [
        f"# {_plain(each.comment)}\nFILTER({each.written('sparql', ' && ', _OR)})" for each in conditions
    ]
    if not (missing or surplus):
        return lines + filters, tail
    places = [place for place, each in enumerate(passing) if each in wanted]
    is_mirrored = any(each.symmetric for each in terms.attributes) and not terms.sides()
    is_run = places and not missing and places[-1] - places[0] == len(places) - 1
    if _has_a_place(terms) and is_run and not is_mirrored:
        behind, ahead = places[0], len(passing) - 1 - places[-1]
        if ahead < behind:
            tail = "\nORDER BY " + " ".join(f"DESC(?{each})" for each in _ORDER)
        skipped = min(behind, ahead)
        return lines + filters, f"{tail}\nLIMIT {len(places)}" + f" OFFSET {skipped}" * bool(skipped)
    if not (_is_chosen(terms) or is_mirrored) and len(surplus) <= _FEW and (conditions or not missing):
        if missing:
            tests = _AND.join(f"({each.written('sparql', ' && ', _OR)})" for each in conditions)
            comment = _plain("; ".join(each.comment for each in conditions))
            filters = [
                f"# {comment}. The listed terms fit by their estimates, or have no end.",
                f"FILTER({tests}{_OR}?term IN ({_nodes(graph.statements(missing), ', ')}))",
            ]
        if surplus:
            filters += [
                "# These do not count.",
                f"FILTER(?term NOT IN ({_nodes(graph.statements(surplus), ', ')}))",
            ]
        return lines + filters, tail
    why = "totals" if isinstance(terms.choice, Measure) else "dates, limits and estimates"
    listed = _listed(graph.statements(wanted))
    return [f"# The terms that were chosen by their {why}.", listed, *lines], tail


def _within(comment: str, edge: str, spans: Iterable[Span]) -> _Condition:
    options = []
    for span in spans:
        for each in (START, END) if edge == CHANGE else (edge,):
            since, until = ("from", "until") if each == HELD else (each, each)
            tests = [_Test(since, "<=", span.last)] if span.has_end else []
            if span.has_start:
                tests.append(_Test(until, ">=", span.first))
            options.append(tests)
    return _Condition(comment, options)


def _counted_from(graph: Graph, terms: Terms, place: int, anchors: list[TermRow]) -> _Condition:
    relation = terms.relations[place]
    names = ", ".join(dict.fromkeys(graph.label(anchor.value) for anchor in anchors))
    times = [anchor.dating(relation.anchor_edge, graph.today.last) for anchor in anchors]
    times = [time.whole_years() if relation.by_year else time for time in times]
    spans = [(time.likely or time.known).widest for time in times]
    if relation.kind == "during":
        return _within(f"at the time of {names}", relation.edge, spans)
    variable = "from" if relation.edge == HELD else relation.edge
    ids = ", ".join(str(anchor.id) for anchor in anchors)
    column = "from" if relation.anchor_edge == HELD else relation.anchor_edge
    days = graph.select(
        f'"{column}"', relation.anchor.attributes, {}, f'id IN ({ids}) AND "{column}" NOT NULL'
    )
    word, operator = ("before", "<") if relation.kind in ("before", "previous") else ("after", ">")
    return _Condition(f"{word} {names}", [[_Test(variable, operator, day)] for (day,) in days])


def _patterns(base: str, attributes: Sequence[Attribute]) -> list[str]:
    nodes = ", ".join(_node(base, each) for each in attributes)
    shapes = list(dict.fromkeys(shape for each in attributes for shape in _shapes(each)))
    return [
        "\nUNION ".join(f"{{ {each} }}" for each in shapes) if shapes[1:] else shapes[0],
        # With the attribute in the triple itself, an engine may start there, and read every term.
        f"?term tfwin:attribute ?attribute FILTER(?attribute IN ({nodes}))",
        *_DETAILS,
    ]


def _shapes(attribute: Attribute) -> list[str]:
    claim, first = attribute.wikidata.property, attribute.wikidata.subject
    if attribute.is_office:
        return ["?office wdt:P1001 ?entity . ?term ps:P39 ?office . ?value p:P39 ?term ."]
    sides = (first, opposite(first)) if attribute.symmetric else (first,)
    return [f"?{side} p:{claim} ?term . ?term ps:{claim} ?{opposite(side)} ." for side in sides]


def _values(side: str, items: Iterable[tuple[str, str]]) -> str:
    iris, labels = zip(*items, strict=True)
    return f"VALUES ?{side} {{ {_nodes(iris)} }}  # {_plain(', '.join(labels))}"


def _listed(statements: Iterable[str]) -> str:
    return f"VALUES ?term {{ {_nodes(statements)} }}"


def _nodes(iris: Iterable[str], separator: str = " ") -> str:
    text = separator.join(f"<{iri}>" for iri in iris)
    return re.sub(rf"<{re.escape(PREFIXES['wd'])}(Q\d+)>", r"wd:\1", text)


def _plain(comment: str) -> str:
    """Only letters reach a comment: SPARQL reads escapes before it reads comments."""
    return re.sub(r"[^\w .,;'-]+", " ", comment)


def _block(head: str, lines: Iterable[str], tail: str = "") -> str:
    body = "\n".join(f"  {line}" for each in lines for line in each.split("\n"))
    return f"{head} {{\n{body}\n}}{tail}"
