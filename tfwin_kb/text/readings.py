"""What the rules find, before it has names and dates."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from tfwin_kb.time.dates import Date


class Whose(IntEnum):
    """Where a role's entity comes from. The last four are what the rules for posts say."""

    STATED = 0  # the pattern
    GIVEN = 1  # another phrase of the document, which gives it to this person
    TOPIC = 2  # what the document is about
    RIVALLED = 3  # the same, where it is about others too
    OPEN = 4  # nowhere yet
    BODY = 5
    COUNTRY = 6
    OTHER = 7


class Reading(NamedTuple):
    """One role of one mention."""

    value: int  # a mention
    entity: int  # a mention, or -1
    whose: int
    role: str
    title: str  # the whole phrase that the role is from, with its qualifiers
    pattern: str  # with the slots of `passage`
    context: str
    place: int  # the token at which the value is named, or a pronoun stands for it
    start: int  # the tokens of the wording
    end: int


class Readings(NamedTuple):
    """The same, as columns."""

    value: np.ndarray
    entity: np.ndarray
    whose: np.ndarray
    role: np.ndarray
    title: np.ndarray
    pattern: np.ndarray
    context: np.ndarray
    place: np.ndarray
    start: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Reading]) -> Self:
        kinds = (object if kind is str else np.intp for kind in Reading.__annotations__.values())
        return cls(*(np.array([row[place] for row in rows], kind) for place, kind in enumerate(kinds)))

    @classmethod
    def stacked(cls, parts: Iterable["Readings"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, chosen: np.ndarray) -> Self:
        return type(self)(*(column[chosen] for column in self))

    def row(self, number: int) -> Reading:
        return Reading._make([column.item(number) for column in self])


class Edge(NamedTuple):
    """The start or the end of a reading's term."""

    reading: int
    event: str
    date: Date | None  # None: about the document's date
    slack: int = 0
