"""CSV that is safe to open in a spreadsheet.

A cell that would start a formula gets an apostrophe in front, and so does one that already looks guarded, so
that `unguard` gives every cell back exactly.
"""

from collections.abc import Sequence
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_FORMULA = r"'*(?:[\t\r]|\s*[-=+@＝＋－＠])"
_NEGATIVE_NUMBER = r"^-\d+(?:\.\d+)?(?:e-?\d+)?$"
_ROWS_AT_ONCE = 100_000


def write_csv(frame: pd.DataFrame, binary_file: IO[bytes]) -> None:
    """Write a table with its header as UTF-8. What is not known is an empty cell."""
    write_lines([_guard(pa.array([str(name)])) for name in frame.columns], ",", binary_file)
    for first in range(0, len(frame), _ROWS_AT_ONCE):
        rows = frame.iloc[first : first + _ROWS_AT_ONCE]
        write_lines([_guard(as_text(as_arrow(column))) for _, column in rows.items()], ",", binary_file)


def write_lines(columns: Sequence[pa.Array], delimiter: str, binary_file: IO[bytes]) -> None:
    """Write columns of text as delimited lines, with quotes only where a cell needs them."""
    # Some locales split a comma-separated file at semicolons, which would bare the rest of a cell.
    special = r'["\t\r\n]' if delimiter == "\t" else r'["\t\r\n,;]'
    cells = []
    for column in columns:
        needs_quotes = pc.match_substring_regex(column, special)
        if needs_quotes.true_count:
            quoted = pc.binary_join_element_wise('"', pc.replace_substring(column, '"', '""'), '"', "")
            column = pc.if_else(needs_quotes, quoted, column)
        cells.append(column)
    lines = pc.binary_join_element_wise(pc.binary_join_element_wise(*cells, delimiter), "\n", "")
    binary_file.write(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer())


def unguard(cells: pa.Array) -> pa.Array:
    """Cells as they were before `write_csv` guarded them."""
    if not pc.starts_with(cells, "'").true_count:
        return cells
    return pc.replace_substring_regex(cells, f"^'({_FORMULA})", r"\1")


def as_arrow(column: pd.Series) -> pa.Array:
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # Python objects of several types
        cells = pa.array(column.astype("str"), from_pandas=True)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def as_text(cells: pa.Array) -> pa.Array:
    """Cells of any plain type as text. A whole number has no `.0`, and what is missing is empty."""
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if pa.types.is_floating(cells.type):
        whole = pc.and_(pc.equal(cells, pc.floor(cells)), pc.less(pc.abs(cells), 2.0**63))
        integers = pc.if_else(whole, cells, 0).cast(pa.int64()).cast(pa.string())
        cells = pc.if_else(pc.is_nan(cells), "", pc.if_else(whole, integers, cells.cast(pa.string())))
    return cells.cast(pa.string()).fill_null("")


def _guard(cells: pa.Array) -> pa.Array:
    risky = pc.match_substring_regex(cells, f"^{_FORMULA}")
    if not risky.true_count:
        return cells
    risky = pc.and_not(risky, pc.match_substring_regex(cells, _NEGATIVE_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)
