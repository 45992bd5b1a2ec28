"""Running a user's SPARQL on the embedded store, without the network."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, pairwise
from typing import Any

from pyoxigraph import NamedNode, QueryBoolean, QuerySolutions, QueryTriples, Store

from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.errors import QueryError
from tfwin_kb.rdf import query_dates, query_dialect
from tfwin_kb.rdf.query_text import Token, closings, text_of, tokenise
from tfwin_kb.rdf.vocabulary import PREFIXES, QUALIFIERS

Solutions = QuerySolutions | QueryBoolean | QueryTriples

_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "COPY", "MOVE", "ADD")
_CODE_POINT = re.compile(r"\\u00([4-7][0-9a-f])|\\U000000([4-7][0-9a-f])", re.IGNORECASE)
_NO_SERVICE = (
    "SERVICE is refused: queries read this graph only. To find an item by its name, write "
    '?item rdfs:label|skos:altLabel ?name FILTER(CONTAINS(LCASE(?name), "chile"))'
)
# Oxigraph reports where its longest attempt failed, which may be a keyword's length past the fault.
_PADDING = " " * 30
# Wikidata states an office in several ways, and this graph in one.
_OTHER_WAYS = re.compile(r"/P(?:6|35|1308|1313|1906)$")
_SAMPLED, _LISTED = 200, 8


def run(
    store: Store, query: str, prefixes: Mapping[str, str], default_graph: list[Any] | None = None
) -> Solutions:
    """Start a query, which may be written for Wikidata's service. Updates and other services are refused."""
    declared = query_dialect.OTHER_PREFIXES | dict(prefixes)
    tokens = query_dialect.standard(tokenise(query, declared))
    text, functions = text_of(tokens), query_dialect.functions(store)
    try:
        _refuse_service(text, declared)
        return store.query(text, prefixes=declared, default_graph=default_graph, custom_functions=functions)
    except SyntaxError as error:
        raise QueryError(_cause(tokens, declared, error)) from None
    except RuntimeError as error:
        raise QueryError(f"the query failed: {error}") from None


def notes(store: Store, query: str, prefixes: Mapping[str, str]) -> list[str]:
    """Why a valid query may give fewer rows than its writer expects."""
    tokens = query_dialect.standard(tokenise(query, query_dialect.OTHER_PREFIXES | dict(prefixes)))
    return [*_lacking(store, tokens), *_on_dates(store, tokens), *_on_languages(tokens)]


def _refuse_service(query: str, prefixes: dict[str, str]) -> None:
    # Only Oxigraph's own parser knows whether it would read the word as the keyword. If the query still
    # parses with the word misspelt, it is part of a name, a string or a comment.
    spelled_out = _CODE_POINT.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), query)
    misspelt, count = re.subn("(?i)(?<=servic)e", "_", spelled_out)
    if count:
        try:
            _parse(misspelt, prefixes)
        except SyntaxError:
            if any(token.is_a("SERVICE") for token in tokenise(spelled_out, prefixes)):
                raise QueryError(_NO_SERVICE) from None
            raise


def _parse(query: str, prefixes: dict[str, str]) -> None:
    empty = Store()
    empty.query(query, prefixes=prefixes, custom_functions=query_dialect.functions(empty))


def _cause(tokens: list[Token], prefixes: dict[str, str], error: SyntaxError) -> str:
    if any(token.is_a(*_UPDATES) for token in tokens):
        return "updates are refused: the graph is read-only"
    for before, token in pairwise(tokens):
        if token.kind == "name" and not token.iri and not before.is_a("PREFIX"):
            return _unknown_prefix(token, prefixes)
    # Among the tokens that Oxigraph expected, a phrase tells of a rule that the query breaks.
    if rule := re.search(r"(?:of|,|expected) ([A-Z][a-z]+(?: [A-Za-z*]+){2,})", str(error)):
        return f"not valid SPARQL: {rule[1][0].lower()}{rule[1][1:]}{_advice_on_groups(tokens)}"
    if culprit := _culprit(tokens, prefixes):
        return f'not valid SPARQL: line {culprit.line}: "{culprit.text[:60]}" cannot stand here'
    pairs = closings(tokens)
    if unclosed := [each for n, each in enumerate(tokens) if each.is_a(*"{([") and n not in pairs]:
        return f'not valid SPARQL: line {unclosed[-1].line}: "{unclosed[-1].text}" is never closed'
    return f"not valid SPARQL: line {tokens[-1].line if tokens else 1}: the query is not complete"


def _unknown_prefix(token: Token, prefixes: dict[str, str]) -> str:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    prefix = token.text.partition(":")[0]
    close = process.extract(prefix.lower(), list(prefixes), scorer=OSA.distance, score_cutoff=1)
    advice = f"did you mean {joined([f'{name}:' for name, _, _ in close], 'or')}?" if close else "declare it"
    return f"not valid SPARQL: line {token.line}: the prefix {prefix}: is not known; {advice}"


def _advice_on_groups(tokens: list[Token]) -> str:
    is_grouped = any(token.is_a("GROUP", "COUNT") for token in tokens)
    return "; with an aggregate, each other selected variable must be in GROUP BY" * is_grouped


def _culprit(tokens: list[Token], prefixes: dict[str, str]) -> Token | None:
    """The first token that cannot be read, found by giving the parser one token to a line."""
    lines: list[tuple[Token, str]] = []
    for token in tokens:
        if lines and token.kind == "number" and lines[-1][0].is_a("+", "-"):
            lines[-1] = token, lines[-1][1] + token.text
        else:
            lines.append((token, '""' if token.kind == "string" and "\n" in token.text else token.text))
    # Where the word stands in the query at all, it is not the keyword; misspelt, it cannot become that.
    spread = re.sub("(?i)(?<=servic)e", "_", "".join(f"{text}{_PADDING}\n" for _, text in lines))
    try:
        _parse(spread, prefixes)
    except SyntaxError as error:
        place = re.match(r"error at (\d+):", str(error))
        if place and int(place[1]) <= len(lines):
            return lines[int(place[1]) - 1][0]
    except RuntimeError:
        pass
    return None


def _lacking(store: Store, tokens: list[Token]) -> Iterator[str]:
    """The properties and items that the query names, and that no triple has."""
    lacking: dict[str, str] = {}
    for token in _named(tokens):
        if token.iri not in lacking:
            lacking[token.iri] = "" if _occurs(store, token.iri) else token.text
    items = [text for iri, text in lacking.items() if text and iri.startswith(PREFIXES["wd"])]
    if others := [text for text in lacking.values() if text and text not in items]:
        note = f"No triple of this graph has {joined(abridged(others, _LISTED), 'or')}."
        if any(text and _OTHER_WAYS.search(iri) for iri, text in lacking.items()):
            note += " An office is stated as: ?person p:P39 [ ps:P39 ?office ] . ?office wdt:P1001 ?country ."
        yield note
    if items:
        yield (
            f"This graph does not have the item {joined(abridged(items, _LISTED), 'or')}. "
            "A name has Wikidata's id only once `validate` or links.csv has linked it."
        )


def _named(tokens: list[Token]) -> Iterator[Token]:
    """The IRIs that a query looks for, unlike its functions, datatypes and the triples that it constructs."""
    pairs = closings(tokens)
    template_end = max(
        (pairs.get(n + 1, 0) for n, each in enumerate(tokens) if each.is_a("CONSTRUCT")), default=0
    )
    for place, token in enumerate(tokens[:-1]):
        is_call = tokens[place + 1].is_a("(") and not tokens[place + 1].space
        is_other = tokens[place - 1].is_a("BASE", "FROM", "NAMED") or token.iri.startswith(PREFIXES["xsd"])
        if token.iri and place > template_end and not (is_call or is_other or tokens[place - 1].is_a("^^")):
            yield token


def _occurs(store: Store, iri: str) -> bool:
    try:
        node = NamedNode(iri)
    except ValueError:  # relative to the query's BASE
        return True
    patterns = (None, node, None), (node, None, None), (None, None, node)
    return any(next(store.quads_for_pattern(*pattern), None) is not None for pattern in patterns)


def _on_dates(store: Store, tokens: list[Token]) -> Iterator[str]:
    used = {token.iri for token in tokens}

    def names(column: str) -> bool:
        return not used.isdisjoint(PREFIXES[prefix] + QUALIFIERS[column] for prefix in ("pq", "pqv"))

    def is_often_unstated(edge: str, limit: str) -> bool:
        limited, stated = (NamedNode(PREFIXES["pqv"] + QUALIFIERS[each]) for each in (limit, edge))
        sample = islice(store.quads_for_pattern(None, limited, None), _SAMPLED)
        return any(next(store.quads_for_pattern(quad.subject, stated, None), None) is None for quad in sample)

    if PREFIXES["tfwin"] + "heldFrom" not in used and any(
        names(edge) and not names(limit) and is_often_unstated(edge, limit)
        for edge, limit in (("start", "start_latest"), ("end", "end_earliest"))
    ):
        yield (
            "Some terms have no stated start or end, and a missing end does not show that a term still runs. "
            "tfwin:heldFrom and tfwin:heldUntil give the time in which each surely held."
        )
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_compared = before.is_a(*query_dates.COMPARISONS) and not after.is_a("^^")
        is_text = token.kind == "string" and is_compared and re.fullmatch(r".\d{4}-\d\d-\d\d\S*", token.text)
        if (is_text and not any(each.is_a("STR") for each in tokens)) or token.iri == PREFIXES[
            "xsd"
        ] + "gYear":
            yield (
                f"Line {token.line}: a date compares only with a date. "
                f"Write {query_dates.PORTABLE}, or compare YEAR(?date) with a number."
            )
            return


def _on_languages(tokens: list[Token]) -> Iterator[str]:
    asked = {token.text.rpartition("@")[2] for token in tokens if token.kind == "string"}
    asked = {tag for tag in asked if tag[-1] not in "\"'"}
    for place, token in enumerate(tokens):
        if token.is_a("LANG"):
            asked.update(each.text[1:-1] for each in tokens[place + 5 : place + 6] if each.kind == "string")
    if asked and not {tag.lower() for tag in asked} & {"en", "*", ""}:
        yield 'Every label in this graph is in English ("en").'
