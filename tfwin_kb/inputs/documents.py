"""Documents, streamed in bounded batches."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import limits
from tfwin_kb.inputs.dates import DateReader
from tfwin_kb.inputs.lines import BLOCK_BYTES
from tfwin_kb.inputs.options import DOCUMENT_COLUMNS, ReadOptions
from tfwin_kb.inputs.rows import Rows, unread_column
from tfwin_kb.inputs.sheet import Roles, Sheet, Tally, match, runs, shown, with_chosen
from tfwin_kb.inputs.usual_names import DOCUMENTS

logger = logging.getLogger(__name__)

PIECE_BYTES = 4 * limits.MEGABYTE  # as stored

_DATE_ROLES = ("date", "year", "month", "day")
_TOLERATED = 0.2  # of a file's rows
_HOPELESS = 1000  # a file that begins with so many bad rows, and no good one, is not read to its end
_LEAST_PROSE = 400  # bytes in the mean cell of a column of articles


def roles(header: Sequence[str], options: ReadOptions) -> Roles:
    """Where the text is empty, the next best column of text stands in for it, and then the summary."""
    wanted = with_chosen(DOCUMENTS, header, options.chosen_columns)
    return {**wanted, "other text": wanted["text"]}


def is_header(found: Sequence[str] | dict[str, int]) -> bool:
    """A feed or a search result has no more than a title or a summary, beside a date or an address."""
    return "text" in found or bool({"title", "summary"} & {*found} and {"date", "year", "url"} & {*found})


@dataclass(frozen=True)
class Piece:
    """Documents that one worker reads: a file, some row groups of a Parquet file, or many small files."""

    # A sheet that is part of a larger one comes with the reader that has checked all the dates of that.
    sheets: Sequence[tuple[Sheet, DateReader | None]]
    options: ReadOptions

    @property
    def size(self) -> int:
        """Stored bytes."""
        return sum(sheet.size for sheet, _ in self.sheets)

    @property
    def paths(self) -> list[Path]:
        """The files that it opens. It has none if its documents are in memory."""
        files = (source.path for sheet, _ in self.sheets for source in sheet.sources if not source.part)
        return list(dict.fromkeys(files))

    def read(self) -> Iterator[tuple[pa.Table, int]]:
        """Tables of documents, each with roughly the stored bytes that have been passed."""
        # Small files are joined, so that a folder of them costs the next stage no more than one file does.
        waiting, size, done = [], 0, 0
        for sheet, dates in self.sheets:
            tally = Tally()
            for batch in _read(sheet, self.options, tally, dates):
                waiting.append(batch)
                size += batch.nbytes
                if size >= BLOCK_BYTES // 4:
                    consumed = min(sheet.consumed(tally.rows), sheet.size)
                    yield pa.concat_tables(waiting).combine_chunks(), done + consumed
                    waiting, size = [], 0
            done += sheet.size
        if waiting:
            yield pa.concat_tables(waiting).combine_chunks(), done


@dataclass(frozen=True)
class Documents:
    """Tables of the text columns id, date, title, url and text. The files are read anew on each pass."""

    sheets: Sequence[Sheet]
    options: ReadOptions

    def __iter__(self) -> Iterator[pa.Table]:
        return (table for piece in self.pieces() for table, _ in piece.read())

    def pieces(self) -> list[Piece]:
        """They depend on the inputs alone. Of an input that is split, the dates are read and checked now."""
        parts: list[tuple[Sheet, DateReader | None]] = []
        for sheet in self.sheets:
            own = sheet.split(PIECE_BYTES)
            dates = _checked_dates(sheet, self.options) if len(own) > 1 else None
            parts += [(part, dates) for part in own]

        def size(part: tuple[Sheet, DateReader | None]) -> int:
            is_stored = any(not source.part for source in part[0].sources)
            return max(part[0].size, 1) if is_stored else PIECE_BYTES  # what is in memory stays alone

        return [Piece(run, self.options) for run in runs(parts, size, PIECE_BYTES)]


def _checked_dates(sheet: Sheet, options: ReadOptions) -> DateReader:
    """The order of day and month and the share of bad rows are those of the whole sheet, not of a part."""
    wanted, tally, dated = roles(sheet.header, options), Tally(), False
    if "text" not in match(sheet.header, wanted):
        _check_no_text_unread(sheet, wanted)
    if sheet.is_typed:  # only a date can make its rows bad, and the other columns stay on disk
        wanted = {role: wanted[role] for role in _DATE_ROLES}
    dates = DateReader(sheet, wanted, ["date"], options.date_order)
    for batch in filter(len, sheet.batches(wanted, tally, prose=True)):
        rows = Rows(sheet, batch, tally)
        dated |= bool((dates.read(rows, "date", _date_cells(rows)) != "").any())
    _settle(sheet, tally, is_undated=not dated)
    return dates.detached()


def _settle(sheet: Sheet, tally: Tally, is_undated: bool) -> None:
    tally.settle(sheet, _TOLERATED, "left out, or left undated if only the date is wrong")
    if is_undated:
        advice = "if a column holds it, pass --column date=NAME; text files are dated by their paths"
        logger.warning("%s: no document has a date; %s", sheet.name, advice)


def _read(sheet: Sheet, options: ReadOptions, tally: Tally, checked: DateReader | None) -> Iterator[pa.Table]:
    wanted, kept, dated = roles(sheet.header, options), 0, 0
    if not checked and "text" not in match(sheet.header, wanted):
        _check_no_text_unread(sheet, wanted)
    dates = checked or DateReader(sheet, wanted, ["date"], options.date_order)
    for batch in filter(len, sheet.batches(wanted, tally, prose=True)):
        rows = Rows(sheet, batch, tally)
        columns = {role: rows.cells(role) for role in ("id", "title", "url", "text")}
        for role in filter(rows.__contains__, ("other text", "summary")):
            columns["text"] = pc.if_else(pc.equal(columns["text"], ""), rows.cells(role), columns["text"])
        lengths = pc.binary_length(columns["text"]).to_numpy()
        if lengths.max(initial=0) > limits.DOCUMENT_BYTES:
            cause = limits.exceeded("the document", limits.DOCUMENT_BYTES)
            raise sheet.error(cause, rows.line(int(lengths.argmax())))
        date = pa.array(dates.read(rows, "date", _date_cells(rows))).cast(pa.string())
        documents = pa.table({**columns, "date": date}).select(DOCUMENT_COLUMNS)
        if not lengths.all():
            documents = documents.filter(pc.or_(lengths > 0, pc.not_equal(columns["title"], "")))
            tally.skipped["row(s) without text"] += len(rows) - len(documents)
        if not checked and tally.bad_rows == tally.rows >= _HOPELESS:
            break
        if len(documents):
            kept += len(documents)
            dated += len(documents) - pc.equal(documents["date"].combine_chunks(), "").true_count
            yield _with_ids(documents)
    _settle(sheet, Tally(skipped=tally.skipped) if checked else tally, bool(kept) and not (dated or checked))


def _date_cells(rows: Rows) -> pd.Series:
    """The date; or, where that lacks a year, the columns year, month and day."""
    if "year" not in rows or ("date" in rows and "month" not in rows):
        return rows.column("date" if "date" in rows else "year")
    date = rows.cells("date")
    parts = [rows.cells("year"), rows.cells("month"), rows.cells("day" if "day" in rows else "date")]
    if "day" not in rows:  # "date" may be the day of the month, or a time of day
        parts[2] = pc.replace_substring_regex(parts[2], r"^.*:.*$", "")
    plain = (pc.replace_substring_regex(part, r"(?i)\.0+$|^(?:nan?|null|none)$", "") for part in parts)
    joined = pc.utf8_rtrim(pc.binary_join_element_wise(*plain, "-"), "-")
    return pc.if_else(pc.match_substring_regex(date, r"\d{4}"), date, joined).dictionary_encode().to_pandas()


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
