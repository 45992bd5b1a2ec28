"""Documents, streamed in bounded batches."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import limits
from tfwin_kb.inputs.date_spellings import DateReader
from tfwin_kb.inputs.lines import BLOCK_BYTES
from tfwin_kb.inputs.options import DOCUMENT_ROLES, ReadOptions
from tfwin_kb.inputs.rows import Rows, text
from tfwin_kb.inputs.sheet import Roles, Sheet, key, match, shown

logger = logging.getLogger(__name__)

_USUAL_NAMES: Roles = {
    "id": ["id", "doc id", "document id", "article id", "docno", "uuid", "guid"],
    "date": [
        *("date", "published", "published at", "published date", "publish date", "publication date"),
        *("date published", "date publish", "pub date", "published on", "publish time", "article date"),
        *("datetime", "timestamp", "created at", "created", "posted", "time", "year"),
    ],
    "title": ["title", "headline", "heading"],
    "url": ["url", "link", "web url", "source url", "article url", "uri", "permalink"],
    "text": [
        *("text", "body", "content", "article", "full text", "main text", "article text", "article body"),
        *("body text", "contents", "story", "sentence"),
    ],
}


def roles(options: ReadOptions) -> Roles:
    chosen = {key(name) for name in options.columns.values()}
    return {
        role: [options.columns[role]]
        if role in options.columns
        else [name for name in names if key(name) not in chosen]
        for role, names in _USUAL_NAMES.items()
    }


def is_header(header: Sequence[str], options: ReadOptions) -> bool:
    return "text" in match(header, roles(options))


@dataclass(frozen=True)
class Documents:
    """Tables of the text columns id, date, title, url and text. The files are read anew on each pass."""

    sheets: Sequence[Sheet]
    options: ReadOptions

    def __post_init__(self) -> None:
        for sheet in self.sheets:
            found = sheet.places(roles(self.options))
            for role in sorted(self.options.columns.keys() - found.keys()):
                raise sheet.error(f"there is no column {shown(self.options.columns[role])} for the {role}")

    def __iter__(self) -> Iterator[pa.Table]:
        # Small files are joined, so that a folder of them costs the next stage no more than one file does.
        waiting, size = [], 0
        for sheet in self.sheets:
            for batch in _read(sheet, self.options):
                waiting.append(batch)
                size += batch.nbytes
                if size >= BLOCK_BYTES // 4:
                    yield pa.concat_tables(waiting).combine_chunks()
                    waiting, size = [], 0
        if waiting:
            yield pa.concat_tables(waiting).combine_chunks()


def _read(sheet: Sheet, options: ReadOptions) -> Iterator[pa.Table]:
    wanted = roles(options)
    dates = DateReader(sheet, wanted, ["date"], options.date_order, prose=True)
    read = kept = dated = 0
    for batch in sheet.batches(wanted, prose=True):
        read += len(batch)
        rows = Rows(sheet, batch)
        lengths = pc.binary_length(texts := _cells(rows, "text")).to_numpy()
        rows.refuse(
            lengths > limits.DOCUMENT_BYTES,
            lambda _: (
                f"the document is longer than {limits.megabytes(limits.DOCUMENT_BYTES)}, which is the limit"
            ),
        )
        date = dates.read(rows, "date")
        columns = {role: _cells(rows, role) for role in ("id", "title", "url")}
        columns |= {"date": date.values.take(date.codes), "text": texts}
        documents = pa.table({role: columns[role] for role in DOCUMENT_ROLES})
        if not lengths.all():
            documents = documents.filter(pc.or_(pc.not_equal(texts, ""), pc.not_equal(columns["title"], "")))
        if len(documents):
            kept += len(documents)
            dated += len(documents) - pc.equal(documents["date"].combine_chunks(), "").true_count
            yield _with_ids(documents)
    sheet.report_skipped(read - kept, "row(s) without text")
    if kept and not dated:
        logger.warning(
            "%s: no document has a date; if a column holds it, pass --column date=NAME", sheet.name
        )


def _cells(rows: Rows, role: str) -> pa.Array:
    if role not in rows:
        return pa.repeat("", len(rows))
    return pc.utf8_trim_whitespace(text(rows.sheet, role, rows.table[role].combine_chunks()))


def _with_ids(documents: pa.Table) -> pa.Table:
    """A document without an id gets a hash of its content, which no order of rows or files can change."""
    ids = documents["id"].combine_chunks()
    missing = pc.equal(ids, "")
    if not missing.true_count:
        return documents
    content = pc.binary_join_element_wise(*documents.filter(missing).drop_columns("id").columns, "\n")
    hashes = pd.util.hash_array(content.cast(pa.binary()).to_numpy(), categorize=False)
    digits = np.frombuffer(hashes.astype(">u8").tobytes().hex().encode(), "S16")
    return documents.set_column(
        0, "id", pc.replace_with_mask(ids, missing, pa.array(digits).cast(pa.string()))
    )
