"""The offices that sentences and facts give people outright, to be looked up by name."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from tfwin_kb import names
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.sightings import Sightings

CLEAR_SHARE = 0.8  # of the evidence, for one reading to be taken
NEAR_YEARS = 2
_FADING = 0.35  # what is left of a tie's weight a year away

Place = tuple[int, int]  # an entity's type and name
Reading = TypeVar("Reading")


class Tie(NamedTuple):
    value: int
    office: int
    entity_type: int
    entity: int
    year: int
    present: bool
    weight: int

    @property
    def place(self) -> Place:
        return self.entity_type, self.entity

    def is_near(self, year: int) -> bool:
        return abs(self.year - year) <= NEAR_YEARS or not year or not self.year

    def weight_in(self, year: int) -> float:
        distance = min(abs(self.year - year), NEAR_YEARS + 1) if year and self.year else 0
        return max(self.weight, 0.5) * _FADING**distance


def ties_among(seen: Sightings, chosen: np.ndarray) -> list[Tie]:
    tally = seen.tally(
        chosen, seen.value, seen.office, seen.entity_type, seen.entity, seen.year, seen.present
    )
    return [Tie._make((*row, weight)) for row, weight in tally.items()]


def clear(votes: Iterable[tuple[Reading, float]], share: float = CLEAR_SHARE) -> Reading | None:
    """The reading that has nearly all the weight, if one has."""
    weights: dict[Reading, float] = defaultdict(float)
    for reading, weight in votes:
        weights[reading] += weight
    return next((each for each, weight in weights.items() if weight >= share * sum(weights.values())), None)


class Ties:
    """The ties of the people who are asked about, under any of their spellings."""

    def __init__(self, seen: Sightings, judgements: Judgements, asked: set[tuple[int, int]]) -> None:
        """`asked` holds values, each with an office."""
        self._seen, self._judgements, is_tie = seen, judgements, seen.is_tie
        offices = {office for _, office in asked}
        self._held = seen.tally(is_tie & np.isin(seen.office, list(offices)), seen.value, seen.office).rows
        self._spellings = {each: self._alike(*each) for each in asked}
        needed = {value for value, _ in asked}.union(*self._spellings.values())
        self._of_value: dict[int, list[Tie]] = defaultdict(list)
        for tie in ties_among(seen, is_tie & seen.among(seen.value, needed)):
            self._of_value[tie.value].append(tie)

    def of_person(self, value: int) -> list[Tie]:
        return self._of_value.get(value, [])

    def in_office(self, value: int, office: int) -> list[Tie]:
        """Without those to a type that lacks the title, if there are others: a dateline has no president."""
        ties = [
            tie
            for each in self._spellings[value, office]
            for tie in self.of_person(each)
            if tie.office == office
        ]
        role, types = self._seen.roles[office], self._seen.types
        return [tie for tie in ties if types[tie.entity_type].has_title(role)] or ties

    def _alike(self, value: int, office: int) -> list[int]:
        name, spelled = self._seen.names[value], self._seen.names
        near = {other for key in names.keys(name) for other in self._by_key.get((office, key), ())}
        return [
            other
            for other in sorted(near)
            if other == value
            or (
                names.likeness(name, spelled[other]) >= names.Likeness.STRONG
                and not self._judgements.keep_apart(name, spelled[other])
            )
        ]

    @cached_property
    def _by_key(self) -> dict[tuple[int, str], list[int]]:
        values: dict[tuple[int, str], list[int]] = defaultdict(list)
        for value, office in self._held:
            for key in names.keys(self._seen.names[value]):
                values[office, key].append(value)
        return values
