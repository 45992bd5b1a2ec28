"""What a question asks. The parser builds these values, and the query writer reads them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from tfwin_kb.mapping import Attribute
from tfwin_kb.time.dates import Date

# The parts of a term.
ENTITY, VALUE, TERM, ATTRIBUTE = "entity", "value", "term", "attribute"
# What a time bears on: a term's whole span, or one of its edges.
HELD, START, END = "held", "start", "end"

# Wikidata's properties that hold both ways: spouse, unmarried partner, sibling, twinned body, shared border.
_SYMMETRIC = frozenset({"P26", "P451", "P3373", "P190", "P47"})


def is_symmetric(attribute: Attribute) -> bool:
    return attribute.wikidata.property in _SYMMETRIC


def has_many_at_once(attribute: Attribute) -> bool:
    """Whether an entity's values stand side by side, as a team's players do, and so form no line."""
    return bool(attribute.invariants) and not attribute.is_exclusive


def opposite(side: str) -> str:
    return VALUE if side == ENTITY else ENTITY


class Item(NamedTuple):
    iri: str
    label: str
    types: frozenset[str]
    roles: frozenset[tuple[str, str]]  # each attribute that it has a term of, with its side


class Period(NamedTuple):
    """A stretch of time. Both ends belong to it, and None leaves one open."""

    first: Date | None
    last: Date | None
    preposition: str  # in, between, from, "from to", until, since, by, before, after or throughout
    text: str
    edge: str = HELD

    def limits(self) -> tuple[Date | None, Date | None]:
        """A term must reach the first of these dates, and start by the second."""
        return (self.last, self.first) if self.preposition == "throughout" else (self.first, self.last)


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
    periods: tuple[Period, ...] = ()
    relations: tuple[Relation, ...] = ()
    choice: Order | Measure | None = None
    has_ended: bool | None = None

    def named(self, side: str) -> tuple[Item, ...]:
        return self.entities if side == ENTITY else self.values

    def naming(self, side: str, items: tuple[Item, ...]) -> Terms:
        return replace(self, entities=items) if side == ENTITY else replace(self, values=items)

    def bare(self) -> Terms:
        """The same names, whatever the time."""
        return Terms(self.attributes, self.entities, self.values)

    def anchors(self) -> list[Terms]:
        """The other terms with which these are compared."""
        than = self.choice.than if isinstance(self.choice, Measure) else None
        return [relation.anchor for relation in self.relations] + ([than] if than else [])

    def obeys(self, invariant: str) -> bool:
        return all(attribute.obeys(invariant) for attribute in self.attributes)


@dataclass(frozen=True)
class Question:
    wanted: str  # value, entity, position, start, end, span, length, count or truth
    terms: Terms
    counted: str = ""  # the part that a count is of
    with_length: bool = False  # "..., and for how long?"
    is_about_today: bool = False
