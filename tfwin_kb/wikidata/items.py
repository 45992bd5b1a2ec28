"""Wikidata's items, and the inquiries that find and describe them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache

from tfwin_kb import entity_types
from tfwin_kb.entity_types import EntityType
from tfwin_kb.mapping import Attribute
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.wikidata import queries
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.source import Row

INSTANCE_OF, COUNTRY, JURISDICTION, CITIZENSHIP, NOBLE_TITLE = "P31", "P17", "P1001", "P27", "P97"
BORN, DIED, FOUNDED, DISSOLVED = "P569", "P570", "P571", "P576"
OCCUPATION, EMPLOYER = "P106", "P108"
LEADS, LED_BY = "P2389", "P2388"  # from an office to the body that it leads, and back
HUMAN = "Q5"

_LONGEST_NAME = 250  # Wikidata's own limit for a label
_QID = re.compile(re.escape(PREFIXES["wd"]) + r"(Q[0-9]+)")
_YEAR = re.compile(r"(-?[0-9]+)-")
# Pages and words that bear a name without being its bearer: disambiguation page, category, list, family name,
# given name, male and female given name, scholarly article.
_MERE_NAMES = frozenset(
    {"Q4167410", "Q4167836", "Q13406463", "Q101352", "Q202444", "Q12308941", "Q11879590", "Q13442814"}
)


@dataclass
class Item:
    qid: str
    labels: list[str] = field(default_factory=list)  # English first
    aliases: list[str] = field(default_factory=list)
    facts: dict[str, set[str]] = field(default_factory=dict)

    def __getitem__(self, fact: str) -> set[str]:
        return self.facts.get(fact, set())

    def __str__(self) -> str:
        return f"{self.label} ({self.qid})" if self.labels else self.qid

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""

    @property
    def names(self) -> list[str]:
        return self.labels + self.aliases

    @property
    def sitelinks(self) -> int:
        return max((int(count) for count in self["sitelinks"] if count.isdecimal()), default=0)

    def years(self, fact: str) -> list[int]:
        return sorted(int(year[1]) for time in self[fact] if (year := _YEAR.match(time)))

    @property
    def merged_into(self) -> str:
        return min(self["sameAs"], default="")

    def is_a(self, entity_type: EntityType) -> bool:
        classes, properties = _signs(entity_type)
        return bool(classes & self[INSTANCE_OF] or properties & self.facts.keys())

    def passes_for(self, entity_type: EntityType) -> bool:
        """It is of the type, or there is no telling: the item has no class, or the type names none."""
        return self.is_a(entity_type) or not self[INSTANCE_OF] or not any(_signs(entity_type))

    def may_be(self, entity_type: EntityType) -> bool:
        """Whether nothing rules the type out. Wikidata has far more classes than a type can list."""
        return _may_be(self[INSTANCE_OF], entity_type)

    def existed(self, first_year: int, last_year: int) -> bool:
        """Whether nothing shows that it began after these years, or ended before them."""
        began, ended = self.years(BORN) + self.years(FOUNDED), self.years(DIED) + self.years(DISSOLVED)
        return not first_year or (
            min(began, default=last_year) <= last_year and first_year <= max(ended, default=first_year)
        )


def qid_of(iri: str) -> str:
    """Empty for an unknown value, or anything else that is not an item."""
    item = _QID.fullmatch(iri)
    return item[1] if item else ""


def labels_in(rows: Iterable[Row]) -> list[str]:
    """English before `mul`."""
    found = sorted({(row.get("language", ""), row["value"]) for row in rows})
    return list(dict.fromkeys(label for _, label in found))


@dataclass(frozen=True)
class Bearers:
    """For each name of a search, the items with exactly that label or alias, and their classes."""

    classes: dict[str, dict[str, set[str]]]

    def of(self, names: Iterable[str], entity_type: EntityType | None = None) -> list[str]:
        """The items with one of these names that may be of the type, in the order of their ids."""
        found = (each for name in names for each in self.classes.get(name, {}).items())
        return sorted({qid for qid, classes in found if _may_be(classes, entity_type)})


class Catalogue:
    """Finds and describes items. All attributes ask for the same facts, so that they share requests."""

    def __init__(self, attributes: Collection[Attribute]) -> None:
        best = {INSTANCE_OF, CITIZENSHIP, COUNTRY, JURISDICTION, NOBLE_TITLE, BORN, DIED, FOUNDED, DISSOLVED}
        best |= {OCCUPATION, EMPLOYER, LEADS, LED_BY}
        ever, incoming = set(), set()
        for attribute in attributes:
            shape = attribute.wikidata
            ever |= {shape.property, *shape.office_from, *shape.holder_from, *shape.inverse, *shape.broader}
            best |= set(shape.office_from)  # an extract may have only the direct triples of these
            best |= _signs(attribute.entity_type)[1] | _signs(attribute.value_type)[1]
            # Few statements point at one person; at a city there may be millions.
            if shape.subject == "entity" and attribute.value_type.is_person:
                incoming.add(shape.property)
        self._description = queries.describe(best, ever, incoming)
        self._items: dict[str, Item] = {}

    def search(self, names: Iterable[str]) -> Inquiry[Bearers]:
        asked = {name for name in names if 0 < len(name) <= _LONGEST_NAME and name.isprintable()}
        # Some engines unescape \u before they parse, even after an escaped backslash.
        asked = {name for name in asked if "\\" not in name}
        answers = yield {queries.SEARCH: asked}
        return Bearers({name: _classes(answers[queries.SEARCH][name]) for name in asked})

    def describe(self, qids: Iterable[str]) -> Inquiry[dict[str, Item]]:
        """In the order of their ids. An item that the source does not have comes back empty."""
        wanted = sorted(set(qids) - {""})
        answers = yield {self._description: wanted}
        for qid in wanted:
            if qid not in self._items:
                self._items[qid] = _item(qid, answers[self._description][qid])
        return {qid: self._items[qid] for qid in wanted}


@cache
def _signs(entity_type: EntityType) -> tuple[frozenset[str], frozenset[str]]:
    """The classes and the properties that show an item to be of a type, or of a narrower one."""
    narrower = (each for each in entity_types.shipped() if each.kind_of == entity_type.name)
    kinds = [each.wikidata for each in (entity_type, *narrower)]
    return (
        frozenset(qid for kind in kinds for qid in kind.classes),
        frozenset(name for kind in kinds for name in kind.properties),
    )


def _may_be(classes: set[str], entity_type: EntityType | None) -> bool:
    if not classes:
        return True
    if entity_type and any(_signs(entity_type)) and (HUMAN in classes) != entity_type.is_person:
        return False
    return not classes & _MERE_NAMES


def _classes(rows: list[Row]) -> dict[str, set[str]]:
    """A row without a class says that the item bears the name. The others only add its classes."""
    found: dict[str, set[str]] = {qid_of(row.get("item", "")): set() for row in rows if "class" not in row}
    for row in rows:
        if kind := qid_of(row.get("class", "")):
            found.get(qid_of(row.get("item", "")), set()).add(kind)
    return {qid: classes for qid, classes in found.items() if qid}


def _item(qid: str, rows: list[Row]) -> Item:
    by_fact = defaultdict(list)
    for row in rows:
        if "fact" in row and "value" in row:
            by_fact[row["fact"].rpartition("/")[2].rpartition("#")[2]].append(row)
    labels, aliases = (labels_in(by_fact.pop(fact, ())) for fact in ("label", "alias"))
    known = {
        fact: {qid_of(value) or value for row in each if not _is_unknown(value := row["value"])}
        for fact, each in by_fact.items()
    }
    return Item(qid, labels, aliases, known)


def _is_unknown(value: str) -> bool:
    return ":" in value and not qid_of(value) and not _YEAR.match(value)
