"""Reading statements from the graph: all of them for the index, or one in full for an answer."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from pyoxigraph import NamedNode, Store

from tfwin_kb.mapping import Attribute
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.spans import Dates, Placed
from tfwin_kb.questions.meaning import ENTITY
from tfwin_kb.rdf import vocabulary
from tfwin_kb.rdf.store import matching
from tfwin_kb.rdf.vocabulary import NEIGHBOURS, PREFIXES, QUALIFIERS, SURE_SPAN, local_iri
from tfwin_kb.time.dates import Date

_SURE_FROM = 0.9  # confidence
_DATES = {
    **{name: f"pqv:{qualifier}" for name, qualifier in QUALIFIERS.items()},
    **{name: f"tfwin:{predicate}Value" for name, predicate in SURE_SPAN.items()},
}
_LATEST_END_IN_VERSION_1 = "pqv:P1326"
_TEXTS = {
    "start_basis": "tfwin:startBasis",
    "end_basis": "tfwin:endBasis",
    "end_cause": "tfwin:endCause",
    "verdict": "tfwin:verdict",
    "verdict_note": "tfwin:verdictNote",
}
_YEARS = {"first_year": "tfwin:firstYear", "last_year": "tfwin:lastYear"}
_EVIDENCE = {
    "pattern": "tfwin:pattern",
    "document": "tfwin:document",
    "title": "pr:P1476",
    "url": "pr:P854",
    "sentence": "pr:P1683",
}


@cache
def _iri(name: str) -> str:
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local


class Statements:
    def __init__(self, store: Store, attributes: Mapping[str, Attribute], base: str) -> None:
        self.store, self.attributes, self.base = store, attributes, base
        self._date = cache(self._read_date)

    def pairs(self, predicate: str) -> Iterator[tuple[str, str]]:
        """The subject and object of each triple with this predicate."""
        quads = matching(self.store, None, NamedNode(_iri(predicate)))
        return ((quad.subject.value, quad.object.value) for quad in quads)

    def all(self, items: dict[str, int]) -> list[Placed]:
        """Every statement, and the mirror image of each that holds both ways. `items` gets their numbers."""
        by_iri = {local_iri(self.base, "attribute", name): each for name, each in self.attributes.items()}
        subjects: dict[str, str] = {}
        objects: dict[str, str] = {}
        for claim in {each.wikidata.property for each in self.attributes.values()}:
            subjects.update((statement, item) for item, statement in self.pairs(f"p:{claim}"))
            objects.update(self.pairs(f"ps:{claim}"))
        jurisdictions, causes = dict(self.pairs("wdt:P1001")), dict(self.pairs(_TEXTS["end_cause"]))
        replaced = dict(self.pairs(f"pq:{NEIGHBOURS['replaces']}"))
        dates, flags = self._all_dates(), self._all_flags()
        undated = Dates._make([None] * len(_DATES) + [0, 0])
        terms, mirrored = [], []
        for statement, node in sorted(self.pairs("tfwin:attribute")):
            attribute, target = by_iri[node], objects[statement]
            pair = [subjects[statement], jurisdictions[target] if attribute.is_office else target]
            entity, value = (items.setdefault(iri, len(items)) for iri in pair)
            if attribute.wikidata.subject != ENTITY:
                entity, value = value, entity
            own = dates.get(statement, undated), flags.get(statement, 0), causes.get(statement, "")
            previous = items.setdefault(replaced[statement], len(items)) if statement in replaced else None
            terms.append(Placed(statement, attribute.name, entity, value, *own, previous))
            if attribute.symmetric:
                mirrored.append(Placed(statement, attribute.name, value, entity, *own))
        stated = {(each.attribute, each.entity, each.value, each.dates) for each in terms} if mirrored else ()
        for each in mirrored:
            each.is_copy = (each.attribute, each.entity, each.value, each.dates) in stated
        return terms + mirrored

    def describe(self, statement: str) -> dict[str, Any]:
        """A statement's dates, trust and evidence, as answers give them."""
        said: dict[str, Any] = {}
        references = []
        for predicate, node in self._about(statement):
            said[predicate] = node
            if predicate == _iri("prov:wasDerivedFrom"):
                references.append(node)
        said.setdefault(_iri(_DATES["end_latest"]), said.get(_iri(_LATEST_END_IN_VERSION_1)))
        confidence = said.get(_iri("tfwin:confidence"))
        return {
            **{name: self._iso(said.get(_iri(each))) for name, each in _DATES.items()},
            **{name: int(said.get(_iri(each), 0)) or None for name, each in _YEARS.items()},
            **{name: said.get(_iri(each)) for name, each in _TEXTS.items()},
            "confidence": confidence and float(confidence),
            "statement": statement,
            "evidence": sorted(
                (each for each in map(self._evidence, references) if each["pattern"]),
                key=lambda each: (each["published"] or "", -each["count"], str(each)),
            ),
        }

    def _all_dates(self) -> dict[str, Dates]:
        columns = {name: dict(self.pairs(predicate)) for name, predicate in _DATES.items()}
        columns["end_latest"].update(self.pairs(_LATEST_END_IN_VERSION_1))
        years = [dict(self.pairs(predicate)) for predicate in _YEARS.values()]
        return {
            statement: Dates._make(
                [self._date(column.get(statement)) for column in columns.values()]
                + [int(column.get(statement, 0)) for column in years]
            )
            for statement in set().union(*columns.values())
        }

    def _all_flags(self) -> dict[str, int]:
        observed = {reference for reference, _ in self.pairs("tfwin:pattern")}
        cited = self.pairs("prov:wasDerivedFrom") if observed else ()
        inferred = {statement for statement, reference in cited if reference in observed}
        # Version 1 and the paper's methods wrote their best guesses as starts and ends, with no basis.
        founded = {
            statement
            for name in ("start_basis", "end_basis")
            for statement, basis in (self.pairs(_TEXTS[name]) if inferred else ())
            if basis != "imported"
        }
        ends = dict(self.pairs(f"pq:{QUALIFIERS['end']}"))
        starts = dict(self.pairs(f"pq:{QUALIFIERS['start']}")) if inferred else {}
        dated = {statement for statement, end in ends.items() if not end.startswith(vocabulary.UNKNOWN_VALUE)}
        natures = self.pairs(f"pq:{vocabulary.NATURE_OF_STATEMENT}")
        marked = {
            rows.INFERRED: inferred,
            rows.GUESSED: (inferred - founded) & (dated | set(starts)),
            rows.ENDED: set(ends),
            rows.ACTING: {statement for statement, item in natures if item.endswith(vocabulary.ACTING)},
            rows.DOUBTFUL: {
                each for each, chance in self.pairs("tfwin:confidence") if float(chance) < _SURE_FROM
            }
            | {each for each, verdict in self.pairs("tfwin:verdict") if verdict == "contradicted"},
        }
        flags: dict[str, int] = {}
        for flag, statements in marked.items():
            for statement in statements:
                flags[statement] = flags.get(statement, 0) | flag
        return flags

    def _evidence(self, reference: str) -> dict[str, Any]:
        said = dict(self._about(reference))
        return {name: said.get(_iri(predicate)) for name, predicate in _EVIDENCE.items()} | {
            "count": int(said.get(_iri("tfwin:count"), 1)),
            "published": self._iso(said.get(_iri("prv:P577"))),
        }

    def _iso(self, node: str | None) -> str | None:
        return str(self._date(node)) if node else None

    def _read_date(self, node: str | None) -> Date | None:
        if node is None:
            return None
        said = dict(self._about(node))
        return Date.from_time_value(
            said[_iri("wikibase:timeValue")], int(said[_iri("wikibase:timePrecision")])
        )

    def _about(self, iri: str) -> Iterator[tuple[str, str]]:
        quads = matching(self.store, NamedNode(iri), None)
        return ((quad.predicate.value, quad.object.value) for quad in quads)
