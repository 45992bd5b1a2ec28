"""Documents, streamed in bounded batches."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import limits
from tfwin_kb.inputs.dates import DateReader, Orders
from tfwin_kb.inputs.lines import BLOCK_BYTES
from tfwin_kb.inputs.options import DOCUMENT_COLUMNS, ReadOptions
from tfwin_kb.inputs.rows import Rows, unread_column
from tfwin_kb.inputs.sheet import Roles, Sheet, Tally, match, runs, shown, with_chosen
from tfwin_kb.inputs.usual_names import DOCUMENTS, FACTIVA

logger = logging.getLogger(__name__)

PIECE_BYTES = 4 * limits.MEGABYTE  # as stored

_DATE = ("date", "year", "month", "day")
# A service may put a notice in place of a text that is withheld.
_NO_TEXT = r"(?i)^(?:only available in [\w ]{1,40} plans?|\[(?:removed|deleted)\])?$"
_TOLERATED = 0.2  # of a file's rows
_HOPELESS = 1000  # a file that begins with so many bad rows, and no good one, is not read to its end
_LEAST_PROSE = 400  # bytes in the mean cell of a column of articles


def roles(header: Sequence[str], options: ReadOptions) -> Roles:
    """Where the text is empty, the next best column of text stands in for it, and then the summary."""
    usual = dict(DOCUMENTS)
    if {"id", "lead", "text"} <= match(header, FACTIVA).keys():
        usual |= {role: [*names, *usual.get(role, ())] for role, names in FACTIVA.items()}
    wanted = with_chosen(usual, header, options.chosen_columns)
    return {**wanted, "other text": wanted["text"]}


def is_header(found: Sequence[str] | dict[str, int]) -> bool:
    """A feed or a search result has no more than a title or a summary, beside a date or an address."""
    return "text" in found or bool({"title", "summary"} & {*found} and {"date", "year", "url"} & {*found})


@dataclass(frozen=True)
class Piece:
    """Documents that one worker reads: a file, some row groups of a Parquet file, or many small files."""

    # A sheet that was cut from a larger one, whose dates are checked already, has the orders shown there.
    sheets: Sequence[tuple[Sheet, Orders | None]]
    options: ReadOptions

    @property
    def size(self) -> int:
        """Stored bytes."""
        return sum(_size(sheet) for sheet, _ in self.sheets)

    @property
    def paths(self) -> list[Path]:
        """The files that it opens. It has none if its documents are in memory."""
        return list({each.path: None for sheet, _ in self.sheets for each in sheet.segments if each.path})

    def read(self) -> Iterator[tuple[pa.Table, int]]:
        """Tables of documents, each with roughly the stored bytes that have been passed."""
        # Small files are joined, so that a folder of them costs the next stage no more than one file does.
        for run in runs(self._batches(), lambda batch: batch[0].nbytes, BLOCK_BYTES // 2):
            yield pa.concat_tables([table for table, _ in run]).combine_chunks(), run[-1][1]

    def _batches(self) -> Iterator[tuple[pa.Table, int]]:
        passed = 0
        for sheet, orders in self.sheets:
            dates = DateReader(
                sheet, roles(sheet.header, self.options), ["date"], self.options.date_order, orders
            )
            for rows, date in _dated(dates, is_whole=orders is None):
                if len(documents := _documents(rows, date)):
                    yield documents, passed + rows.tally.stored
            passed += _size(sheet)


@dataclass(frozen=True)
class Documents:
    """Tables of the text columns id, date, title, url and text. The files are read anew on each pass."""

    sheets: Sequence[Sheet]
    options: ReadOptions

    def __iter__(self) -> Iterator[pa.Table]:
        return (table for piece in self.pieces() for table, _ in piece.read())

    def pieces(self) -> list[Piece]:
        """They depend on the inputs alone. Of an input that is cut, the dates are read and checked now."""

        def size(cut: tuple[Sheet, Orders | None]) -> int:
            is_stored = all(each.path for each in cut[0].segments)
            return max(_size(cut[0]), 1) if is_stored else PIECE_BYTES  # what is in memory stays alone

        cuts = (cut for sheet in self.sheets for cut in self._cut(sheet))
        return [Piece(run, self.options) for run in runs(cuts, size, PIECE_BYTES)]

    def _cut(self, sheet: Sheet) -> list[tuple[Sheet, Orders | None]]:
        """The order of day and month and the share of bad rows are those of the whole sheet."""
        cuts = list(runs(sheet.segments, lambda each: each.size, PIECE_BYTES))
        if len(cuts) < 2 or not sheet.can_split:
            return [(sheet, None)]
        wanted = roles(sheet.header, self.options)
        if sheet.is_typed and "text" in match(sheet.header, wanted):  # only a date can make its rows bad
            wanted = {role: wanted[role] for role in _DATE}
        deque(_dated(dates := DateReader(sheet, wanted, ["date"], self.options.date_order)), maxlen=0)
        return [(sheet.only(run), dates.shown or {}) for run in cuts]


def _size(sheet: Sheet) -> int:
    return sum(each.size for each in sheet.segments)


def _dated(dates: DateReader, is_whole: bool = True) -> Iterator[tuple[Rows, pa.Array]]:
    """A sheet's rows with their dates. If it is a whole input, its faults are reported."""
    sheet, tally, has_dates = dates.sheet, Tally(), False
    if is_whole and "text" in dates.roles and "text" not in match(sheet.header, dates.roles):
        _check_no_text_unread(sheet, dates.roles)
    for batch in filter(len, sheet.batches(dates.roles, tally, prose=True)):
        rows = Rows(sheet, batch, tally)
        date = pa.array(dates.read(rows, "date", rows.joined_date(*_DATE))).cast(pa.string())
        if is_whole and tally.bad_rows == tally.rows >= _HOPELESS:
            break
        has_dates |= pc.not_equal(date, "").true_count > 0
        yield rows, date
    outcome = "left out, or left undated if only the date is wrong"
    (tally if is_whole else Tally(skipped=tally.skipped)).settle(sheet, _TOLERATED, outcome)
    if is_whole and tally.rows and not has_dates:
        advice = "if a column holds it, pass --column date=NAME; text files are dated by their paths"
        logger.warning("%s: no document has a date; %s", sheet.name, advice)


def _documents(rows: Rows, date: pa.Array) -> pa.Table:
    columns = {role: rows.cells(role) for role in ("id", "title", "url", "text")}
    if "lead" in rows:
        whole = pc.binary_join_element_wise(rows.cells("lead"), columns["text"], "\n\n")
        columns["text"] = pc.utf8_trim_whitespace(whole)
    for role in filter(rows.__contains__, ("other text", "summary")):
        is_lacking = pc.match_substring_regex(columns["text"], _NO_TEXT)
        columns["text"] = pc.if_else(is_lacking, rows.cells(role), columns["text"])
    lengths = pc.binary_length(columns["text"]).to_numpy()
    if lengths.max() > limits.DOCUMENT_BYTES:
        cause = limits.exceeded("the document", limits.DOCUMENT_BYTES)
        raise rows.sheet.error(cause, rows.line(int(lengths.argmax())))
    documents = pa.table({**columns, "date": date}).select(DOCUMENT_COLUMNS)
    if not lengths.all():
        documents = documents.filter(pc.or_(lengths > 0, pc.not_equal(columns["title"], "")))
        rows.tally.skipped["row(s) without text"] += len(rows) - len(documents)
    return _with_ids(documents)


def _check_no_text_unread(sheet: Sheet, wanted: Roles) -> None:
    """Titles and summaries alone are read only where no other column holds the articles."""

    def holds_prose(cells: pa.Array) -> bool:
        is_long = pc.mean(pc.binary_length(cells)).as_py() > _LEAST_PROSE
        return bool(
            is_long and pc.mean(pc.match_substring_regex(cells, r"^[^\[{].* the .*\. ")).as_py() > 0.5
        )

    if name := unread_column(sheet, wanted, holds_prose, prose=True):
        raise sheet.error(
            f"no column is known as the text; if it is {shown(name)}, pass --column text={name}"
        )
    logger.info("%s: has no column of full text, so its titles and summaries are read", sheet.name)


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
