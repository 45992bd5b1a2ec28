"""What workers do. Nothing here imports pandas or the web framework, so that a worker starts quickly."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from itertools import islice
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode, QueryBoolean, QueryTriples

from tfwin_kb.errors import QueryError
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.rdf import results
from tfwin_kb.rdf.sparql import Solutions, notes, run
from tfwin_kb.web.formats import GRAPH_FORMATS, SOLUTION_FORMATS, Preference
from tfwin_kb.web.limits import MEGABYTE, RequestError

_SHOWN_ROWS, _SHOWN_CHARACTERS = 500, 2000


@dataclass(frozen=True)
class Preview:
    """The first rows of a result, each cell as its text and whether that is an IRI."""

    variables: list[str]
    rows: list[list[tuple[str, bool]]]
    notes: list[str]  # why there may be fewer rows than its writer expects
    has_more: bool = False
    is_graph: bool = False


def example_questions(kb: KnowledgeBase) -> list[str]:
    from tfwin_kb.questions import examples

    return examples(kb.snapshot())


def answer(kb: KnowledgeBase, question: str) -> dict[str, Any]:
    return kb.ask(question).to_dict()


def serialised(
    kb: KnowledgeBase, query: str, default_graphs: list[str], preference: Preference, limit: int
) -> tuple[str, bytes]:
    """A query's whole result, with its media type. Whole, so that a failure never follows status 200."""
    body = _BoundedBuffer(limit)
    with _running(kb, query, default_graphs) as solutions:
        media_type = preference.choose(
            GRAPH_FORMATS if isinstance(solutions, QueryTriples) else SOLUTION_FORMATS
        )
        results.write(solutions, media_type, body)
    return media_type, body.getvalue()


def preview(kb: KnowledgeBase, query: str) -> Preview:
    with _running(kb, query, []) as solutions:
        remarks = notes(kb.store, query, kb.prefixes)
        if isinstance(solutions, QueryBoolean):
            return Preview(["answer"], [[(str(bool(solutions)).lower(), False)]], remarks)
        rows = [
            [(results.text(node)[:_SHOWN_CHARACTERS], isinstance(node, NamedNode)) for node in row]
            for row in islice(solutions, _SHOWN_ROWS + 1)
        ]
        shown, has_more = rows[:_SHOWN_ROWS], len(rows) > _SHOWN_ROWS
        if isinstance(solutions, QueryTriples):
            return Preview(["subject", "predicate", "object"], shown, remarks, has_more, is_graph=True)
        return Preview([variable.value for variable in solutions.variables], shown, remarks, has_more)


@contextmanager
def _running(kb: KnowledgeBase, query: str, default_graphs: list[str]) -> Iterator[Solutions]:
    own = kb.snapshot().settings.graph
    try:
        graphs = [DefaultGraph() if iri == own else NamedNode(iri) for iri in dict.fromkeys(default_graphs)]
    except ValueError as error:
        raise QueryError(f"default-graph-uri is not an IRI: {error}") from None
    try:
        yield run(kb.store, query, kb.prefixes, graphs or None)
    except (RuntimeError, OSError) as error:  # rows are computed as they are read
        raise QueryError(f"the query failed: {error}") from None


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self.limit = limit

    def write(self, content: Any) -> int:
        if self.tell() + len(content) > self.limit:
            raise RequestError(
                HTTPStatus.SERVICE_UNAVAILABLE,
                f"the query was stopped: its result is larger than {self.limit // MEGABYTE:,} MB",
            )
        return super().write(content)
