"""CSV that is safe to open in a spreadsheet.

A cell that would start a formula gets an apostrophe in front, and so does one that already looks defused, so
that `restore` gives every cell back exactly. Arrow is imported late, as `defuse` serves quick commands.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Collection, Sequence
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_FORMULA = r"'*(?:[\t\r]|[ \t\r\n]*[-=+@＝＋－＠])"
_NEGATIVE_NUMBER = r"-\d+(?:\.\d+)?(?:e-?\d+)?"
_ROWS_AT_ONCE = 100_000


def defuse(cell: str) -> str:
    """A cell that a spreadsheet shows as it is."""
    risky = re.match(_FORMULA, cell) and not re.fullmatch(_NEGATIVE_NUMBER, cell, re.ASCII)
    return f"'{cell}" if risky else cell


def write_csv(frame: pd.DataFrame, binary_file: IO[bytes], bom: bool = False) -> None:
    """Write a table with its header as UTF-8. What is not known is an empty cell.

    Excel on Windows takes a file for UTF-8 only if it has the byte-order mark, `bom`.
    """
    import pyarrow as pa

    binary_file.write(codecs.BOM_UTF8 * bom)
    write_lines([pa.array([defuse(str(name))]) for name in frame.columns], ",", binary_file)
    for first in range(0, len(frame), _ROWS_AT_ONCE):
        rows = frame.iloc[first : first + _ROWS_AT_ONCE]
        write_lines([_defuse_all(as_text(as_arrow(column))) for _, column in rows.items()], ",", binary_file)


def write_lines(columns: Sequence[pa.Array], delimiter: str, binary_file: IO[bytes]) -> None:
    """Write columns of text as delimited lines, with quotes only where a cell needs them."""
    import pyarrow as pa
    import pyarrow.compute as pc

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


def restore(cells: pa.Array) -> pa.Array:
    """Cells as they were before `write_csv` defused them."""
    import pyarrow.compute as pc

    if not pc.starts_with(cells, "'").true_count:
        return cells
    return pc.replace_substring_regex(cells, f"^'({_FORMULA})", r"\1")


def as_arrow(column: pd.Series) -> pa.Array:
    import pyarrow as pa

    # Arrow would force Python objects to one type, and so take the 2004 among dates for a day number.
    if column.dtype == object:
        column = column.map(_object_as_text, na_action="ignore").astype("str")
    cells = pa.array(column, from_pandas=True)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def as_text(cells: pa.Array) -> pa.Array:
    """Cells of any plain type as text. A whole number has no `.0`, and what is missing is empty."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if pa.types.is_floating(cells.type):
        whole = pc.and_(pc.equal(cells, pc.floor(cells)), pc.less(pc.abs(cells), 2.0**63))
        integers = pc.if_else(whole, cells, 0).cast(pa.int64()).cast(pa.string())
        cells = pc.if_else(pc.is_nan(cells), "", pc.if_else(whole, integers, cells.cast(pa.string())))
    return cells.cast(pa.string()).fill_null("")


def _object_as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, Collection) and not isinstance(cell, str):  # paragraphs
        return "\n\n".join(map(str, cell))
    return str(cell)


def _defuse_all(cells: pa.Array) -> pa.Array:
    import pyarrow as pa
    import pyarrow.compute as pc

    suspects = pc.match_substring_regex(cells, f"^{_FORMULA}")
    defused = [defuse(cell) for cell in cells.filter(suspects).to_pylist()]
    return pc.replace_with_mask(cells, suspects, pa.array(defused, pa.string())) if defused else cells
