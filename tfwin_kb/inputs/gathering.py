"""Tell each input's kind by its content, and read it."""

import hashlib
import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from tfwin_kb import progress, tables
from tfwin_kb.inputs import documents, facts, observations, sources
from tfwin_kb.inputs.formats import open_sheet
from tfwin_kb.inputs.options import ReadOptions
from tfwin_kb.inputs.sheet import Sheet, listed, match
from tfwin_kb.inputs.typed import FrameSheet

logger = logging.getLogger(__name__)

Input = str | Path | pd.DataFrame

_DEFAULTS = ReadOptions()
_FACT_COLUMNS = (
    "entity, value, start and end in a header, or TFWIN's four columns (entity, start, end, value)"
)


@dataclass(frozen=True)
class Inputs:
    observations: pd.DataFrame  # tables.OBSERVATIONS, and further columns of Parquet files and DataFrames
    facts: pd.DataFrame  # tables.TERMS
    documents: Iterable[pa.Table] | None
    digests: list[dict[str, str]]


class _Opened(NamedTuple):
    name: str  # without the folders above the input, which a knowledge base should not give away
    sheet: Sheet
    origin: sources.Source | pd.DataFrame


def gather(inputs: Sequence[Input], options: ReadOptions = _DEFAULTS, skip: Collection[str] = ()) -> Inputs:
    """Read observations and facts now, and documents when they are asked for.

    Equal content is read once, and not at all if its digest is in `skip`.
    """
    observed, terms, texts, digests = [], [], [], []
    seen: dict[tuple[str, str | None], str] = {}
    for name, sheet, origin in progress.track(_opened(inputs, options), "Reading files"):
        kind, signal = _kind(sheet.header, options), None
        if kind is None:
            raise sheet.error(
                f"its columns are {listed(sheet.header)}. Documents need a column named "
                f"{options.columns.get('text', 'text')} (--column text=NAME names another); observations "
                f"need pattern, entity and value; facts need {_FACT_COLUMNS}"
            )
        if isinstance(origin, pd.DataFrame):
            digest, file_names = _frame_digest(origin), []
        else:
            # Unpacking a corpus twice is slow, and a repeated document counts once in any case.
            digest, file_names = origin.sha256(gunzip=kind != "documents"), origin.file_names
        if digest in skip:
            logger.info("%s: skipped, as it is already in the knowledge base", sheet.name)
            continue
        if kind == "observations":
            signal = observations.signal_of(sheet, file_names, options.signal)
        if (digest, signal) in seen:
            logger.info("%s: skipped, as it has the same content as %s", sheet.name, seen[digest, signal])
            continue
        seen[digest, signal] = sheet.name
        digests.append({"name": name, "sha256": digest})
        if kind == "observations":
            observed.append(observations.read(sheet, signal, options.date_order))
        elif kind == "facts":
            terms.append(facts.read(sheet, options))
        else:
            texts.append(sheet)
    return Inputs(
        _stacked(observed),
        tables.concat(terms, tables.TERMS),
        documents.Documents(texts, options) if texts else None,
        digests,
    )


def read_facts(path_or_frame: Input, options: ReadOptions = _DEFAULTS) -> pd.DataFrame:
    """A fact file or a truth table as tables.TERMS."""
    terms = []
    for _, sheet, _ in _opened([path_or_frame], options):
        if _kind(sheet.header, options) != "facts":
            raise sheet.error(f"its columns are {listed(sheet.header)}; facts need {_FACT_COLUMNS}")
        terms.append(facts.read(sheet, options))
    return tables.concat(terms, tables.TERMS)


def _opened(inputs: Sequence[Input], options: ReadOptions) -> Iterator[_Opened]:
    score = partial(_score, options=options)
    for item in inputs:
        if isinstance(item, pd.DataFrame):
            yield _Opened("DataFrame", FrameSheet(item), item)
            continue
        path = Path(item).expanduser()
        for source in sources.sources(path):
            name = str(replace(source, path=source.path.relative_to(path.parent)))
            yield _Opened(name, open_sheet(source, score, _implied_header), source)


def _kind(header: Sequence[str], options: ReadOptions) -> str | None:
    is_documents = documents.is_header(header, options)
    if is_documents and "text" in options.columns:
        return "documents"
    # Articles may have a country and a name, and terms may have a sentence or a pattern.
    if facts.is_header(header) and facts.has_times(header):
        return "facts"
    if observations.is_header(header):
        return "observations"
    if facts.is_header(header) and not is_documents:
        return "facts"
    return "documents" if is_documents else None


def _score(header: Sequence[str], options: ReadOptions) -> int:
    roles = {"observations": observations.ROLES, "facts": facts.ROLES, "documents": documents.roles(options)}
    kind = _kind(header, options)
    return len(match(header, roles[kind])) if kind else 0


def _implied_header(cells: Sequence[str]) -> Sequence[str] | None:
    return facts.TFWIN_HEADER if facts.is_tfwin_row(cells) else observations.implied_header(cells)


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    further = {
        name: str(kind)
        for frame in frames
        for name, kind in frame.dtypes.items()
        if name not in tables.OBSERVATIONS
    }
    return tables.concat(frames, {**tables.OBSERVATIONS, **further})  # type: ignore[dict-item]


def _frame_digest(item: pd.DataFrame) -> str:
    digest = hashlib.sha256(repr(list(item.columns)).encode())
    for _, column in item.items():
        plain = column.astype("str") if column.dtype == object else column
        digest.update(pd.util.hash_pandas_object(plain, index=False).to_numpy().tobytes())
    return digest.hexdigest()
