"""Reading a whole corpus."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from tfwin_kb import patterns, progress, tables
from tfwin_kb.english.grammar import counted
from tfwin_kb.errors import InputError
from tfwin_kb.mapping import Attribute
from tfwin_kb.text import workers
from tfwin_kb.text.columns import EXTRA_COLUMNS
from tfwin_kb.text.gazetteer import Entry
from tfwin_kb.text.reader import Request, read_batch, reader_for

_SCHEMA = {**tables.OBSERVATIONS, **EXTRA_COLUMNS}
_DOCUMENTS = pa.schema([(name, pa.string()) for name in ("id", "date", "title", "url", "text")])

logger = logging.getLogger(__name__)


def extract(
    documents: Iterable[pa.Table],
    attributes: Sequence[Attribute],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    tagger: str = "rules",
    gazetteer: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """What the documents say of the attributes, or with none of every office. Names are not yet resolved."""
    request = Request.of(attributes, _entries(gazetteer), tagger)
    finder = reader_for(request).finder  # built here, so that forked workers inherit it
    for attribute in attributes:
        finder.check(attribute)
    batches = workers.rebatch(_counted(documents))
    results = workers.run(partial(read_batch, request), batches, jobs, scheduler)
    found = [table for result in progress.track(results, "Reading text (MB)") for table in result]
    if not found:
        return tables.empty(_SCHEMA)
    whole = pa.concat_tables(found)
    del found
    rows = pd.DataFrame({name: _column(whole[name]) for name in whole.column_names}, copy=False)
    return tables.conform(rows.assign(count=1), _SCHEMA)


def read_gazetteer(path: str | Path) -> pd.DataFrame:
    """A table of names, with the columns name, type and aliases. `|` or `;` separates aliases."""
    from tfwin_kb.inputs.table import read_rows

    columns = {"name": ("label",), "type": ("kind", "class"), "aliases": ("alias", "other names", "synonyms")}
    rows = read_rows(Path(path), columns, required=("name", "type"))
    for name, kind, line in zip(rows["name"], rows["type"], rows["line"], strict=True):
        if not re.search(r"\w", name):
            raise InputError(path, "the name is empty", line)
        if not re.fullmatch(r"\$?[A-Za-z][A-Za-z_.]*", kind.strip()):
            raise InputError(path, f"the type is {kind!r}; it must be one word such as STATE", line)
    rows = rows.assign(type=rows["type"].str.strip().map(patterns.type_name))
    return tables.conform(rows, dict.fromkeys(columns, "str"))


def _entries(gazetteer: pd.DataFrame | None) -> tuple[Entry, ...]:
    if gazetteer is None:
        return ()
    entries = {
        Entry(spelling.strip(), patterns.type_name(kind), name.strip())
        for name, kind, aliases in tables.conform(
            gazetteer, dict.fromkeys(("name", "type", "aliases"), "str")
        )
        .fillna("")
        .itertuples(index=False)
        for spelling in (name, *re.split("[|;]", aliases))
        if spelling.strip()
    }
    return tuple(sorted(entries))


def _counted(documents: Iterable[pa.Table]) -> Iterator[pa.Table]:
    count = 0
    for table in documents:
        count += len(table)
        yield table.select(_DOCUMENTS.names).cast(_DOCUMENTS)
    logger.info("Read %s", counted(count, "document"))


def _column(column: pa.ChunkedArray) -> object:
    if not pa.types.is_dictionary(column.type):
        return column.to_numpy()
    whole = column.unify_dictionaries().combine_chunks()
    return pd.Categorical.from_codes(
        whole.indices.to_numpy(), pd.Index(pd.array(whole.dictionary, dtype="str"))
    )
