"""Observations and facts as arrays of numbers, on which each step of the stage works in place."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tfwin_kb.entity_types import EntityType
from tfwin_kb.groups import numbered
from tfwin_kb.text.columns import Trait

NOTHING = 0  # the number of the empty name, and of the empty role
_MANY_DOCUMENTS = 200


class Source(IntEnum):
    DOCUMENT = 0
    FILE = 1  # of observations
    FACT = 2


class Basis(IntEnum):
    """How a row came by its entity."""

    STATED = 0
    CORPUS = 1  # another sentence gives the person this role there
    DOCUMENT = 2  # the documents that give the person this role are about it
    ARCHIVE = 3  # it is the archive's own country


class Tally(NamedTuple):
    """The distinct rows of some columns, in order."""

    rows: list[tuple[int, ...]]
    weights: list[int]
    which: np.ndarray  # for each chosen row, its place in `rows`

    def items(self) -> Iterator[tuple[tuple[int, ...], int]]:
        return zip(self.rows, self.weights, strict=True)

    def spread(self, answers: Sequence[object]) -> np.ndarray:
        """One answer for each distinct row gives one for each chosen row."""
        return np.array(answers, "int32")[self.which]


@dataclass
class Sightings:
    """Who was seen where. Where only one side is a person, that side is the value.

    Names, types and roles are numbered in alphabetical order, so that no tie is broken by the input's order.
    """

    names: list[str]
    types: list[EntityType]
    roles: list[str]
    entity_type: np.ndarray
    value_type: np.ndarray
    entity: np.ndarray
    value: np.ndarray
    role: np.ndarray
    office: np.ndarray  # the role that stands for all titles of its office: a premier is a prime minister
    alias: np.ndarray  # other names that the document has for the entity, with | between them
    year: np.ndarray  # 0: not known
    day: np.ndarray
    present: np.ndarray  # the value has the role at that time, rather than before or after it
    real: np.ndarray  # not merely supposed
    dates_an_edge: np.ndarray
    is_one_of_many: np.ndarray  # "a director of", "managing director at"
    is_aside: np.ndarray  # the title follows the name, and nothing in it points back: "Ana Ruiz, president"
    is_former: np.ndarray
    is_over: np.ndarray  # the title has "former" or "then"
    recalled_year: np.ndarray  # the time of a row whose sentence looks back, or 0
    weight: np.ndarray  # a document that repeats itself weighs 1
    document: np.ndarray
    traits: np.ndarray
    source: np.ndarray
    basis: np.ndarray = field(init=False)
    _added: dict[str, int] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.basis = np.zeros(len(self.entity), "int8")

    def number(self, name: str) -> int:
        """The number of a label that may not have been seen. One name may thus have two numbers."""
        if name not in self._added:
            self._added[name] = len(self.names)
            self.names.append(name)
        return self._added[name]

    def has(self, trait: int) -> np.ndarray:
        return np.asarray(self.traits & trait != 0)

    def is_of(self, types: np.ndarray, test: Callable[[EntityType], object]) -> np.ndarray:
        return np.array([bool(test(each)) for each in self.types], bool)[types]

    def in_roles(self, test: Callable[[str], object]) -> np.ndarray:
        return np.array([bool(test(each)) for each in self.roles], bool)[self.role]

    def set_aside(self, rows: np.ndarray) -> None:
        self.entity[rows] = self.value[rows] = NOTHING

    @property
    def of_people(self) -> np.ndarray:
        return self.is_of(self.value_type, lambda each: each.is_person) & (self.value != NOTHING)

    @property
    def is_placed(self) -> np.ndarray:
        """Until a bare title is placed, its entity is only what the document is about."""
        return (self.entity != NOTHING) & ~self.has(Trait.UNPLACED)

    @property
    def is_partial(self) -> np.ndarray:
        return self.has(Trait.SHORT_NAME | Trait.HEADLINE)

    @property
    def is_tie(self) -> np.ndarray:
        """Which rows say outright that a person of this full name has a role at this entity."""
        stated = self.is_placed & (self.basis == Basis.STATED)
        return self.of_people & stated & self.has(Trait.TIED) & self.real & ~self.is_partial

    def tally(self, chosen: np.ndarray, *columns: np.ndarray) -> Tally:
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen  # a mask is slow to apply
        picked = [column.take(chosen) for column in columns]
        which, firsts = numbered(*picked)
        weights = np.bincount(which, self.weight.take(chosen), len(firsts)).astype("int64")
        rows = list(zip(*(column[firsts].tolist() for column in picked), strict=True))
        return Tally(rows, weights.tolist(), which)

    def documents(self, rows: np.ndarray, group: np.ndarray) -> np.ndarray:
        """For each of the rows, the number of documents that its group is from."""
        return np.bincount(group[numbered(group, self.document[rows])[1]])[group]

    @property
    def is_large(self) -> bool:
        """Whether there are so many documents that being in only one of them counts against a post."""
        return bool(self.document.max(initial=0) >= _MANY_DOCUMENTS)

    def among(self, column: np.ndarray, numbers: Iterable[int]) -> np.ndarray:
        """Which rows of a column of names hold one of these."""
        wanted = np.zeros(len(self.names), bool)
        wanted[list(numbers)] = True
        return wanted[column]
