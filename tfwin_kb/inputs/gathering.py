"""Tell each input's kind by its content, and read it."""

import hashlib
import logging
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tfwin_kb import progress, tables
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import articles, documents, facts, observations, sources
from tfwin_kb.inputs.documents import Documents
from tfwin_kb.inputs.formats import TEXT_NAME, open_sheets
from tfwin_kb.inputs.options import ReadOptions
from tfwin_kb.inputs.records import RecordSheet
from tfwin_kb.inputs.sheet import NAMED_FAULTS, Sheet, bare, key, listed, match, shown
from tfwin_kb.inputs.typed import FrameSheet
from tfwin_kb.inputs.usual_names import DOCUMENTS, FACTIVA, FACTS
from tfwin_kb.workers import Workers

logger = logging.getLogger(__name__)

Input = str | Path | pd.DataFrame

_DEFAULTS = ReadOptions()
_FACT_COLUMNS = (
    "entity, value, start and end in a header, or TFWIN's four columns (entity, start, end, value)"
)
_DATE_FOLDER = re.compile(r"[-_\d]+")
_LARGE_BYTES = 1 << 20  # for a smaller file, a thread costs more than it saves
_ARTICLES_PER_FAULT = 10  # a folder with a file for each article may have one unreadable file to so many


@dataclass(frozen=True)
class Inputs:
    """The `input` column of the observations and the facts is the `sha256` of their file's digest."""

    observations: pd.DataFrame  # tables.OBSERVATIONS, and further columns of Parquet files and DataFrames
    facts: pd.DataFrame  # facts.FACT_COLUMNS
    documents: Documents | None
    digests: list[dict[str, str]]


class _Opened(NamedTuple):
    name: str  # without the folders above the input, which a knowledge base should not give away
    sheet: Sheet
    kind: str
    origin: sources.Source | pd.DataFrame
    container: str = ""  # the input, if this is one of its articles that have a file each
    dating: str = ""  # the part of its path that may date it


def gather(
    inputs: Sequence[Input],
    options: ReadOptions = _DEFAULTS,
    skip: Collection[str] = (),
    jobs: int | None = 1,
) -> Inputs:
    """Read observations and facts now, and documents when they are asked for.

    Equal content is read once, and not at all if its digest is in `skip`.
    """
    observed, terms, digests, known = [], [], [], set(skip)
    texts: dict[object, Sheet] = {}
    seen: dict[tuple[str, str | None], str] = {}
    passed: dict[str, list[str]] = {}
    for opened, digest in progress.track(_with_digests(_opened(inputs, options), jobs), "Reading files"):
        name, sheet, kind, origin, container, _ = opened
        signal = None
        if digest in known:
            passed.setdefault("it is already in the knowledge base", []).append(sheet.name)
            continue
        if kind == "observations":
            file_names = origin.file_names if isinstance(origin, sources.Source) else []
            signal = observations.signal_of(sheet, file_names, options)
        if (digest, signal) in seen:
            passed.setdefault(f"it has the same content as {seen[digest, signal]}", []).append(sheet.name)
            continue
        seen[digest, signal] = container or sheet.name
        digests.append({"name": name, "sha256": digest, "kind": kind})
        if kind == "observations":
            observed.append(_marked(observations.read(sheet, signal, options), digest))
        elif kind == "facts":
            terms.append(_marked(facts.read(sheet, options), digest))
        elif (first := texts.setdefault(container or digest, sheet)) is not sheet:
            assert isinstance(first, RecordSheet) and isinstance(sheet, RecordSheet)
            first.join(sheet, container)
    for reason, names in passed.items():
        logger.info(
            "%s: skipped, as %s%s", names[0], reason, f"; so are {len(names) - 1:,} more" * (len(names) > 1)
        )
    return Inputs(
        _stacked(observed, tables.OBSERVATIONS),
        _stacked(terms, facts.FACT_COLUMNS),
        Documents(list(texts.values()), options) if texts else None,
        digests,
    )


def read_facts(path_or_frame: Input, options: ReadOptions = _DEFAULTS) -> pd.DataFrame:
    """A fact file or a truth table as tables.TERMS."""
    terms = []
    for _, sheet, kind, *_ in _opened([path_or_frame], options):
        if kind != "facts":
            raise sheet.error(f"its columns are {listed(sheet.header)}; facts need {_FACT_COLUMNS}")
        terms.append(facts.read(sheet, options))
    return tables.concat(terms, tables.TERMS)


def _opened(inputs: Sequence[Input], options: ReadOptions) -> Iterator[_Opened]:
    """The sheets of all inputs. Each column that the user named must be in one of them."""
    lacking, headers = dict(options.columns), {}
    for item in inputs:
        for opened in _sheets(item, options):
            if (header := opened.sheet.header) not in headers:
                headers[header] = opened.sheet
                lacking = {role: name for role, name in lacking.items() if not match(header, {role: [name]})}
            yield opened
    for role, name in lacking.items():
        header, sheet = next(iter(headers.items()))
        raise sheet.error(
            f"there is no column {shown(name)} for the {role}; its columns are {listed(header)}"
        )


def _sheets(item: Input, options: ReadOptions) -> Iterator[_Opened]:
    recognise = cache(partial(_recognise, options=options))

    def kind_of(sheet: Sheet) -> str:
        if kind := recognise(sheet.header)[0]:
            return kind
        raise sheet.error(
            f"its columns are {listed(sheet.header)}. Documents need a column named "
            f"{options.columns.get('text', 'text')} (--column text=NAME names another); observations need "
            f"pattern, entity and value; facts need {_FACT_COLUMNS}, which --column can name too"
        )

    if isinstance(item, pd.DataFrame):
        frame = FrameSheet(item)
        yield _Opened("DataFrame", frame, kind_of(frame), item)
        return
    path = Path(item).expanduser()
    above, above_dates = (len(str(each.parent / "_")) - 1 for each in (path, _with_date_folders(path)))
    faults: list[tuple[bool, InputError]] = []
    files = singles = 0
    for source in sources.sources(path, options.encoding):
        dating = str(source)[above_dates:]
        try:
            tables = open_sheets(source, lambda header: recognise(header)[1], _implied_header, dating)
            kinds = [kind_of(sheet) for _, sheet in tables]
        except InputError as error:
            is_aside = bool(sources.MAYBE_DATA.fullmatch(source.file_names[0]))
            if source.path.stat().st_size > 2**20 and not (is_aside or source.member):
                raise  # it is no single article
            faults.append((is_aside, error))
            continue
        for (part, sheet), kind in zip(tables, kinds, strict=True):
            is_single = kind == "documents" and isinstance(sheet, RecordSheet) and sheet.is_single
            files, singles = files + 1, singles + is_single
            yield _Opened(str(part)[above:], sheet, kind, part, str(path) * is_single, dating)
    serious = [error for is_aside, error in faults if not (is_aside and files)]
    if len(serious) * _ARTICLES_PER_FAULT > singles:
        raise serious[0]
    if faults:
        named = "\n  ".join(str(error) for _, error in faults[:NAMED_FAULTS])
        logger.warning(
            "%s: %s file(s) cannot be read, and were left out:\n  %s", path, f"{len(faults):,}", named
        )


def _with_date_folders(path: Path) -> Path:
    """`2016` for `2016/03/a.txt`. Any other folder above an input, such as a backup's, dates nothing."""
    while _DATE_FOLDER.fullmatch(path.parent.name) and (path.is_file() or _DATE_FOLDER.fullmatch(path.name)):
        path = path.parent
    return path


def _recognise(header: tuple[str, ...], options: ReadOptions) -> tuple[str, int]:
    """The kind of input that has this header, if any, and how many of its columns are known."""
    if _known_keys(*options.chosen_columns.values()).isdisjoint([*map(key, header), *map(bare, header)]):
        return "", 0  # the usual case for a row of data, which is spared the rest
    text = match(header, documents.roles(header, options))
    fact = match(header, facts.roles(header, options))
    has_names = "value" in fact and ("entity" in fact or bool(options.entity))
    has_times = bool({"start", "end"} & fact.keys())
    # Articles may have a country and a name, and terms may have a sentence or a pattern.
    is_chosen = "text" in options.chosen_columns and match(header, {"": [options.chosen_columns["text"]]})
    if not is_chosen and has_names and has_times:
        return "facts", len(fact)
    observed = match(header, observations.roles(header, options))
    if not is_chosen and observations.is_header(observed):
        return "observations", len(observed)
    if "text" in text or (documents.is_header(text) and ("date" in text or not has_names) and not has_times):
        # An article outweighs the list of related headlines within it.
        return "documents", len(text) * (3 if "text" in text and len(text) > 1 else 1)
    if has_names or ("value" in fact and (has_times or "term" in fact)):
        return "facts", len(fact)
    return ("documents", len(text)) if documents.is_header(text) and "value" not in fact else ("", 0)


@cache
def _known_keys(*chosen: str) -> set[str]:
    return set(map(key, chain(chosen, *DOCUMENTS.values(), *FACTIVA.values(), *FACTS.values())))


def _implied_header(cells: Sequence[str]) -> tuple[str, ...] | None:
    return facts.TFWIN_HEADER if facts.is_tfwin_row(cells) else observations.implied_header(cells)


def _marked(rows: pd.DataFrame, digest: str) -> pd.DataFrame:
    return rows.assign(input=pd.Categorical([digest]).repeat(len(rows)))


def _stacked(frames: list[pd.DataFrame], schema: tables.Schema) -> pd.DataFrame:
    further = {
        str(name): str(kind) for frame in frames for name, kind in frame.dtypes.items() if name not in schema
    }
    return tables.concat(frames, {**schema, **further, "input": "category"})


def _with_digests(files: Iterator[_Opened], jobs: int | None) -> Iterator[tuple[_Opened, str]]:
    def is_large(opened: _Opened) -> bool:
        origin = opened.origin
        return isinstance(origin, sources.Source) and not origin.member and origin.size > _LARGE_BYTES

    for are_large, alike in groupby(files, is_large):
        yield from Workers(jobs if are_large else 1).map(
            lambda each: (each, _digest(each)), alike, large=True
        )


def _digest(opened: _Opened) -> str:
    if isinstance(opened.origin, sources.Source):
        # Unpacking a corpus twice is slow, and a repeated document counts once in any case.
        content = opened.origin.sha256(unpack=opened.kind != "documents")
        # The same words under another day's folder are another document.
        date = opened.container and TEXT_NAME.search(opened.dating) and articles.date_in_path(opened.dating)
        return hashlib.sha256(f"{content} {date}".encode()).hexdigest() if date else content
    digest = hashlib.sha256(repr(list(opened.origin.columns)).encode())
    for _, column in opened.origin.items():
        plain = column.astype("str") if column.dtype == object else column
        digest.update(pd.util.hash_pandas_object(plain, index=False).to_numpy().tobytes())
    return digest.hexdigest()
