"""Grouped arithmetic on numpy arrays, and the one optimiser."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

# Names for the reader only: numpy's own types take a weighted bincount for integers.
Floats: TypeAlias = np.ndarray
Integers: TypeAlias = np.ndarray
Flags: TypeAlias = np.ndarray

_REMEMBERED_STEPS = 6


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def with_year(group: Integers, year: Integers) -> Integers:
    """One key that sorts by group and then by year."""
    return group.astype("int64") * 2**18 + year


def best_of(groups: Integers, scores: np.ndarray, size: int) -> Integers:
    """The first row with each group's highest score; -1 for a group without rows."""
    highest = np.full(size, -np.inf)
    np.maximum.at(highest, groups, scores.astype(float, copy=False))
    rows = np.flatnonzero(scores == highest[groups])[::-1]
    best = np.full(size, -1)
    best[groups[rows]] = rows
    return best


def minimise(
    objective: Callable[[Floats], tuple[float, Floats]], start: Floats, scale: Floats, steps: int
) -> Floats:
    """L-BFGS on a function that gives its value and gradient. `scale` guesses each inverse curvature.

    Importing scipy.optimize would take longer than a whole fit.
    """
    point = start
    value, gradient = objective(point)
    history: list[tuple[Floats, Floats, float]] = []
    for _ in range(steps):
        direction, amounts = -gradient, []
        for move, change, curvature in reversed(history):
            amounts.append(_dot(move, direction) / curvature)
            direction = direction - amounts[-1] * change
        direction = direction * scale
        if history:
            _, change, curvature = history[-1]
            direction *= curvature / _dot(change, scale * change)
        for (move, change, curvature), amount in zip(history, reversed(amounts), strict=True):
            direction += (amount - _dot(change, direction) / curvature) * move
        move = direction / max(1.0, np.abs(direction).max() / 2)
        while (trial := objective(point + move))[0] > value:
            move = move / 3
            if np.abs(move).max() < 1e-6:
                return point
        change = trial[1] - gradient
        if (curvature := _dot(move, change)) > 1e-12:
            history = [*history[1 - _REMEMBERED_STEPS :], (move, change, curvature)]
        point, (value, gradient) = point + move, trial
        if np.abs(move).max() < 2e-3:
            break
    return point


def _dot(left: Floats, right: Floats) -> float:
    # Not BLAS, whose sum depends on its number of threads.
    return float(np.einsum("i,i", left, right))
