"""Tell each input's kind by its content, and read it."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from tfwin_kb import progress, tables
from tfwin_kb.inputs import documents, facts, observations, sources
from tfwin_kb.inputs.formats import open_sheet
from tfwin_kb.inputs.options import ReadOptions
from tfwin_kb.inputs.sheet import Sheet, listed, match
from tfwin_kb.inputs.typed import FrameSheet

log = logging.getLogger(__name__)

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


def gather(inputs: Sequence[Input], options: ReadOptions = _DEFAULTS) -> Inputs:
    """Read observations and facts now, and documents when they are asked for."""
    observed, terms, texts, digests = [], [], [], []
    for name, item in progress.track(_expanded(inputs), "Reading"):
        for sheet, file_names in _sheets(item, options):
            kind = _kind(sheet.header, options)
            if kind == "observations":
                observed.append(observations.read(sheet, file_names, options.signal))
            elif kind == "facts":
                terms.append(facts.read(sheet, options))
            elif kind == "documents":
                texts.append(sheet)
            else:
                raise sheet.error(
                    f"its columns are {listed(sheet.header)}. Documents need a column named text (or pass "
                    f"--column text=NAME); observations need pattern, entity and value; facts need {_FACT_COLUMNS}"
                )
        digests.append({"name": name, "sha256": _digest(item)})
    return Inputs(
        _stacked(observed),
        tables.concat(terms, tables.TERMS),
        documents.Documents(texts, options) if texts else None,
        digests,
    )


def read_facts(path_or_frame: Input, options: ReadOptions = _DEFAULTS) -> pd.DataFrame:
    """A fact file or a truth table as tables.TERMS."""
    terms = []
    for _, item in _expanded([path_or_frame]):
        for sheet, _ in _sheets(item, options):
            if not facts.is_header(sheet.header) or observations.is_header(sheet.header):
                raise sheet.error(f"its columns are {listed(sheet.header)}; facts need {_FACT_COLUMNS}")
            terms.append(facts.read(sheet, options))
    return tables.concat(terms, tables.TERMS)


def _expanded(inputs: Sequence[Input]) -> list[tuple[str, Path | pd.DataFrame]]:
    """Frames and files, each once, under names that do not give away where they lie."""
    expanded: list[tuple[str, Path | pd.DataFrame]] = []
    seen = set()
    for item in inputs:
        if isinstance(item, pd.DataFrame):
            expanded.append(("DataFrame", item))
            continue
        path = Path(item).expanduser()
        for file in sources.files(path):
            if file.resolve() in seen:
                log.info("%s: given twice, and read once", file)
            else:
                seen.add(file.resolve())
                expanded.append((file.relative_to(path.parent).as_posix(), file))
    return expanded


def _sheets(item: Path | pd.DataFrame, options: ReadOptions) -> Iterator[tuple[Sheet, list[str]]]:
    if isinstance(item, pd.DataFrame):
        yield FrameSheet(item), []
    else:
        for source in sources.sources(item):
            yield open_sheet(source, partial(_score, options=options), _implied_header), source.file_names


def _kind(header: Sequence[str], options: ReadOptions) -> str | None:
    is_documents = documents.is_header(header, options)
    if is_documents and "text" in options.columns:
        return "documents"
    if observations.is_header(header):
        return "observations"
    # Articles may have a country and a name, and terms may have a sentence.
    if facts.is_header(header) and (not is_documents or {"start", "end"} & match(header, facts.ROLES).keys()):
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


def _digest(item: Path | pd.DataFrame) -> str:
    if isinstance(item, Path):
        with item.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    digest = hashlib.sha256(repr(list(item.columns)).encode())
    for _, column in item.items():
        plain = column.astype("str") if column.dtype == object else column
        digest.update(pd.util.hash_pandas_object(plain, index=False).to_numpy().tobytes())
    return digest.hexdigest()
