"""Keeping a large archive's columns in temporary files, which the system pages in as they are used.

Such a column is an ordinary array that cannot be changed. Its file has no name, so it goes with the array.
"""

import mmap
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from tfwin_kb.errors import TfwinError

ROWS_IN_MEMORY = 1_000_000  # a longer column goes to the disk

_mapped: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()


class Growing:
    """Numbers that come in thousands of pieces. Held as such, they would leave holes in the memory."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(8 * ROWS_IN_MEMORY)  # noqa: SIM115
        self._pieces: list[tuple[np.dtype, int]] = []  # the type and the bytes of each
        weakref.finalize(self, self._file.close)

    def extend(self, numbers: np.ndarray) -> None:
        self._pieces.append((numbers.dtype, numbers.nbytes))
        with _naming_the_folder():
            self._file.write(numbers.data)

    def pieces(self) -> Iterator[np.ndarray]:
        """As they came, each with its own type."""
        with _naming_the_folder():
            self._file.seek(0)
            for kind, size in self._pieces:
                yield np.frombuffer(self._file.read(size), kind)

    def whole(self) -> np.ndarray:
        """Of pieces that have one type."""
        kind = self._pieces[0][0]
        if self._file.tell() > ROWS_IN_MEMORY * kind.itemsize:
            with _naming_the_folder():
                return _read(self._file, kind)
        return np.concatenate(list(self.pieces()))


def spilled(numbers: np.ndarray) -> np.ndarray:
    """The same numbers, from the disk if they are many."""
    if len(numbers) <= ROWS_IN_MEMORY or _is_spilled(numbers):
        return numbers
    with _naming_the_folder(), tempfile.TemporaryFile() as file:
        file.write(np.ascontiguousarray(numbers).data)
        return _read(file, numbers.dtype)


def spilled_table(table: pd.DataFrame, rows: np.ndarray | None = None) -> pd.DataFrame:
    """The table, or some of its rows. Only one column at a time is in memory."""

    def moved(column: Any) -> Any:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return pd.Categorical.from_codes(moved(column.array.codes), dtype=column.dtype, validate=False)
        if not isinstance(column.dtype, np.dtype) or column.dtype.kind not in "biuf":
            return column.array if rows is None else column.array.take(rows)
        numbers = np.asarray(column) if rows is None else np.asarray(column).take(rows)
        page_out()
        return spilled(numbers)

    return pd.DataFrame({name: moved(column) for name, column in table.items()}, copy=False)


def page_out() -> None:
    """Let go of what has been paged in. The system would do so only when it runs short."""
    for each in list(_mapped):
        each.madvise(mmap.MADV_DONTNEED)


def _read(file: Any, kind: np.dtype) -> np.ndarray:
    descriptor = file.fileno()
    file.flush()
    _mapped.add(content := mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ))
    return np.frombuffer(content, kind)


def _is_spilled(numbers: Any) -> bool:
    while isinstance(numbers, np.ndarray):
        numbers = numbers.base
    return isinstance(numbers, memoryview) and isinstance(numbers.obj, mmap.mmap)


@contextmanager
def _naming_the_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TfwinError(
            f"cannot keep temporary files in {tempfile.gettempdir()}: {error.strerror or error}; "
            "set TMPDIR to a folder with more room"
        ) from None
