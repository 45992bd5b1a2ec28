"""The Oxigraph store that answers queries. On disk it is only a cache of the graph."""

import shutil
from collections.abc import Callable
from pathlib import Path

from pyoxigraph import RdfFormat, Store


def in_memory(turtle: bytes) -> Store:
    store = Store()
    store.bulk_load(turtle, RdfFormat.TURTLE)
    return store


def cached(turtle: Callable[[], bytes], folder: Path) -> Store:
    """The store in `folder`, which is first made from the Turtle if need be. The folder is one graph's alone."""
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
