"""Rows of different lengths, laid end to end in one array."""

from itertools import pairwise

import numpy as np

from tfwin_kb.groups import starts_run

_NEGLIGIBLE = -100.0  # as a logarithm


class Rows:
    """Where each row lies in the array. None is empty."""

    def __init__(self, lengths: np.ndarray) -> None:
        self.lengths, self.size = lengths, int(lengths.sum())
        self.lasts = np.cumsum(lengths) - 1
        self.firsts = self.lasts - lengths + 1

    def repeated(self, by_row: np.ndarray) -> np.ndarray:
        return by_row.repeat(self.lengths)

    def counted_from(self, by_row: np.ndarray) -> np.ndarray:
        """Consecutive numbers in each row."""
        return np.arange(self.size) + self.repeated(by_row - self.firsts)

    def reduced(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        return operation.reduceat(values, self.firsts)

    def accumulated(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        """Along each row. Neighbours of one length are taken together, so sorted lengths are quickest."""
        found, runs = np.empty_like(values), np.flatnonzero(starts_run(self.lengths))
        bounds = pairwise([*self.firsts[runs].tolist(), self.size])
        for (first, end), length in zip(bounds, self.lengths[runs].tolist(), strict=True):
            operation.accumulate(
                values[first:end].reshape(-1, length), 1, out=found[first:end].reshape(-1, length)
            )
        return found

    def scaled(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The greatest of each row's logarithms, and the plain numbers as shares of that greatest one."""
        top = self.reduced(np.maximum, weights)
        return top, exp(weights - self.repeated(top))


def exp(exponents: np.ndarray) -> np.ndarray:
    """As `np.exp`, which takes eight times as long where it underflows."""
    return np.exp(np.maximum(exponents, _NEGLIGIBLE))
