"""The Oxigraph store that answers queries. On disk it is only a cache of the graph."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, cast

from pyoxigraph import BlankNode, NamedNode, Quad, QuerySolutions, RdfFormat, Store, Variable, parse

from tfwin_kb.errors import InputError

_LATEST, _SOURCE = "latest", "graph.ttl.z"
_MOST_CHANGED = 0.1  # the share of statements past which a bulk load beats removing triples one by one


def select(
    store: Store, query: str, prefixes: Mapping[str, str] | None = None, **bound: NamedNode
) -> list[dict[str, str]]:
    """The rows of one of our own SELECT queries, as text. Every blank node is "_:"."""
    given: dict[Variable, Any] = {Variable(name): node for name, node in bound.items()}
    solutions = store.query(query, prefixes=dict(prefixes or {}), substitutions=given)
    assert isinstance(solutions, QuerySolutions)
    names = [variable.value for variable in solutions.variables]
    return [
        {
            name: "_:" if isinstance(node, BlankNode) else node.value
            for name, node in zip(names, solution, strict=True)
            if node is not None
        }
        for solution in solutions
    ]


def matching(store: Store, subject: NamedNode | None, predicate: NamedNode | None) -> Iterator[Any]:
    """The quads that fit. Our graphs quote no triples, so every node in them has a `value`."""
    return store.quads_for_pattern(subject, predicate, None)


def in_memory(turtle: bytes) -> Store:
    """A store of our own Turtle, whose IRIs need no checking."""
    store = Store()
    store.bulk_load(turtle, RdfFormat.TURTLE, lenient=True)
    return store


def from_file(path: Path) -> Store:
    """A user's RDF file, plain or gzipped, with all its graphs as one. Its ending names the syntax."""
    import gzip
    import zlib

    zipped = path.suffix == ".gz"
    syntax = RdfFormat.from_extension((path.with_suffix("") if zipped else path).suffix[1:].lower())
    store = Store()
    try:
        with gzip.open(path) if zipped else path.open("rb") as file:
            store.bulk_load(
                cast(IO[bytes], file), syntax or RdfFormat.TURTLE, base_iri=path.resolve().as_uri()
            )
    except SyntaxError as error:
        raise InputError(path, f"not valid {syntax or 'Turtle'}: {error.msg}", error.lineno) from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(path, str(error)) from None
    for graph in list(store.named_graphs()):
        store.bulk_extend([Quad(*quad.triple) for quad in store.quads_for_pattern(None, None, None, graph)])
        store.remove_graph(graph)
    return store


def cached(turtle: Callable[[], bytes], folder: Path) -> Store:
    """The store in `folder`, made from the Turtle if need be. The folder is one graph's alone.

    The last store that was made is kept beside it, so that after a small change only that is loaded.
    """
    location = folder / "store"
    try:
        if not location.is_dir():
            _make(turtle(), location)
        return Store.read_only(str(location))
    except (OSError, RuntimeError):  # a read-only or full disk, or a damaged cache, must not stop a query
        for damaged in (location, folder.parent / _LATEST):
            shutil.rmtree(damaged, ignore_errors=True)
        return in_memory(turtle())


def _make(turtle: bytes, location: Path) -> None:
    import logging

    from filelock import FileLock

    location.parent.mkdir(parents=True, exist_ok=True)
    draft, latest = location.with_suffix(".draft"), location.parents[1] / _LATEST
    with FileLock(latest.with_suffix(".lock")):
        if location.is_dir():
            return
        shutil.rmtree(draft, ignore_errors=True)
        if not _update(latest, turtle, draft):
            if len(turtle) > 10_000_000:
                logging.getLogger(__name__).info("Indexing the graph; later queries start at once")
            shutil.rmtree(draft, ignore_errors=True)
            store = Store(draft)
            store.bulk_load(turtle, RdfFormat.TURTLE, lenient=True)
            store.flush()
            del store  # closes it
        _keep(draft, turtle, latest)
        draft.rename(location)


def _keep(location: Path, turtle: bytes, latest: Path) -> None:
    """Remember a store and its Turtle, from which the next version's store can be made."""
    import zlib

    shutil.rmtree(latest, ignore_errors=True)
    latest.mkdir()
    Store.read_only(str(location)).backup(latest / "store")  # hard links, so it takes no room
    (latest / _SOURCE).write_bytes(zlib.compress(turtle, 1))


def _update(latest: Path, turtle: bytes, draft: Path) -> bool:
    """Copy the last store and rewrite the subjects that changed. False if the graph must be loaded anew."""
    import zlib

    try:
        old, new = _statements(zlib.decompress((latest / _SOURCE).read_bytes())), _statements(turtle)
        changed = set(old) ^ set(new)
        subjects = {statement.partition(b" ")[0] for statement in changed}
        if b"@prefix" in subjects or len(changed) > _MOST_CHANGED * len(new):
            return False
        head = b"\n".join(statement for statement in new if statement.startswith(b"@prefix"))
        kept = [statement for statement in new if statement.partition(b" ")[0] in subjects]
        Store.read_only(str(latest / "store")).backup(draft)
        store = Store(draft)
        for subject in {quad.subject for quad in parse(b"\n".join([head, *changed]), RdfFormat.TURTLE)}:
            for quad in list(store.quads_for_pattern(subject, None, None)):
                store.remove(quad)
        store.load(b"\n".join([head, *kept]), RdfFormat.TURTLE)
        store.flush()
    except (OSError, RuntimeError, SyntaxError, zlib.error):
        return False
    return True


def _statements(turtle: bytes) -> list[bytes]:
    """Our own Turtle has no blank nodes, and indents every line but the first of a subject's statement."""
    return [line for line in turtle.replace(b"\n ", b" ").split(b"\n") if line]
