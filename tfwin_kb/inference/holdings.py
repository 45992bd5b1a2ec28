"""The pairs that TFWIN has accepted, each with one interval, and what the invariants then allow."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tfwin_kb.inference.tuples import Tuples
from tfwin_kb.mapping import INVARIANTS_BY_SIDE

_NEVER = 2**15  # beyond every year, on either side


class _Rule(NamedTuple):
    """The pairs of one owner (an entity, or a value) exclude each other."""

    owner: np.ndarray  # of each pair
    ever: bool  # and not only while they overlap
    accepted: defaultdict[int, list[int]]  # pairs by owner


class Holdings:
    def __init__(self, tuples: Tuples, invariants: frozenset[str]) -> None:
        self._tuples = tuples
        self.first = np.full(len(tuples.pair_entity), _NEVER)
        self.last = np.full(len(tuples.pair_entity), -_NEVER)
        self._rules = [
            _Rule(tuples.owners[side], ever in invariants, defaultdict(list))
            for side, (ever, at_a_time) in INVARIANTS_BY_SIDE.items()
            if invariants & {ever, at_a_time}
        ]

    @property
    def is_held(self) -> np.ndarray:
        """Which pairs have an interval."""
        return self.first <= self.last

    def accept_until_conflict(self, ranked: np.ndarray) -> np.ndarray:
        """Stretch each tuple's pair to its year until one would break an invariant. Gives those taken."""
        taken = 0
        for number in ranked:
            pair, year = int(self._tuples.pair[number]), self._tuples.year[number]
            first, last = min(self.first[pair], year), max(self.last[pair], year)
            if any(self._clashes(pair, first, last)):
                break
            if self.first[pair] == _NEVER:
                for rule in self._rules:
                    rule.accepted[rule.owner[pair]].append(pair)
            self.first[pair], self.last[pair] = first, last
            taken += 1
        return ranked[:taken]

    def _clashes(self, pair: int, first: int, last: int) -> Iterator[bool]:
        for rule in self._rules:
            for other in rule.accepted.get(rule.owner[pair], ()):
                yield other != pair and (
                    rule.ever or (self.first[other] <= last and first <= self.last[other])
                )

    def touched_by(self, changed: np.ndarray) -> np.ndarray:
        """Which pairs could get other labels when the intervals of some pairs change."""
        touched = np.zeros(len(self.first), bool)
        touched[changed] = True
        for rule in self._rules:
            touched |= np.isin(rule.owner, rule.owner[changed], kind="table")
        return touched

    def label(self, numbers: np.ndarray) -> np.ndarray:
        """For some tuples: 1 inside their pair's interval, -1 where accepting breaks an invariant, else 0."""
        pair, year = self._tuples.pair[numbers], self._tuples.year[numbers]
        inside = (self.first[pair] <= year) & (year <= self.last[pair])
        return inside.astype("int64") - (self.rival(numbers) >= 0)

    def rival(self, numbers: np.ndarray) -> np.ndarray:
        """For some tuples, an accepted pair that stands in their way, or -1."""
        pair, year = self._tuples.pair[numbers], self._tuples.year[numbers]
        first, last = np.minimum(self.first[pair], year), np.maximum(self.last[pair], year)
        found = np.full(len(pair), -1)
        held = np.flatnonzero(self.is_held)
        for rule in self._rules:
            # Each owner gets its own stretch of one number line, on which accepted intervals never overlap.
            held_offset, offset = rule.owner[held] * 4 * _NEVER, rule.owner[pair] * 4 * _NEVER
            order = np.argsort(held_offset + self.first[held])
            in_order, held_offset = held[order], held_offset[order]
            since, until = (-_NEVER, _NEVER) if rule.ever else (first, last)
            begin = np.searchsorted(held_offset + self.last[in_order], offset + since)
            end = np.searchsorted(held_offset + self.first[in_order], offset + until, "right")
            begin += in_order.take(begin, mode="clip") == pair  # a pair is not its own rival
            found = np.where(begin < end, in_order.take(begin, mode="clip"), found)
        return found
