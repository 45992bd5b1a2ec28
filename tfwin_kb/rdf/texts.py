"""Templates filled for whole columns at once. A null stands for a part that is left out."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.rdf import vocabulary

TEXT = pa.large_string()


def array(strings: Iterable[str | None]) -> pa.Array:
    return pa.array(list(strings), TEXT)


def column(rows: pd.DataFrame, name: str) -> pa.Array:
    return _whole(pa.array(rows[name])).cast(TEXT)


def given(rows: pd.DataFrame, name: str) -> pa.Array:
    """A column of text, with nulls where it is empty."""
    cells = column(rows, name)
    return where(pc.not_equal(cells, ""), cells)


def where(condition: Any, text: pa.Array | str) -> pa.Array:
    # Beside a null scalar, pyarrow 21 misplaces the texts of a slice.
    return pc.if_else(condition, _typed(text), pa.nulls(len(condition), TEXT))


def joined(*parts: pa.Array | str) -> pa.Array:
    """Null wherever a part is."""
    return pc.binary_join_element_wise(*map(_typed, (*parts, "")))


def present(*parts: pa.Array | str) -> pa.Array:
    """The parts that are not null, joined."""
    return pc.binary_join_element_wise(*map(_typed, (*parts, "")), null_handling="replace")


def gathered(parts: pa.Array, rows: np.ndarray, count: int, separator: str = "") -> pa.Array:
    """For each of `count` rows, the parts that belong to it, in order. Null if it has none."""
    sizes = np.bincount(rows, minlength=count)
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    lists = pa.LargeListArray.from_arrays(offsets, _whole(parts).take(np.argsort(rows, kind="stable")))
    return where(sizes > 0, pc.binary_join(lists, _typed(separator)))


def each(write: Callable[[Any], str | None], cells: pa.Array) -> pa.Array:
    """Call `write` once for each distinct cell."""
    coded = _whole(cells).dictionary_encode()
    return array(map(write, coded.dictionary.to_pylist())).take(coded.indices)


def look_up(wanted: pa.Array, keys: pa.Array, values: pa.Array) -> pa.Array:
    return _whole(values.take(pc.index_in(wanted, _whole(keys))))


def is_first(table: pa.Table) -> np.ndarray:
    """Which rows repeat no earlier one."""
    return ~table.to_pandas().duplicated().to_numpy()


def literals(cells: pa.Array, language: str = "") -> pa.Array:
    quoted = joined('"', pc.replace_substring(cells, '"', '\\"'), f'"@{language}' if language else '"')
    is_odd = pc.match_substring_regex(cells, f"[{vocabulary.SELDOM_ESCAPED}]")
    return _mended(quoted, cells, is_odd, lambda text: vocabulary.literal(text, language))


def segments(names: pa.Array) -> pa.Array:
    is_odd = pc.invert(pc.match_substring_regex(names, r"^\w[\w. -]*$"))
    return _mended(pc.replace_substring(names, " ", "%20"), names, is_odd, vocabulary.segment)


def url_nodes(urls: pa.Array) -> pa.Array:
    is_odd = pc.invert(pc.match_substring_regex(urls, r"^https?://[\w.-]+/[\w./?&=-]*$"))
    return _mended(joined("<", urls, ">"), urls, is_odd, vocabulary.url_node)


def encoded(texts: pa.Array) -> memoryview:
    """All the texts, one after another, as UTF-8. Arrow holds them so, if none is null."""
    texts = _whole(texts)
    assert texts.type == TEXT and not texts.null_count
    if not len(texts):  # it need not have buffers
        return memoryview(b"")
    _, offsets, data = texts.buffers()
    first, end = np.frombuffer(offsets, "int64", texts.offset + len(texts) + 1)[[texts.offset, -1]]
    return memoryview(data)[first:end]


def _mended(plain: pa.Array, cells: pa.Array, is_odd: pa.Array, write: Callable[[str], str]) -> pa.Array:
    """Most cells need no escaping. The odd ones are written one by one."""
    is_odd = _whole(is_odd).fill_null(False)
    return pc.replace_with_mask(_whole(plain), is_odd, each(write, cells.filter(is_odd)))


def _typed(part: pa.Array | str) -> pa.Array | pa.Scalar:
    return pa.scalar(part, TEXT) if isinstance(part, str) else part


def _whole(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
