"""The offices that sentences and facts give people outright, to be looked up by name."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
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
        spellings = _spellings(seen, judgements, asked)
        needed = {value for value, _ in asked}.union(*spellings.values())
        self._of_value: dict[int, list[Tie]] = defaultdict(list)
        for tie in ties_among(seen, seen.is_tie & seen.among(seen.value, needed)):
            self._of_value[tie.value].append(tie)
        has_title = cache(lambda kind, office: seen.types[kind].has_title(seen.roles[office]))
        self._in_office = {}
        for (value, office), alike in spellings.items():
            ties = [tie for each in alike for tie in self.of_person(each) if tie.office == office]
            self._in_office[value, office] = [
                tie for tie in ties if has_title(tie.entity_type, office)
            ] or ties

    def of_person(self, value: int) -> list[Tie]:
        return self._of_value.get(value, [])

    def in_office(self, value: int, office: int) -> list[Tie]:
        """Without those to a type that lacks the title, if there are others: a dateline has no president."""
        return self._in_office.get((value, office), [])


def _spellings(
    seen: Sightings, judgements: Judgements, asked: set[tuple[int, int]]
) -> dict[tuple[int, int], list[int]]:
    """For each value and office, the like names that are tied to that office, if there are any."""
    holders, askers = defaultdict(list), defaultdict(list)
    for value, office in seen.tally(seen.is_tie, seen.value, seen.office).rows:
        holders[office].append(value)
    for value, office in asked:
        askers[office].append(value)

    def are_alike(name: str, other: str) -> bool:
        return names.likeness(name, other) >= names.Likeness.STRONG and not judgements.keep_apart(name, other)

    found, spelled = {}, seen.names
    for office in askers.keys() & holders.keys():
        own, by_key = set(holders[office]), defaultdict(list)
        for value in holders[office]:
            for key in names.keys(spelled[value]):
                by_key[key].append(value)
        for value in askers[office]:
            blocks = (by_key.get(key, ()) for key in names.keys(spelled[value]))
            telling = (block for block in blocks if len(block) <= names.LARGEST_BLOCK)
            near = sorted((own & {value}).union(*telling))
            if alike := [each for each in near if each == value or are_alike(spelled[value], spelled[each])]:
                found[value, office] = alike
    return found
