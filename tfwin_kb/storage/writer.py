"""Writing a new version of a knowledge base, atomically.

The changed files go into `.draft`. Renaming it to `.committed` is the one step at which the new version takes
effect. The files are then moved up; if that is cut short, readers find them where they are, and the next
writer finishes the move. The sheets stay out of this, so that a late move never overwrites a person's edit.
"""

import fcntl
import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from tfwin_kb.errors import KnowledgeBaseError
from tfwin_kb.files import durable
from tfwin_kb.parts import PACKS, Parts
from tfwin_kb.storage.snapshot import (
    CACHE,
    COMMITTED,
    FORMAT,
    FORMAT_VERSION,
    GRAPH,
    MANIFEST,
    SHEETS,
    UNFINISHED,
    Snapshot,
    has_manifest,
)
from tfwin_kb.version import __version__

_DRAFT, _LOCK = ".draft", ".lock"

logger = logging.getLogger(__name__)


def existing(path: Path) -> Snapshot | None:
    """What a build at `path` would replace. Any other folder is refused, unless it holds only the sheets."""
    if path.exists() and not path.is_dir():
        raise KnowledgeBaseError(f"{path} is a file, not a knowledge base; choose another folder")
    # Listed first: another writer's files appear only once its manifest can be found.
    own = (_DRAFT, _LOCK, UNFINISHED, *SHEETS)
    occupied = path.is_dir() and any(entry.name not in own for entry in path.iterdir())
    if has_manifest(path):
        return Snapshot(path)
    if occupied:
        raise KnowledgeBaseError(
            f"{path} holds other files and is not a knowledge base; choose another folder"
        )
    return None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the only writer. The system frees the lock of a process that dies."""
    lock = FileLock(path / _LOCK)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("Waiting for another process that is writing %s", path)
        lock.acquire()
    except OSError as error:
        raise unwritten(path, error) from None
    try:
        _move_up(path)
        yield
    finally:
        lock.release()


@contextmanager
def sheets_locked(path: Path) -> Iterator[None]:
    """Be alone with the sheets, for a moment. So saving a decision need not wait for the writer."""
    with ExitStack() as stack:
        if path.is_dir():
            folder = os.open(path, os.O_RDONLY)
            stack.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield


def commit(
    path: Path,
    manifest: Mapping[str, Any],
    tables: Mapping[str, pd.DataFrame],
    write_graph: Callable[[BinaryIO], None],
    parts: Parts | None = None,
) -> None:
    """Replace the manifest, the graph and what else is given; the rest stays. The caller holds the lock."""
    draft, earlier_packs = path / _DRAFT, manifest.get("packs", ())
    shutil.rmtree(draft, ignore_errors=True)
    try:
        draft.mkdir()
        packs = dict.fromkeys(earlier_packs) if parts is None else parts.packed()
        writers = {name: write for name, write in packs.items() if write}
        writers |= {
            f"{name}.parquet": partial(_write_table, pa.Table.from_pandas(table, preserve_index=False))
            for name, table in sorted(tables.items(), key=lambda each: -len(each[1]))  # the slowest first
        }
        with ThreadPoolExecutor(2) as beside:  # these mostly wait for the disk, or run outside Python
            others = beside.map(_write, (draft / name for name in writers), writers.values())
            _write(draft / GRAPH, write_graph)
            list(others)
        with (draft / GRAPH).open("rb") as file:
            graph_id = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        sizes = {entry.name: entry.stat().st_size for entry in sorted(draft.iterdir())}
        dropped = set(earlier_packs) - packs.keys()
        kept = {name: size for name, size in manifest.get("files", {}).items() if name not in dropped}
        stamp = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "written_by": __version__,
            "revision": manifest.get("revision", 0) + 1,
            "graph_id": graph_id,
            "files": kept | sizes,
            "packs": list(packs),
        }
        with durable(draft / MANIFEST) as file:
            file.write(json.dumps(stamp | dict(manifest) | stamp, indent=1).encode() + b"\n")
        _sync_folder(draft)
        draft.rename(path / COMMITTED)
    except OSError as error:
        raise unwritten(path, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    _sync_folder(path)
    _move_up(path)
    for pack in path.glob(PACKS):
        if pack.name not in packs:
            pack.unlink()
    for outdated in (path / CACHE).glob("graph-*"):
        if outdated.name != f"graph-{graph_id}":
            shutil.rmtree(outdated, ignore_errors=True)


def _write_table(table: pa.Table, file: BinaryIO) -> None:
    # Tables are read whole, and the columns' statistics would take nearly half of the time.
    pq.write_table(table, file, write_statistics=False)


def _write(path: Path, write: Callable[[BinaryIO], None]) -> None:
    with durable(path) as file:
        write(file)


def unwritten(path: Path, error: OSError) -> KnowledgeBaseError:
    return KnowledgeBaseError(f"cannot write {path}: {error.strerror or error}; it is unchanged")


def _move_up(path: Path) -> None:
    committed = path / COMMITTED
    if committed.is_dir():
        for entry in sorted(committed.iterdir(), key=lambda entry: entry.name == MANIFEST):
            entry.replace(path / entry.name)
        _sync_folder(path)
        committed.rmdir()


def _sync_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
