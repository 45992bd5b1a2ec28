"""What a question asks. The parser builds these values, and the rest of the package reads them.

A term has two sides, its entity and its value, and two edges, its start and its end. A line is the terms of
one office in order. An anchor is the term that a question counts from: Fox's, in "Who succeeded Fox?".
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from tfwin_kb.entity_types import EntityType
from tfwin_kb.mapping import Attribute
from tfwin_kb.time.dates import Date

# The parts of a term.
ENTITY, VALUE, TERM, ATTRIBUTE = "entity", "value", "term", "attribute"
SPELL = "spell"  # terms of one pair with no break between them
# What a time bears on: a term's whole span, one of its edges, or either edge where the value changes.
HELD, START, END, CHANGE = "held", "start", "end", "change"


def has_many_at_once(attribute: Attribute) -> bool:
    """Whether an entity's values stand side by side, as a team's players do, and so form no line."""
    return bool(attribute.invariants) and not attribute.is_exclusive


def side_type(attribute: Attribute, side: str) -> EntityType:
    return attribute.entity_type if side == ENTITY else attribute.value_type


def opposite(side: str) -> str:
    return VALUE if side == ENTITY else ENTITY


class Item(NamedTuple):
    number: int  # in the index; negative for a country that the graph lacks
    iri: str
    label: str
    types: frozenset[str]
    sides: frozenset[tuple[str, str]]  # each attribute that it has a term of, with its side
    is_person: bool = False


class Timing(NamedTuple):
    """A period, as `time.periods` reads it, and the part of a term that it dates."""

    first: Date | None
    last: Date | None
    preposition: str
    text: str
    edge: str = HELD


@dataclass(frozen=True)
class Relation:
    """How a term stands in time to another, the anchor."""

    kind: str  # during, before, after, previous or next
    anchor: Terms
    shared: tuple[str, ...] = ()  # the parts that the two terms have in common
    edge: str = HELD
    anchor_edge: str = HELD
    by_year: bool = False  # "in the year that ..."


@dataclass(frozen=True)
class Order:
    """A place in the order of time."""

    kind: str  # first, last or current
    among: str  # what is being counted off: values, entities or terms
    rivals: Terms
    rank: int = 1
    up_to: bool = False  # "the first three", not "the third"
    edge: str = HELD
    of_mandates: bool = False  # "her second term", which one statement may join to her first


@dataclass(frozen=True)
class Measure:
    """A test on a total: "the longest", "the most terms", "more than ten years"."""

    quantity: str  # years, or the part that is counted
    per: tuple[str, ...]
    rivals: Terms
    test: str  # most, least, or a comparison such as >=
    number: int = 1  # the rank, or what the total is compared with
    than: Terms | None = None  # whose total it is compared with, in place of a number


@dataclass(frozen=True)
class Terms:
    """A description of some terms. Where it names no entity, or no value, any will do."""

    attributes: tuple[Attribute, ...]
    entities: tuple[Item, ...] = ()
    values: tuple[Item, ...] = ()
    role: str = ""  # a title that names the attribute only for some entities, such as "chancellor"
    timings: tuple[Timing, ...] = ()
    relations: tuple[Relation, ...] = ()
    choice: Order | Measure | None = None
    has_ended: bool | None = None
    end_cause: str = ""
    is_acting: bool = False

    def named(self, side: str) -> tuple[Item, ...]:
        return self.entities if side == ENTITY else self.values

    def naming(self, side: str, items: tuple[Item, ...]) -> Terms:
        return replace(self, entities=items) if side == ENTITY else replace(self, values=items)

    def sides(self) -> dict[str, set[int]]:
        """The numbers of the items on each side that names any."""
        return {
            side: {item.number for item in items} for side in (ENTITY, VALUE) if (items := self.named(side))
        }

    def bare(self) -> Terms:
        """The same names, whatever the time."""
        return Terms(self.attributes, self.entities, self.values, self.role)

    def obeys(self, invariant: str) -> bool:
        return all(attribute.obeys(invariant) for attribute in self.attributes)

    @property
    def is_current(self) -> bool:
        return self.has_ended is False or (isinstance(self.choice, Order) and self.choice.kind == "current")


@dataclass(frozen=True)
class Question:
    wanted: str  # value, entity, position, rank, start, end, span, length, count or truth
    terms: Terms
    counted: str = ""  # the part that a count is of
    with_length: bool = False  # "..., and for how long?"
    is_about_today: bool = False
    is_about_the_leader: bool = False  # of several offices that lead an entity, only the highest is meant
    counts_mandates: bool = False  # "how many terms", unlike "how many times"
    remarks: tuple[str, ...] = ()  # where the question was read as another, which the answer must say
