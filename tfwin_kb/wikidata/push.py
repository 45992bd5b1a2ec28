"""Publishing a graph through the SPARQL 1.1 Graph Store Protocol."""

import hashlib
import logging
from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse

from tfwin_kb.english.grammar import counted
from tfwin_kb.errors import ServiceError
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.storage.guard import refuse_loss
from tfwin_kb.wikidata.graph_store import StoredGraph, UnreadableError

_RECORD = "pushed.txt"

logger = logging.getLogger(__name__)


def push(turtle: bytes, url: str, graph: str, record: Path | None = None, replace: bool = False) -> None:
    """Replace one named graph, so that pushing again changes nothing.

    Unless `replace` is set, the graph must be empty, or hold just what this knowledge base put there. The
    folder `record` keeps a fingerprint of each graph that it has pushed.
    """
    with StoredGraph(url, graph) as stored:
        if not replace:
            refuse_loss(
                f"the graph <{graph}> at {stored.store_name}", _losses(stored, turtle, record), replace
            )
        stored.write(turtle)
        if record:
            _remember(stored, record)


def _losses(stored: StoredGraph, turtle: bytes, record: Path | None) -> list[str]:
    try:
        held = stored.read()
    except UnreadableError as error:
        return [f"content that cannot be read ({error})"]
    known = (record / _RECORD).read_text().split() if record and (record / _RECORD).exists() else []
    if _fingerprint(held) in known:
        return []
    try:
        subjects = {triple.subject for triple in _triples(held)}
        if not subjects or subjects == {triple.subject for triple in _triples(turtle)}:
            return []
        terms = sum(triple.predicate.value == f"{PREFIXES['tfwin']}attribute" for triple in _triples(held))
    except SyntaxError:
        return ["content that cannot be read (it is not Turtle)"]
    return [f"{counted(terms, 'term') if terms else 'data'} that this knowledge base did not put there"]


def _remember(stored: StoredGraph, record: Path) -> None:
    """The graph is read back, since a store may respell literals, and Virtuoso gives only part of it."""
    try:
        fingerprint = _fingerprint(stored.read())
        record.mkdir(parents=True, exist_ok=True)
        with (record / _RECORD).open("a") as file:
            file.write(f"{fingerprint}\n")
    except (ServiceError, OSError) as error:
        logger.warning("The graph is stored, but the next push may need --replace: %s", error)


def _fingerprint(triples: bytes) -> str:
    return hashlib.sha256(b"\n".join(sorted(triples.splitlines()))).hexdigest()


def _triples(turtle: bytes) -> Iterator[Quad]:
    return parse(turtle, RdfFormat.TURTLE, lenient=True)
