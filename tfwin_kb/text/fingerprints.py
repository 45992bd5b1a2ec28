"""Numbers by which the copies of a document are known. They are stored, so their values must stay."""

import hashlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.arrays import bytes_of, to_numpy

_REPRINT_BYTES = 200  # a shorter text may well be written again in another year
_AT_ONCE = 12  # texts; so few stay in the cache
_BLANKS = bytes(range(33))


def fingerprints(documents: pa.RecordBatch, chosen: np.ndarray) -> np.ndarray:
    """A number that copies of a text share, however they are wrapped or capitalised. It is never 0."""
    titles, dates = (documents[name].take(chosen).cast(pa.binary()).to_pylist() for name in ("title", "date"))
    texts = documents["text"].take(chosen)
    sizes = to_numpy(pc.binary_length(texts)).tolist()
    digests = []
    for letters, size, title, date in zip(_letters(texts), sizes, titles, dates, strict=True):
        if len(letters) < _REPRINT_BYTES:
            title = title.lower().translate(None, _BLANKS)
            letters = letters if size else title
            letters += (title + date[:4]) * (len(letters) < _REPRINT_BYTES)
        digests.append(hashlib.sha256(letters).digest()[:8])
    return np.frombuffer(b"".join(digests), np.int64) | 1


def _letters(texts: pa.Array) -> Iterator[bytes]:
    """Each text in lower case, without its blanks."""
    data, starts = bytes_of(pc.ascii_lower(texts))
    for first in range(0, len(texts), _AT_ONCE):
        bounds = starts[first : first + _AT_ONCE + 1]
        some = data[bounds[0] : bounds[-1]]
        kept = np.flatnonzero(some > ord(" "))
        letters = some.take(kept).tobytes()
        yield from (
            letters[start:end] for start, end in pairwise(kept.searchsorted(bounds - bounds[0]).tolist())
        )
