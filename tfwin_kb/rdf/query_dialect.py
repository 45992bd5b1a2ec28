"""What Wikidata's query service adds to SPARQL: the label service, hints, named subqueries and functions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote_plus

from pyoxigraph import Literal, NamedNode, Store

from tfwin_kb.errors import QueryError
from tfwin_kb.rdf import query_dates
from tfwin_kb.rdf.query_text import Token, closings
from tfwin_kb.rdf.store import matching
from tfwin_kb.rdf.vocabulary import PREFIXES

_WIKIBASE, _WIKIDATA = PREFIXES["wikibase"], PREFIXES["wd"].removesuffix("entity/")
# The service declares these too, though no graph of ours uses them.
OTHER_PREFIXES = {
    "hint": "http://www.bigdata.com/queryHints#",
    "bds": "http://www.bigdata.com/rdf/search#",
    "gas": "http://www.bigdata.com/rdf/gas#",
    "mwapi": "https://www.mediawiki.org/ontology#API/",
    "wdata": f"{_WIKIDATA}wiki/Special:EntityData/",
    "wdtn": f"{_WIKIDATA}prop/direct-normalized/",
    "psn": f"{_WIKIDATA}prop/statement/value-normalized/",
    "pqn": f"{_WIKIDATA}prop/qualifier/value-normalized/",
    "prn": f"{_WIKIDATA}prop/reference/value-normalized/",
    "dct": "http://purl.org/dc/terms/",
    "geo": "http://www.opengis.net/ont/geosparql#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
}
# What the label service gives, by the ending of the variable. The longer ending comes first.
_LABELS = {
    "AltLabel": PREFIXES["skos"] + "altLabel",
    "Label": PREFIXES["rdfs"] + "label",
    "Description": PREFIXES["schema"] + "description",
}
# It may stand wherever a pattern may, with or without a dot on either side.
_NOTHING = "FILTER(true)"
_MOST_TOKENS = 1_000_000


def standard(tokens: list[Token]) -> list[Token]:
    """The same query in standard SPARQL, with calls of `functions`."""
    for rewrite in (
        _with_subqueries_in_place,
        _without_hints,
        _with_labels,
        query_dates.with_days,
        query_dates.with_full_dates,
        _concatenating_text,
    ):
        tokens = rewrite(tokens)
    return tokens


def functions(store: Store) -> dict[NamedNode, Callable[..., Any]]:
    return {
        **query_dates.FUNCTIONS,
        **{NamedNode(iri): partial(_text_of, store, ending) for ending, iri in _LABELS.items()},
        NamedNode(f"{_WIKIBASE}isSomeValue"): lambda node: Literal("/.well-known/genid/" in _iri(node)),
        NamedNode(f"{_WIKIBASE}decodeUri"): lambda node: Literal(unquote_plus(node.value)),
    }


def _iri(node: Any) -> str:
    return node.value if isinstance(node, NamedNode) else ""


def _text_of(store: Store, ending: str, node: Any) -> Literal | None:
    """An item's label, aliases or description. Without a label it shows its id, as on Wikidata."""
    quads = matching(store, node, NamedNode(_LABELS[ending])) if _iri(node) else ()
    if texts := sorted(quad.object.value for quad in quads):
        return Literal(", ".join(texts), language="en")
    return Literal(node.value.removeprefix(PREFIXES["wd"])) if ending == "Label" else None


def _with_subqueries_in_place(tokens: list[Token]) -> list[Token]:
    """`WITH { ... } AS %name` goes wherever `INCLUDE %name` stands."""
    pairs = closings(tokens)
    named: dict[str, tuple[int, int]] = {}
    for opening, closing in pairs.items():
        following = tokens[closing + 1 : closing + 3]
        if tokens[opening - 1].is_a("WITH") and following[1:] and following[1].kind == "subquery":
            named[following[1].text] = opening, closing
    skipped = {opening - 1: closing + 3 for opening, closing in named.values()}
    result: list[Token] = []
    pending = [(0, len(tokens))]
    while pending:
        place, end = pending.pop()
        while place < end:
            if place in skipped:
                place = skipped[place]
            elif tokens[place].is_a("INCLUDE") and place + 1 < end and tokens[place + 1].text in named:
                opening, closing = named[tokens[place + 1].text]
                pending.append((place + 2, end))
                place, end = opening, closing + 1
            else:
                result.append(tokens[place])
                place += 1
            if named and len(result) > _MOST_TOKENS:
                raise QueryError("the named subqueries include themselves, or each other too often")
    return result


def _without_hints(tokens: list[Token]) -> list[Token]:
    """Hints steer Blazegraph's planner, and change no row."""
    result: list[Token] = []
    place = 0
    while place < len(tokens):
        token = tokens[place]
        if not token.iri.startswith(OTHER_PREFIXES["hint"]):
            result.append(token)
            place += 1
            continue
        result.append(token.written_as(_NOTHING))
        place += 3
        while place < len(tokens) and tokens[place].is_a(";"):
            has_more = any(each.iri for each in tokens[place + 1 : place + 2])
            place += 3 if has_more else 1
    return result


def _with_labels(tokens: list[Token]) -> list[Token]:
    """Bind what `SERVICE wikibase:label` would, at the end of the WHERE clause in which it stands."""
    pairs = closings(tokens)
    services: dict[int, int] = {}
    added: dict[int, dict[str, Token]] = defaultdict(dict)
    for start, opening, head, where in _label_services(tokens, pairs):
        closing, end = pairs[opening], pairs[where]
        services[start] = closing + 1
        wanted = dict(_named_labels(tokens[opening + 1 : closing]))
        if not wanted:
            bound = _bound(tokens[where:start] + tokens[closing:end])
            wanted = {label: call for label, call in _implied_labels(tokens[head:end]) if label not in bound}
        for label, call in wanted.items():
            # A later BIND may compute something from the label.
            uses = (
                place
                for place in range(closing, end)
                if tokens[place].is_a("BIND")
                and any(each.text == label for each in tokens[place : pairs.get(place + 1, place)])
            )
            added[next(uses, end)][label] = tokens[start].written_as(f"BIND({call} AS {label}) ")
    result: list[Token] = []
    place = 0
    while place < len(tokens):
        result += added[place].values() if place in added else ()
        result.append(tokens[place].written_as(_NOTHING) if place in services else tokens[place])
        place = services.get(place, place + 1)
    return result


def _label_services(tokens: list[Token], pairs: dict[int, int]) -> Iterator[tuple[int, int, int, int]]:
    """The places of each SERVICE and of its brace, then of its query's head and of that one's WHERE brace."""
    scopes: list[tuple[int, int]] = []
    head, skipping_to = None, 0
    for place, token in enumerate(tokens):
        while scopes and pairs[scopes[-1][1]] < place:
            scopes.pop()
        if token.is_a("SELECT", "ASK", "DESCRIBE", "CONSTRUCT"):
            head, skipping_to = place, pairs.get(place + 1, place)  # a CONSTRUCT's template
        elif head is not None and place > skipping_to and place in pairs:
            if token.is_a("{"):
                scopes.append((head, place))
                head = None
            else:
                skipping_to = pairs[place]
        elif token.iri == f"{_WIKIBASE}label" and place + 1 in pairs and scopes:
            start = place - 1 - tokens[place - 1].is_a("SILENT")
            if tokens[start].is_a("SERVICE"):
                yield start, place + 1, *scopes[-1]


def _named_labels(body: list[Token]) -> Iterator[tuple[str, str]]:
    item = ""
    for place, token in enumerate(body[:-1]):
        if token.iri in _LABELS.values() and place and body[place + 1].kind == "variable":
            item = body[place - 1].text if body[place - 1].kind == "variable" else item
            yield body[place + 1].text, f"<{token.iri}>({item})"


def _implied_labels(query: list[Token]) -> Iterator[tuple[str, str]]:
    for token in query:
        ending = next((each for each in _LABELS if token.text[2:].endswith(each)), None)
        if token.kind == "variable" and ending:
            yield token.text, f"<{_LABELS[ending]}>({token.text.removesuffix(ending)})"


def _bound(patterns: list[Token]) -> set[str]:
    """The variables that patterns give values to, unlike those that expressions only read."""
    found, depth = set(), 0
    for place, token in enumerate(patterns):
        depth += token.is_a("(") - token.is_a(")")
        if token.kind == "variable" and (not depth or patterns[place - 1].is_a("AS")):
            found.add(token.text)
    return found


def _concatenating_text(tokens: list[Token]) -> list[Token]:
    """The service's GROUP_CONCAT takes items, dates and numbers. The standard's takes only text."""
    tokens = list(tokens)
    for opening, closing in closings(tokens).items():
        if tokens[opening - 1].is_a("GROUP_CONCAT"):
            first = opening + tokens[opening + 1].is_a("DISTINCT")
            last = next((n for n in range(first, closing) if tokens[n].is_a(";")), closing)
            tokens[first] = tokens[first].written_as(f"{tokens[first].text} STR(")
            tokens[last] = tokens[last].written_as(f") {tokens[last].text}")
    return tokens
