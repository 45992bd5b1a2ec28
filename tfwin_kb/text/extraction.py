"""Reading a whole corpus into parts, one for each batch."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from tfwin_kb import keys, parts, progress, tables
from tfwin_kb.english.grammar import counted
from tfwin_kb.files import replacing
from tfwin_kb.inputs.documents import Documents, Piece
from tfwin_kb.mapping import Attribute
from tfwin_kb.text.batches import Batch, batches
from tfwin_kb.text.columns import EXTRA_COLUMNS
from tfwin_kb.text.own_names import entries_of
from tfwin_kb.text.reader import Request, read_batch, reader_for
from tfwin_kb.version import __version__
from tfwin_kb.workers import Workers

_SCHEMA = {**tables.OBSERVATIONS, **keys.KEYS, **EXTRA_COLUMNS}
_TURNS = 4  # a file is left to one worker if each worker has about so many such files to read

logger = logging.getLogger(__name__)


def extract(
    documents: Iterable[pa.Table],
    attributes: Sequence[Attribute],
    *,
    jobs: int | None = None,
    tagger: str = "rules",
    gazetteer: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """What the documents say of the attributes, or with none of every office. Names are not yet resolved."""
    found = read_parts(documents, attributes, Workers(jobs), None, tagger, gazetteer)
    return found.rows(_SCHEMA).assign(count=1)


def read_parts(
    documents: Iterable[pa.Table],
    attributes: Sequence[Attribute],
    workers: Workers,
    folder: Path | None,
    tagger: str,
    gazetteer: pd.DataFrame | None,
) -> parts.Parts:
    """The same, as parts in a folder or else in memory. A part that the folder has is not read again."""
    request = Request.of(attributes, entries_of(gazetteer), tagger)
    finder = reader_for(request).finder  # built here, so that forked workers inherit it
    for attribute in attributes:
        finder.check(attribute)
    how = [__version__, list(map(asdict, attributes)), request.entries, tagger]
    finished = frozenset(each.name for each in folder.iterdir()) if folder else frozenset()
    job = _Job(request, json.dumps(how, default=sorted).encode(), finished, folder)
    if folder and not workers.see([folder]):
        job = replace(job, folder=None)
    pieces = documents.pieces() if isinstance(documents, Documents) else []
    shares = _shares(pieces, workers) if pieces else batches((table, 0) for table in documents)

    found: list[parts.Part] = []
    count = resumed = 0
    with progress.bar("Reading", sum(each.size for each in pieces)) as advance:
        for done in (each for share in workers.map(job.read, shares) for each in share):
            if folder and done.content is not None:
                _save(folder / done.name, done.content)
            found.append(folder / done.name if folder else done.content or b"")
            count, resumed = count + done.documents, resumed + done.documents * (done.name in finished)
            advance(done.size)
    logger.info(
        "Read %s%s", counted(count, "document"), f", {resumed:,} of them in an earlier run" * bool(resumed)
    )
    return parts.Parts(loose=[each for each in found if _has_rows(each)], threads=workers.count)


class _Done(NamedTuple):
    name: str
    documents: int
    size: int
    content: bytes | None  # None if it is in the folder


@dataclass(frozen=True)
class _Job:
    request: Request
    stamp: bytes  # all that a part depends on, beside its documents
    finished: frozenset[str]
    folder: Path | None  # None if the workers cannot write there

    def read(self, share: Piece | Batch) -> list[_Done]:
        return list(map(self._read, batches(share.read()) if isinstance(share, Piece) else [share]))

    def _read(self, batch: Batch) -> _Done:
        name = f"{batch.digest(self.stamp)}.parquet"
        content = None if name in self.finished else _part(read_batch(self.request, batch.documents))
        if self.folder and content is not None:
            _save(self.folder / name, content)
        return _Done(name, len(batch.documents), batch.size, None if self.folder else content)


def _shares(pieces: Sequence[Piece], workers: Workers) -> Iterator[Piece | Batch]:
    """Workers open their own files. One that would keep the others waiting is opened here, and dealt out."""
    largest = sum(each.size for each in pieces) / (_TURNS * workers.count)
    are_seen = workers.count > 1 and workers.see([path for each in pieces for path in each.paths])
    for piece in pieces:
        if are_seen and piece.paths and piece.size <= largest:
            yield piece
        else:
            yield from batches(piece.read())


def _part(found: Sequence[pa.Table]) -> bytes:
    """Empty if nothing was found."""
    if not sum(map(len, found)):
        return b""
    rows = pa.concat_tables(found).unify_dictionaries().combine_chunks()
    for name, column in keys.of_texts({name: rows[name].chunk(0) for name in rows.column_names}).items():
        rows = rows.append_column(name, pa.array(column))
    return parts.written(rows)


def _save(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def _has_rows(part: parts.Part) -> bool:
    return bool(part.stat().st_size if isinstance(part, Path) else part)
