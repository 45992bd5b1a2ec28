"""Sets and orders of integers, by way of numpy's plain sort.

That sort uses vector instructions. On half a million different numbers `np.unique`, and so `np.isin` and
the other set operations, take a hundred times as long, and a stable `argsort` ten times.
"""

import numpy as np


def distinct(numbers: np.ndarray) -> np.ndarray:
    """Each number once, in order."""
    ordered = np.sort(numbers)
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return ordered.compress(is_first)


def among(numbers: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Which numbers are among some others, which are in order."""
    if not len(ordered):
        return np.zeros(len(numbers), bool)
    return np.asarray(ordered.take(ordered.searchsorted(numbers), mode="clip") == numbers)


def stable_order(numbers: np.ndarray) -> np.ndarray:
    """The places of the numbers from the least to the greatest. Equal ones keep their order."""
    bits, least = len(numbers).bit_length(), int(numbers.min(initial=0))
    excess = (int(numbers.max(initial=0)) - least).bit_length() + bits - 63
    if excess > 0:  # a stable sort is quick once the high bits are in order
        order = stable_order(numbers >> excess + 1)
        return order.take(np.argsort(numbers.take(order), kind="stable"))
    packed = np.subtract(numbers, least, dtype="int64")
    packed <<= bits
    packed |= np.arange(len(numbers), dtype=np.min_scalar_type(-len(numbers)))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed
