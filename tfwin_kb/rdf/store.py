"""The Oxigraph store that answers queries. On disk it is only a cache of the graph."""

import shutil
from collections.abc import Callable
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Store

from tfwin_kb.errors import InputError


def in_memory(turtle: bytes) -> Store:
    store = Store()
    store.bulk_load(turtle, RdfFormat.TURTLE)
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
            store.bulk_load(file, syntax or RdfFormat.TURTLE, base_iri=path.resolve().as_uri())  # type: ignore[arg-type]
    except SyntaxError as error:
        raise InputError(path, f"not valid {syntax or 'Turtle'}: {error.msg}", error.lineno) from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(path, str(error)) from None
    for graph in list(store.named_graphs()):
        store.bulk_extend([Quad(*quad.triple) for quad in store.quads_for_pattern(None, None, None, graph)])
        store.remove_graph(graph)
    return store


def cached(turtle: Callable[[], bytes], folder: Path) -> Store:
    """The store in `folder`, made from the Turtle if need be. The folder is one graph's alone."""
    location = folder / "store"
    try:
        if not location.is_dir():
            _make(turtle(), location)
        return Store.read_only(str(location))
    except (OSError, RuntimeError):  # a read-only or full disk, or a damaged cache, must not stop a query
        shutil.rmtree(location, ignore_errors=True)
        return in_memory(turtle())


def _make(turtle: bytes, location: Path) -> None:
    import logging

    from filelock import FileLock

    location.parent.mkdir(parents=True, exist_ok=True)
    draft = location.with_suffix(".draft")
    with FileLock(location.with_suffix(".lock")):
        if location.is_dir():
            return
        if len(turtle) > 10_000_000:
            logging.getLogger(__name__).info("Indexing the graph; later queries start at once")
        shutil.rmtree(draft, ignore_errors=True)
        store = Store(draft)
        store.bulk_load(turtle, RdfFormat.TURTLE, lenient=True)
        store.flush()
        del store  # closes it
        draft.rename(location)
