"""The nearest-neighbour classifier of patterns."""

import numpy as np

NEIGHBOURS = 15
_BLOCK_CELLS = 2**22  # distances held at once


def classify(unknown: np.ndarray, examples: np.ndarray, is_positive: np.ndarray) -> np.ndarray:
    """Which unit vectors are positive. The nearest examples vote, by inverse cosine distance."""
    neighbours = min(NEIGHBOURS, len(examples))
    votes = []
    for block in np.array_split(unknown, 1 + len(unknown) * len(examples) // _BLOCK_CELLS):
        distance = (1 - block @ examples.T).clip(min=1e-6)
        nearest = np.argpartition(distance, neighbours - 1, axis=1)[:, :neighbours]
        sides = np.where(is_positive[nearest], 1, -1)
        votes.append((sides / np.take_along_axis(distance, nearest, axis=1)).sum(axis=1))
    return np.concatenate(votes) > 0
