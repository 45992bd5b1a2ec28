"""Observations and facts as arrays of numbers, on which each step of the stage works in place."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from enum import IntEnum
from functools import cached_property

import numpy as np

from tfwin_kb.entity_types import EntityType
from tfwin_kb.groups import Groups, starts_run
from tfwin_kb.ordering import in_order
from tfwin_kb.sorting import distinct, stable_order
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


class Tally:
    """The distinct rows of some columns, in order. What is not asked for is not worked out."""

    def __init__(self, chosen: np.ndarray, columns: Sequence[np.ndarray], weight: np.ndarray) -> None:
        self._chosen, self._weight = chosen, weight
        self.groups = Groups(*(column.take(chosen) for column in columns))  # of the chosen rows
        firsts = chosen[self.groups.firsts]
        self.columns = [column.take(firsts) for column in columns]

    @cached_property
    def rows(self) -> list[tuple[int, ...]]:
        return list(zip(*(column.tolist() for column in self.columns), strict=True))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.groups.total(self._weight.take(self._chosen))

    def items(self) -> Iterator[tuple[tuple[int, ...], int]]:
        return zip(self.rows, self.weights.tolist(), strict=True)

    def weighed_rows(self) -> Iterator[tuple[int, ...]]:
        """Each row with its weight at the end."""
        return zip(*(column.tolist() for column in (*self.columns, self.weights)), strict=True)

    def starting_with(self, number: int) -> list[tuple[int, ...]]:
        """The rows that have this number in their first column, each with its weight at the end."""
        rows, firsts = self._index
        return rows[bisect_left(firsts, number) : bisect_right(firsts, number)]

    @cached_property
    def _index(self) -> tuple[list[tuple[int, ...]], list[int]]:
        return list(self.weighed_rows()), self.columns[0].tolist()

    def spread(self, answers: Sequence[object] | np.ndarray) -> np.ndarray:
        """One answer for each distinct row gives one for each chosen row."""
        return self.groups.spread(np.array(answers, "int32"))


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
    turned: np.ndarray  # its two sides were given the other way round
    basis: np.ndarray = field(init=False)
    spelled_entity: np.ndarray = field(init=False)  # before any step
    spelled_value: np.ndarray = field(init=False)
    origin: np.ndarray = field(init=False)  # the row's place as it was given
    _added: dict[str, int] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.basis = np.zeros(len(self.entity), "int8")
        self.turn()
        self.spelled_entity, self.spelled_value = self.entity.copy(), self.value.copy()
        self.origin = np.arange(len(self.entity), dtype=np.min_scalar_type(len(self.entity)))

    def turn(self, *others: tuple[np.ndarray, np.ndarray]) -> None:
        """Exchange the two sides of the turned rows, in some other pairs of columns too."""
        rows = np.flatnonzero(self.turned)
        for one, other in ((self.entity, self.value), (self.entity_type, self.value_type), *others):
            one[rows], other[rows] = other[rows], one[rows]

    def sort(self) -> None:
        """Make neighbours of like rows, so that `Groups` has few runs to sort however many rows there are."""
        order = in_order(self.value, self.office, self.entity, self.present, self.day)
        for each in fields(self):
            if isinstance(column := getattr(self, each.name), np.ndarray):
                setattr(self, each.name, column.take(order))

    def as_given(self, chosen: np.ndarray) -> np.ndarray:
        """The places of the chosen rows, in the order in which they were given."""
        rows = np.flatnonzero(chosen)
        return rows[stable_order(self.origin[rows])]

    def number(self, name: str) -> int:
        """The number of a label that may not have been seen. One name may thus have two numbers."""
        if name not in self._added:
            self._added[name] = len(self.names)
            self.names.append(name)
        return self._added[name]

    def has(self, trait: int) -> np.ndarray:
        return np.asarray(self.traits & trait != 0)

    def is_of(self, types: np.ndarray, test: Callable[[EntityType], object]) -> np.ndarray:
        found = np.zeros(len(types), bool)
        for number, each in enumerate(self.types):  # they are so few that this beats a look-up
            if test(each):
                found |= types == number
        return found

    def in_roles(self, test: Callable[[str], object]) -> np.ndarray:
        return np.array([bool(test(each)) for each in self.roles], bool).take(self.role)

    def set_aside(self, rows: np.ndarray) -> None:
        self.entity[rows] = self.value[rows] = NOTHING

    def is_from(self, source: Source) -> np.ndarray:
        return np.asarray(self.source == source.value)  # numpy would widen the column for an enum

    def rests_on(self, basis: Basis) -> np.ndarray:
        return np.asarray(self.basis == basis.value)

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
        stated = self.is_placed & self.rests_on(Basis.STATED)
        return self.of_people & stated & self.has(Trait.TIED) & self.real & ~self.is_partial

    def tally(self, chosen: np.ndarray, *columns: np.ndarray) -> Tally:
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen  # a mask is slow to apply
        return Tally(chosen, columns, self.weight)

    def groups(self, rows: np.ndarray, *columns: np.ndarray) -> Groups:
        return Groups(*(column.take(rows) for column in columns))

    def names_in(self, column: np.ndarray, chosen: np.ndarray) -> list[int]:
        """The distinct numbers in the chosen rows of a column of names, in order."""
        numbers: list[int] = distinct(column[chosen & starts_run(chosen, column)]).tolist()
        return numbers

    def beside(self, chosen: np.ndarray) -> np.ndarray:
        """The rows that share a document with a chosen one, and a value too, if not with the same one."""
        is_wanted = np.zeros(self.document.max(initial=0) + 1, bool)
        is_wanted[self.document[chosen]] = True
        values = self.names_in(self.value, chosen)
        return np.asarray(is_wanted.take(self.document) & self.among(self.value, values))

    @property
    def is_large(self) -> bool:
        """Whether there are so many documents that being in only one of them counts against a post."""
        return bool(self.document.max(initial=0) >= _MANY_DOCUMENTS)

    def among(self, column: np.ndarray, numbers: Iterable[int]) -> np.ndarray:
        """Which rows of a column of names hold one of these."""
        wanted = np.zeros(len(self.names), bool)
        wanted[numbers if isinstance(numbers, np.ndarray) else list(numbers)] = True
        return wanted.take(column)
