"""Numbers by which the copies of a document are known. They are stored, so their values must stay."""

import hashlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.arrays import bytes_of

_REPRINT_BYTES = 200  # a shorter text may well be written again in another year
_BLANKS = bytes(range(33))


def fingerprints(documents: pa.RecordBatch, chosen: np.ndarray) -> np.ndarray:
    """A number that copies of a text share, however they are wrapped or capitalised. It is never 0."""
    titles, dates = (documents[name].take(chosen).cast(pa.binary()).to_pylist() for name in ("title", "date"))
    data, starts = bytes_of(pc.ascii_lower(documents["text"]))
    rows = zip(starts[chosen].tolist(), starts[chosen + 1].tolist(), titles, dates, strict=True)
    digests = []
    for start, end, title, date in rows:
        text = data[start:end]
        letters = text.compress(text > ord(" ")).tobytes()  # a text at a time, as that stays in the cache
        if len(letters) < _REPRINT_BYTES:
            title = title.lower().translate(None, _BLANKS)
            letters = letters if end > start else title
            letters += (title + date[:4]) * (len(letters) < _REPRINT_BYTES)
        digests.append(hashlib.sha256(letters).digest()[:8])
    return np.frombuffer(b"".join(digests), np.int64) | 1
