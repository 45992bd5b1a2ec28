"""Sets of tokens, with one bit for each token. Rules combine them by the hundred, 64 tokens at a step."""

from typing import Literal

import numpy as np

_CROWDED = 7  # marks among 64 places


class Marks:
    """Like an array of booleans that never changes: it has `&`, `|` and `~`, and is indexed by places."""

    def __init__(self, bits: np.ndarray, length: int) -> None:
        self.bits, self._length = bits, length  # the bits beyond the length mean nothing
        self._booleans: np.ndarray | None = None

    @classmethod
    def of(cls, values: np.ndarray) -> "Marks":
        """The places whose value is true, or not zero."""
        packed, bits = np.packbits(values, bitorder="little"), np.zeros(len(values) // 64 + 1, "<u8")
        bits.view(np.uint8)[: len(packed)] = packed
        return cls(bits, len(values))

    @classmethod
    def at(cls, places: np.ndarray, length: int) -> "Marks":
        chosen = np.zeros(length, bool)
        chosen[places] = True
        return cls.of(chosen)

    def __len__(self) -> int:
        return self._length

    def __and__(self, other: "Marks") -> "Marks":
        return Marks(self.bits & other.bits, self._length)

    def __or__(self, other: "Marks") -> "Marks":
        return Marks(self.bits | other.bits, self._length)

    def __invert__(self) -> "Marks":
        return Marks(~self.bits, self._length)

    def __getitem__(self, places: np.ndarray) -> np.ndarray:
        return self.booleans.take(places)

    def take(self, places: np.ndarray, mode: Literal["clip", "wrap"]) -> np.ndarray:
        return self.booleans.take(places, mode=mode)

    def places(self) -> np.ndarray:
        """numpy is slow to search booleans of which few are true, so the empty bytes are left out first."""
        if np.bitwise_count(self.bits).sum() > len(self.bits) * _CROWDED:
            return np.flatnonzero(self.booleans)
        filled = np.flatnonzero(self._bytes != 0)
        found = np.flatnonzero(np.unpackbits(self._bytes.take(filled), bitorder="little").view(bool))
        places = (filled << 3).take(found >> 3) | (found & 7)
        return places[: places.searchsorted(self._length)]

    @property
    def booleans(self) -> np.ndarray:
        if self._booleans is None:
            self._booleans = np.unpackbits(self._bytes, count=self._length, bitorder="little").view(bool)
        return self._booleans

    @property
    def _bytes(self) -> np.ndarray:
        return self.bits.astype("<u8", copy=False).view(np.uint8)


def places_of(values: np.ndarray) -> np.ndarray:
    """The same as `np.flatnonzero`, and several times as fast where it finds few among many."""
    return Marks.of(values).places()


def before(marks: Marks) -> Marks:
    """At each place, the mark of the place before it; none at the first."""
    bits = marks.bits << 1
    bits[1:] |= marks.bits[:-1] >> 63
    return Marks(bits, len(marks))


def after(marks: Marks) -> Marks:
    """At each place, the mark of the place after it; none at the last."""
    source = marks.bits.copy()
    source[-1] &= (1 << len(marks) % 64) - 1
    bits = source >> 1
    bits[:-1] |= source[1:] << 63
    return Marks(bits, len(marks))


def runs(member: Marks, breaks: Marks) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of the stretches of members. A new stretch starts at each break."""
    continues = member & before(member) & ~breaks
    return (member & ~continues).places(), (member & ~after(continues)).places() + 1
