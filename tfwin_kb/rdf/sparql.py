"""Running a user's SPARQL on the embedded store, without the network."""

import re
from collections.abc import Mapping
from typing import Any

from pyoxigraph import QueryBoolean, QuerySolutions, QueryTriples, Store

from tfwin_kb.errors import QueryError

Solutions = QuerySolutions | QueryBoolean | QueryTriples

_LABEL_SERVICE = re.compile(r"SERVICE\s+wikibase:label\s*\{([^{}]*)\}\s*\.?", re.IGNORECASE)
# Strings, IRIs and comments, in which a brace or a keyword is only text.
_TEXT = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|<[^<>"{}\s]*>|#[^\n]*''',
    re.DOTALL,
)
_UPDATE = re.compile(
    r"\b(?<![?$:])(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\b(?!:)", re.IGNORECASE
)
_CODE_POINT = re.compile(r"\\u00([4-7][0-9a-f])|\\U000000([4-7][0-9a-f])", re.IGNORECASE)


def run(
    store: Store, query: str, prefixes: Mapping[str, str], default_graph: list[Any] | None = None
) -> Solutions:
    """Start a query. Updates and SERVICE are refused, but Wikidata's label service reads the graph."""
    query = _inline_labels(query)
    try:
        _refuse_service(query, prefixes)
        return store.query(query, prefixes=dict(prefixes), default_graph=default_graph)
    except SyntaxError as error:
        if _UPDATE.search(_syntax(query)):
            raise QueryError("updates are refused: the graph is read-only") from None
        raise QueryError(f"not valid SPARQL: {_shortened(error)}") from None
    except RuntimeError as error:
        raise QueryError(f"the query failed: {error}") from None


def _refuse_service(query: str, prefixes: Mapping[str, str]) -> None:
    # Only Oxigraph's own parser knows whether it would read the word as the keyword. If the query still
    # parses with the word misspelt, it is part of a name, a string or a comment.
    spelled_out = _CODE_POINT.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), query)
    misspelt, count = re.subn("(?i)(?<=servic)e", "_", spelled_out)
    if count:
        try:
            Store().query(misspelt, prefixes=dict(prefixes))
        except SyntaxError:
            if re.search(r"(?i)(?<![?$:])service", _syntax(spelled_out)):
                raise QueryError("SERVICE is refused: queries read this graph only") from None
            raise


def _inline_labels(query: str) -> str:
    """Replace `SERVICE wikibase:label`, which most queries written for Wikidata use, by plain patterns."""
    while service := _LABEL_SERVICE.search(syntax := _syntax(query)):
        depth, end = 1, len(query)
        for brace in re.compile("[{}]").finditer(syntax, service.end()):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                end = brace.start()
                break
        named = re.findall(r"\?(\w+)\s+rdfs:label\s+\?(\w+)", service[1])
        implied = [(item, f"{item}Label") for item in dict.fromkeys(re.findall(r"\?(\w+)Label\b", syntax))]
        # Without COALESCE, an item that is not bound would match every label.
        labels = "".join(
            f" BIND(COALESCE(?{item}, tfwin:none) AS ?{label}_{end})"
            f" OPTIONAL {{ ?{label}_{end} rdfs:label ?{label} }} "
            for item, label in named or implied
        )
        query = query[: service.start()] + query[service.end() : end] + labels + query[end:]
    return query


def _syntax(query: str) -> str:
    """The query with its text blanked out, at the same length."""
    return _TEXT.sub(lambda text: " " * len(text[0]), query)


def _shortened(error: SyntaxError) -> str:
    message = " ".join(str(error).split())
    return message if len(message) < 160 else f"{message[:160]}…"
