"""Wikidata's items, and the inquiries that find and describe them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from tfwin_kb.mapping import Attribute
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.wikidata import queries
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.source import Row

INSTANCE_OF, COUNTRY, JURISDICTION, CITIZENSHIP, NOBLE_TITLE = "P31", "P17", "P1001", "P27", "P97"
BORN, DIED, FOUNDED, DISSOLVED = "P569", "P570", "P571", "P576"
HUMAN = "Q5"

_LONGEST_NAME = 250  # Wikidata's own limit for a label
_QID = re.compile(re.escape(PREFIXES["wd"]) + r"(Q[0-9]+)")
_YEAR = re.compile(r"(-?[0-9]+)-")


@dataclass(frozen=True)
class Kind:
    """How to tell that an item is of a mapping's type: by its class, or by a property that it has."""

    classes: frozenset[str]
    properties: frozenset[str] = frozenset()


def _kind(classes: str, properties: str = "") -> Kind:
    return Kind(frozenset(classes.split()), frozenset(properties.split()))


KINDS = {
    "PERSON": _kind(HUMAN),
    # country, sovereign state, historical country, state with limited recognition, state; ISO 3166 code
    "COUNTRY": _kind("Q6256 Q3624078 Q3024240 Q15634554 Q7275", "P297"),
    # city, big city, capital city, town, human settlement; population
    "CITY": _kind("Q515 Q1549591 Q5119 Q3957 Q486972", "P1082"),
    # sports team, sports club, football club, baseball team, basketball team, national football team; venue
    "TEAM": _kind("Q12973014 Q847017 Q476028 Q13027888 Q13393265 Q6979593", "P115"),
    # organization, business, enterprise, company, public company; headquarters
    "ORGANIZATION": _kind("Q43229 Q4830453 Q6881511 Q783794 Q891723", "P159"),
}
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

    def is_a(self, type_name: str) -> bool:
        kind = KINDS.get(type_name)
        return bool(kind and (kind.classes & self[INSTANCE_OF] or kind.properties & self.facts.keys()))

    def may_be(self, type_name: str) -> bool:
        return _may_be(self[INSTANCE_OF], type_name)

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


def labels_in(rows: Iterable[Row], column: str) -> list[str]:
    """English before `mul`."""
    found = sorted({(row.get("language", ""), row[column]) for row in rows if column in row})
    return list(dict.fromkeys(label for _, label in found))


class Catalogue:
    """Finds and describes items. All attributes ask for the same facts, so that they share requests."""

    def __init__(self, attributes: Collection[Attribute]) -> None:
        best = {INSTANCE_OF, CITIZENSHIP, COUNTRY, JURISDICTION, NOBLE_TITLE, BORN, DIED, FOUNDED, DISSOLVED}
        ever = set()
        for attribute in attributes:
            shape = attribute.wikidata
            ever |= {shape.property, *shape.office_from, *shape.holder_from, *shape.inverse}
            best |= set(shape.office_from)  # an extract may have only the direct triples of these
            for type_name in KINDS.keys() & {attribute.entity, attribute.value}:
                best |= KINDS[type_name].properties
        self._description = queries.describe(best, ever)
        self._items: dict[str, Item] = {}

    def search(self, types_by_name: Collection[tuple[str, str]]) -> Inquiry[dict[tuple[str, str], set[str]]]:
        """For each (name, type), the items with exactly that label or alias that may be of the type."""
        asked = {name for name, _ in types_by_name if 0 < len(name) <= _LONGEST_NAME and name.isprintable()}
        # Some engines unescape \u before they parse, even after an escaped backslash.
        asked = {name for name in asked if "\\" not in name}
        answers = yield {queries.SEARCH: asked}
        found = {}
        for name, type_name in types_by_name:
            classes = defaultdict(set)
            for row in answers[queries.SEARCH][name] if name in asked else ():
                classes[qid_of(row.get("item", ""))].add(qid_of(row.get("class", "")))
            found[name, type_name] = {
                qid for qid, kinds in classes.items() if qid and _may_be(kinds - {""}, type_name)
            }
        return found

    def describe(self, qids: Iterable[str]) -> Inquiry[dict[str, Item]]:
        """In the order of their ids. An item that the source does not have comes back empty."""
        wanted = sorted(set(qids) - {""})
        answers = yield {self._description: wanted}
        for qid in wanted:
            if qid not in self._items:
                self._items[qid] = _item(qid, answers[self._description][qid])
        return {qid: self._items[qid] for qid in wanted}


def _may_be(classes: set[str], type_name: str) -> bool:
    if not classes:
        return True
    if type_name in KINDS and (HUMAN in classes) != (type_name == "PERSON"):
        return False
    return not classes & _MERE_NAMES


def _item(qid: str, rows: list[Row]) -> Item:
    by_fact = defaultdict(list)
    for row in rows:
        if "fact" in row and "value" in row:
            by_fact[row["fact"]].append(row)
    labels, aliases = (labels_in(by_fact.pop(fact, ()), "value") for fact in ("label", "alias"))
    known = {
        fact: {qid_of(value) or value for row in each if not _is_unknown(value := row["value"])}
        for fact, each in by_fact.items()
    }
    return Item(qid, labels, aliases, known)


def _is_unknown(value: str) -> bool:
    return ":" in value and not qid_of(value) and not _YEAR.match(value)
