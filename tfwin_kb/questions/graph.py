"""Look-ups in the graph: what an item is, and all that is known of a term."""

import datetime
from collections.abc import Iterator, Mapping
from typing import Any

from pyoxigraph import NamedNode, QuerySolutions, Store

from tfwin_kb.mapping import INVARIANTS_BY_SIDE, ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions.meaning import ATTRIBUTE, ENTITY, START, TERM, VALUE, Item, is_symmetric, opposite
from tfwin_kb.rdf.vocabulary import PREFIXES, QUALIFIERS, local_iri, prefixes
from tfwin_kb.time.dates import Date

_LONGEST_CAREER = 50
_EVIDENCE = {
    "pattern": "tfwin:pattern",
    "document": "tfwin:document",
    "title": "pr:P1476",
    "url": "pr:P854",
    "sentence": "pr:P1683",
}


def _iri(name: str) -> str:
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local


class Graph:
    def __init__(self, store: Store, attributes: Mapping[str, Attribute], base: str) -> None:
        self.store, self.attributes, self.base = store, attributes, base
        self._by_iri = {self.attribute_iri(each): each for each in attributes.values()}
        self._dates: dict[str, str] = {}

    def attribute_iri(self, attribute: Attribute) -> str:
        return local_iri(self.base, "attribute", attribute.name)

    def select(self, sparql: str) -> list[dict[str, str]]:
        """A query's rows, each with the variables that it binds."""
        solutions = self.store.query(sparql, prefixes=prefixes(self.base))
        assert isinstance(solutions, QuerySolutions)
        names = [variable.value for variable in solutions.variables]
        return [
            {name: node.value for name, node in zip(names, row, strict=True) if node is not None}
            for row in solutions
        ]

    def item(self, iri: str) -> Item:
        roles = frozenset(
            (attribute.name, side)
            for attribute in self.attributes.values()
            for side in (ENTITY, VALUE)
            if any(self._terms(iri, attribute, side))
        )
        types = frozenset(getattr(self.attributes[name], side) for name, side in roles)
        return Item(iri, self.label(iri), types, roles)

    def label(self, iri: str) -> str:
        return next(self._objects(iri, "rdfs:label"), iri)

    def only_entity(self, attribute: Attribute) -> tuple[Item, ...]:
        """The attribute's entity, if it has just one."""
        claim = attribute.wikidata.property
        entities: set[str] = set()
        for term in self._subjects("tfwin:attribute", self.attribute_iri(attribute)):
            if attribute.wikidata.subject == ENTITY:
                entities.update(self._subjects(f"p:{claim}", term))
            else:
                for target in self._objects(term, f"ps:{claim}"):
                    entities.update(self._objects(target, "wdt:P1001") if attribute.is_office else [target])
            if len(entities) > 1:
                return ()
        return tuple(map(self.item, entities))

    def share_a_term(self, attribute: Attribute, value: Item, entity: Item) -> bool:
        terms = set(self._terms(value.iri, attribute, VALUE))
        return not terms.isdisjoint(self._terms(entity.iri, attribute, ENTITY))

    def presumed_end(self, row: Mapping[str, str]) -> str | None:
        """How far an open term may be taken to run: to the next one, for a career, up to this year."""
        attribute, start = self._by_iri[row[ATTRIBUTE]], self._since(row[TERM])
        invariants = attribute.invariants or [ONE_VALUE_AT_A_TIME]
        starts = [
            self._since(term)
            for side, (_, at_a_time) in INVARIANTS_BY_SIDE.items()
            if at_a_time in invariants
            for term in self._terms(row[side], attribute, side)
        ]
        years = [datetime.date.today().year]
        if attribute.value == "PERSON":
            years.append(Date.from_iso(start).year + _LONGEST_CAREER)
        end = min([str(Date(min(years))), *(each for each in starts if each > start)])
        return end if end > (self._edge(row[TERM], "end_earliest") or start) else None

    def _since(self, term: str) -> str:
        return self._edge(term, START) or self._edge(term, "start_latest") or ""

    def _edge(self, term: str, name: str) -> str | None:
        return self._date(next(self._objects(term, f"pqv:{QUALIFIERS[name]}"), None))

    def term(self, row: Mapping[str, str]) -> dict[str, Any]:
        """The term that a query's row names, as answers give it."""
        said = self._description(row["term"])
        attribute = self._by_iri[said[_iri("tfwin:attribute")]]
        confidence = said.get(_iri("tfwin:confidence"))
        evidence = [self._evidence(node) for node in self._objects(row["term"], "prov:wasDerivedFrom")]
        return {
            "attribute": attribute.name,
            "entity": row["entityLabel"],
            "value": row["valueLabel"],
            "entity_iri": row["entity"],
            "value_iri": row["value"],
            **{name: self._date(said.get(_iri(f"pqv:{each}"))) for name, each in QUALIFIERS.items()},
            "confidence": confidence and float(confidence),
            "verdict": said.get(_iri("tfwin:verdict")),
            "verdict_note": said.get(_iri("tfwin:verdictNote")),
            "boundary": False,
            "presumed": False,
            "statement": row["term"],
            "evidence": sorted(
                (each for each in evidence if each["pattern"]),
                key=lambda each: (each["published"] or "", -each["count"], str(each)),
            ),
        }

    def _evidence(self, reference: str) -> dict[str, Any]:
        said = self._description(reference)
        return {name: said.get(_iri(predicate)) for name, predicate in _EVIDENCE.items()} | {
            "count": int(said.get(_iri("tfwin:count"), 1)),
            "published": self._date(said.get(_iri("prv:P577"))),
        }

    def _date(self, node: str | None) -> str | None:
        if node and node not in self._dates:
            said = self._description(node)
            precision = int(said[_iri("wikibase:timePrecision")])
            self._dates[node] = str(Date.from_time_value(said[_iri("wikibase:timeValue")], precision))
        return node and self._dates[node]

    def _terms(self, iri: str, attribute: Attribute, side: str) -> Iterator[str]:
        claim, wanted = attribute.wikidata.property, self.attribute_iri(attribute)
        for each in (side, opposite(side)) if is_symmetric(attribute) else (side,):
            if each == attribute.wikidata.subject:
                terms = self._objects(iri, f"p:{claim}")
            else:
                targets = self._subjects("wdt:P1001", iri) if attribute.is_office else iter([iri])
                terms = (term for target in targets for term in self._subjects(f"ps:{claim}", target))
            yield from (term for term in terms if wanted in self._objects(term, "tfwin:attribute"))

    def _description(self, iri: str) -> dict[str, str]:
        quads = self.store.quads_for_pattern(NamedNode(iri), None, None)
        return {quad.predicate.value: quad.object.value for quad in quads}  # type: ignore[union-attr]

    def _objects(self, iri: str, predicate: str) -> Iterator[str]:
        quads = self.store.quads_for_pattern(NamedNode(iri), NamedNode(_iri(predicate)), None)
        return (quad.object.value for quad in quads)  # type: ignore[union-attr]

    def _subjects(self, predicate: str, iri: str) -> Iterator[str]:
        quads = self.store.quads_for_pattern(None, NamedNode(_iri(predicate)), NamedNode(iri))
        return (quad.subject.value for quad in quads)  # type: ignore[union-attr]
