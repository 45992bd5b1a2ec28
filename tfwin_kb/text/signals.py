"""Each pair's time under both signals."""

from functools import lru_cache

import numpy as np
import pyarrow as pa

from tfwin_kb.settings import SIGNALS
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import reduce_spans, to_numpy
from tfwin_kb.text.edges import timings
from tfwin_kb.text.pairs import Pairs
from tfwin_kb.text.units import Units
from tfwin_kb.time.dates import Date, date_or_none

_TAG_WINDOW = 20  # words on either side of a pair in which its time tag is sought, as in the paper
_CUE_BEFORE, _CUE_AFTER = 3, 6
_LEAD_TOKENS = 45  # a headline, a dateline and the start of the first sentence
_EDGES = ("", "start", "end")
_NO_DATE = Date(0)


def signals(
    units: Units, pairs: Pairs, wording: np.ndarray, dates: pa.DictionaryArray, position: np.ndarray
) -> tuple[np.ndarray, dict[str, pa.Array]]:
    """A row for each pair's `post` signal, and one for each date that its sentence gives it.

    Returns the pair of each row, and the columns signal, edge, year, month and day.
    """
    published, which = list(map(_read_date, dates.dictionary.to_pylist())), to_numpy(dates.indices)
    first, last = units.sentence_around(pairs.start)

    def window(words_before: int, words_after: int) -> tuple[np.ndarray, np.ndarray]:
        return np.maximum(first, pairs.start - words_before), np.minimum(last, pairs.end + words_after)

    left, right = window(_TAG_WINDOW, _TAG_WINDOW)
    # Only these need to be read in Python.
    timely = reduce_spans(np.bitwise_or, units.flags, left, right) & lx.TIME != 0
    timely |= reduce_spans(np.bitwise_or, units.flags, *window(_CUE_BEFORE, _CUE_AFTER)) & lx.CUE != 0
    start, end = pairs.start[timely], pairs.end[timely]
    contexts = zip(
        units.words(left[timely], start),
        units.words(start, end),
        units.words(end, right[timely]),
        wording[timely],
        [published[each] for each in which[timely].tolist()],
        (position[timely] < _LEAD_TOKENS).tolist(),
        strict=True,
    )
    read = [
        (row, SIGNALS.index(signal), _EDGES.index(edge), *(date or _NO_DATE))
        for row, context in zip(np.flatnonzero(timely).tolist(), contexts, strict=True)
        for signal, date, edge in timings(*context)
    ]
    posted = np.array([each or _NO_DATE for each in published])[which[~timely]]
    unread = np.column_stack([np.flatnonzero(~timely), np.zeros((len(posted), 2), int), posted])
    row, signal, edge, year, month, day = np.concatenate([unread, np.array(read, int).reshape(-1, 6)]).T
    return row, {
        "signal": pa.DictionaryArray.from_arrays(signal.astype(np.int8), SIGNALS),
        "edge": pa.DictionaryArray.from_arrays(edge.astype(np.int8), _EDGES),
        "year": pa.array(year.astype(np.int16)),
        "month": pa.array(month.astype(np.int8)),
        "day": pa.array(day.astype(np.int8)),
    }


_read_date = lru_cache(maxsize=1 << 15)(date_or_none)
