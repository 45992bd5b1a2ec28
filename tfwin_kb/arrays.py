"""The few array operations from which reading and inference are built."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def before(values: np.ndarray) -> np.ndarray:
    """At each place, the value of the place before it; zero at the first."""
    shifted = np.empty_like(values)
    shifted[:1], shifted[1:] = 0, values[:-1]
    return shifted


def after(values: np.ndarray) -> np.ndarray:
    """At each place, the value of the place after it; zero at the last."""
    shifted = np.empty_like(values)
    shifted[:-1], shifted[-1:] = values[1:], 0
    return shifted


def spread(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Every place in the spans, span by span."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def reduce_spans(operation: np.ufunc, values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The operation over the values of each span, none of which is empty."""
    found, longer = values.take(starts), np.flatnonzero(ends - starts > 1)  # most spans are one word
    starts, ends = starts.take(longer), ends.take(longer)
    lengths = ends - starts
    found[longer] = operation.reduceat(values.take(spread(starts, ends)), np.cumsum(lengths) - lengths)
    return found


def look_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The value of each wanted key among the sorted keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.searchsorted(keys, wanted)
    return np.where(keys.take(places, mode="clip") == wanted, values.take(places, mode="clip"), -1)


def places_in(strings: pa.Array, listed: pa.Array) -> np.ndarray:
    """Where each string stands in the list, or -1."""
    return to_numpy(pc.index_in(strings, listed).fill_null(-1))


def join_spans(words: pa.Array, word: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The words of each span, with a space between them."""
    offsets = np.concatenate([[0], np.cumsum(ends - starts)]).astype(np.int32)
    spans = pa.ListArray.from_arrays(offsets, words.take(word[spread(starts, ends)]))
    return pc.binary_join(spans, " ")


def to_numpy(values: pa.Array) -> np.ndarray:
    return values.to_numpy(zero_copy_only=False)


def bytes_of(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of an array of strings that is no slice, and where each starts. The last start is the end."""
    starts = np.frombuffer(strings.buffers()[1], np.int32, len(strings) + 1)
    return np.frombuffer(strings.buffers()[2], np.uint8, starts[-1]), starts


def cut(data: np.ndarray | bytes, starts: np.ndarray) -> pa.Array:
    """The byte strings between the starts, which share the data's memory."""
    buffers = [None, pa.py_buffer(starts.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), max(len(starts) - 1, 0), buffers)


def strings_at(data: np.ndarray | bytes, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """Some spans of UTF-8, in any order."""
    bounds = np.column_stack([starts, ends]).ravel()
    return cut(data, bounds).take(np.arange(0, len(bounds), 2)).view(pa.string())


def one_of(values: np.ndarray, wanted: bytes) -> np.ndarray:
    """Which of some bytes are among the wanted ones."""
    table = np.zeros(256, bool)
    table[list(wanted)] = True
    return table.take(values)
