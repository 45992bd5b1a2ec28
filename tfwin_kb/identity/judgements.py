"""What people have settled about two names."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tfwin_kb import names
from tfwin_kb.identity.sightings import NOTHING, Sightings


class Judgement(NamedTuple):
    same: bool
    name: str
    other_name: str


class Judgements:
    """They hold for every spelling that differs from theirs only in case, accents or punctuation."""

    def __init__(self, given: Iterable[Judgement], seen: Sightings) -> None:
        pairs = {(bool(same), *_folded(one, other)) for same, one, other in given}
        self._seen = seen
        self._apart = {(one, other) for same, one, other in pairs if not same}
        self._same = sorted({(one, other) for same, one, other in pairs if same} - self._apart)
        self._judged = {name for _, one, other in pairs for name in (one, other)}
        self._folded: list[str] = []
        self.keeps_any_apart = bool(self._apart)

    def keep_apart(self, one: str, other: str) -> bool:
        return self.keeps_any_apart and _folded(one, other) in self._apart

    def join(self, spelled: np.ndarray, labelled: np.ndarray, chosen: np.ndarray) -> None:
        """Give one label to all that is labelled like either of two names that are the same."""
        numbers = self._numbers() if self._same else {}
        for pair in self._same:
            sides = [
                chosen
                & (np.isin(spelled, numbers[name]) | np.isin(labelled, numbers[name]))
                & (labelled != NOTHING)
                for name in pair
            ]
            if all(side.any() for side in sides):
                labels = [self._commonest(labelled, side) for side in sides]
                joined = sides[0] | sides[1] | (chosen & np.isin(labelled, labels))
                labelled[joined] = self._commonest(labelled, joined)

    def _numbers(self) -> dict[str, list[int]]:
        self._folded += map(names.fold, self._seen.names[len(self._folded) :])
        numbers: dict[str, list[int]] = {name: [] for name in self._judged}
        for number, name in enumerate(self._folded):
            if name in numbers:
                numbers[name].append(number)
        return numbers

    def _commonest(self, labelled: np.ndarray, chosen: np.ndarray) -> int:
        counts = Counter({label: weight for (label,), weight in self._seen.tally(chosen, labelled).items()})
        # A surname alone is no label, however common.
        return max(counts, key=lambda label: (len(names.words(self._seen.names[label])) > 1, counts[label]))


def _folded(one: str, other: str) -> tuple[str, str]:
    first, second = sorted((names.fold(one), names.fold(other)))
    return first, second
