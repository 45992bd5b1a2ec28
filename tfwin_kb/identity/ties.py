"""The offices that sentences and facts give people outright, to be looked up by name."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from tfwin_kb import names, tables
from tfwin_kb.identity import blocks
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.sightings import Sightings

CLEAR_SHARE = 0.8  # of the evidence, for one reading to be taken
NEAR_YEARS = 2
_FADING = 0.35  # what is left of a tie's weight a year away
_LEFT = [_FADING**years for years in range(NEAR_YEARS + 2)]  # it fades no further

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
    place: Place  # the type and the entity again

    def is_near(self, year: int) -> bool:
        return abs(self.year - year) <= NEAR_YEARS or not year or not self.year

    def weight_in(self, year: int) -> float:
        distance = abs(self.year - year) if year and self.year else 0
        return (self.weight if self.weight > 0 else 0.5) * _LEFT[distance if distance <= NEAR_YEARS else -1]


def ties_among(seen: Sightings, chosen: np.ndarray) -> list[Tie]:
    tally = seen.tally(
        chosen, seen.value, seen.office, seen.entity_type, seen.entity, seen.year, seen.present
    )
    columns = [column.tolist() for column in (*tally.columns, tally.weights)]
    return list(map(Tie._make, zip(*columns, zip(*columns[2:4], strict=True), strict=True)))


def clear(votes: Iterable[tuple[Reading, float]], share: float = CLEAR_SHARE) -> Reading | None:
    """The reading that has nearly all the weight, if one has."""
    weights: dict[Reading, float] = defaultdict(float)
    for reading, weight in votes:
        weights[reading] += weight
    least = share * sum(weights.values())
    for reading, weight in weights.items():
        if weight >= least:
            return reading
    return None


class Ties:
    """The ties of the people who are asked about, under any of their spellings."""

    def __init__(self, seen: Sightings, judgements: Judgements, asked: np.ndarray) -> None:
        """`asked` marks the rows whose value and office are asked about."""
        spellings = _spellings(seen, judgements, asked)
        needed = set(seen.names_in(seen.value, asked)).union(*spellings.values())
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
        self.holders = {value for value, _ in spellings}  # who are tied to an office that is asked about

    def of_person(self, value: int) -> list[Tie]:
        return self._of_value.get(value, [])

    def in_office(self, value: int, office: int) -> list[Tie]:
        """Without those to a type that lacks the title, if there are others: a dateline has no president."""
        return self._in_office.get((value, office), [])


def _spellings(
    seen: Sightings, judgements: Judgements, asked: np.ndarray
) -> dict[tuple[int, int], list[int]]:
    """For each value and office, the like names that are tied to that office, if there are any."""
    is_tie = seen.is_tie
    rows = np.flatnonzero(asked | is_tie)
    posts = seen.tally(rows, seen.value, seen.office)
    value, office = posts.columns
    asks, holds = posts.groups.any(asked[rows]), posts.groups.any(is_tie[rows])
    is_asked, is_held = (tables.used_codes(office[marks], len(seen.roles)) for marks in (asks, holds))
    matters = (is_asked & is_held)[office]
    value, office, asks, holds = (column[matters] for column in (value, office, asks, holds))
    item, key = blocks.name_keys(seen.names, value, office)
    one, other = blocks.sharing(item, key, blocks.MOST_NAMESAKES, asks[item], holds[item])

    def are_alike(name: str, other: str) -> bool:
        return names.likeness(name, other) >= names.Likeness.STRONG and not judgements.keep_apart(name, other)

    found = defaultdict(list)
    for own, title in np.column_stack([value, office])[asks & holds].tolist():
        found[own, title].append(own)
    for own, title, like in np.column_stack([value[one], office[one], value[other]]).tolist():
        if are_alike(*sorted((seen.names[own], seen.names[like]))):  # so that a pair is compared once
            insort(found[own, title], like)
    return found
