"""Statements as Turtle, from text templates: building triples first would take many times as long."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any, BinaryIO

import pandas as pd

from tfwin_kb import mapping
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import readable
from tfwin_kb.progress import track
from tfwin_kb.rdf.vocabulary import GREGORIAN, QUALIFIERS, literal, local_iri, prefixes, url_node
from tfwin_kb.time.dates import Date

# The graph states invariants of a statement's subject and object, so that one shape serves both directions.
# Each pair is the invariant's name where the entity is the subject, then where the value is.
_INVARIANTS = {
    mapping.ONE_VALUE_EVER: ("OneObjectEver", "OneSubjectEver"),
    mapping.ONE_ENTITY_EVER: ("OneSubjectEver", "OneObjectEver"),
    mapping.ONE_VALUE_AT_A_TIME: ("OneObjectAtATime", "OneSubjectAtATime"),
    mapping.ONE_ENTITY_AT_A_TIME: ("OneSubjectAtATime", "OneObjectAtATime"),
}
_IMPORTED = "reference:imported"
_NEXT = " ;\n    "


def write_turtle(
    file: BinaryIO,
    statements: pd.DataFrame,
    references: pd.DataFrame,
    spellings: pd.DataFrame,
    attributes: Mapping[str, Attribute],
    base: str,
) -> None:
    """Write the graph. Tables in the same order give the same bytes."""
    blocks = _Graph(base).blocks(statements, references, spellings, attributes)
    while batch := "".join(islice(blocks, 4096)):
        file.write(batch.encode())


def _rows(frame: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(frame[name].to_numpy().tolist() for name in columns), strict=True)


class _Graph:
    """Writes each statement in turn, and remembers the items and time values that they share."""

    def __init__(self, base: str) -> None:
        self.base = base
        self.labels: dict[str, str] = {}
        self.aliases: dict[str, set[str]] = defaultdict(set)
        self.places: set[tuple[str, str]] = set()
        self.dates: set[str] = set()
        self.item = cache(self._item)
        self.time = cache(self._time)
        self.qualifiers = cache(self._qualifiers)

    def blocks(
        self,
        statements: pd.DataFrame,
        references: pd.DataFrame,
        spellings: pd.DataFrame,
        attributes: Mapping[str, Attribute],
    ) -> Iterator[str]:
        yield from (f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes(self.base).items())
        cited, sources = self._references(references)
        respelled = defaultdict(list)
        for name, entity, value, spelling in _rows(spellings, "attribute", "entity", "value", "spelling"):
            respelled[name, entity, value].append(spelling)
        for name, attribute in sorted(attributes.items()):
            yield self._attribute(attribute)
            yield from self._statements(
                statements[statements["attribute"] == name], attribute, cited, respelled
            )
        yield from self._items()
        yield from (self._time_value(date) for date in sorted(self.dates))
        yield from sources
        if not statements["term"].isin(cited).all():
            yield f'\n{_IMPORTED} a wikibase:Reference ; rdfs:label "Imported from a table of terms"@en .\n'

    def _node(self, attribute: Attribute) -> str:
        return f"<{local_iri(self.base, 'attribute', attribute.name)}>"

    def _attribute(self, attribute: Attribute) -> str:
        side = attribute.wikidata.subject == "value"
        lines = [
            f"\n{self._node(attribute)} a tfwin:Attribute",
            f"rdfs:label {literal(attribute.noun, 'en')}",
            f"wikibase:claim p:{attribute.wikidata.property}",
            f"wikibase:statementProperty ps:{attribute.wikidata.property}",
            *(
                f"tfwin:invariant tfwin:{_INVARIANTS[name][side]}"
                for name in sorted(attribute.invariants or ())
            ),
        ]
        return _NEXT.join(lines) + " .\n"

    def _statements(
        self,
        statements: pd.DataFrame,
        attribute: Attribute,
        cited: Mapping[str, str],
        respelled: Mapping[tuple[str, str, str], list[str]],
    ) -> Iterator[str]:
        claim, node = attribute.wikidata.property, self._node(attribute)
        entity_kind, value_kind = attribute.entity.lower(), attribute.value.lower()
        written: dict[tuple[str, str], list[str]] = defaultdict(list)
        rows = zip(
            _rows(statements, "term", "confidence", "verdict", "verdict_note"),
            _rows(statements, "entity", "entity_qid", "entity_label"),
            _rows(statements, "value", "value_qid", "value_label"),
            _rows(statements, "entity", "office_qid", "office_label"),
            _rows(statements, *QUALIFIERS),
            strict=True,
        )
        for (term, confidence, verdict, note), entity, value, office, dates in track(
            rows, "Writing statements", len(statements)
        ):
            target, holder = (
                self.item("entity", entity_kind, *entity),
                self.item("entity", value_kind, *value),
            )
            for spelling in respelled.get((attribute.name, entity[0], value[0]), ()):
                self.aliases[holder].add(readable(spelling))
            if attribute.is_office:
                place, target = target, self.item("office", attribute.name, *office)
                self.places.add((target, place))
            subject, object_ = (holder, target) if attribute.wikidata.subject == "value" else (target, holder)
            qualifiers, earlier = self.qualifiers(dates), written[subject, object_]
            if qualifiers in earlier:  # two spellings of one item, with the same dates, are one statement
                continue
            truthy = "" if earlier else f" ; wdt:{claim} {object_}"
            earlier.append(qualifiers)
            # NaN, the confidence of a fact that states none, is the one number that differs from itself.
            sureness = f"tfwin:confidence {confidence:.4f}{_NEXT}" if confidence == confidence else ""
            reason = f" ; tfwin:verdictNote {literal(note, 'en')}" if note else ""
            yield (
                f"\n{subject} p:{claim} statement:{term}{truthy} .\n"
                f"statement:{term} a wikibase:Statement, wikibase:BestRank ;\n"
                f"    wikibase:rank wikibase:NormalRank ;\n"
                f"    ps:{claim} {object_} ;\n"
                f"    {qualifiers}tfwin:attribute {node} ;\n"
                f'    {sureness}tfwin:verdict "{verdict}"{reason} ;\n'
                f"    prov:wasDerivedFrom {cited.get(term, _IMPORTED)} .\n"
            )

    def _item(self, space: str, kind: str, name: str, qid: str, label: str) -> str:
        node = f"wd:{qid}" if qid else f"<{local_iri(self.base, space, kind, name)}>"
        if self.labels.setdefault(node, label) != label:
            self.aliases[node].add(label)
        if qid and space == "entity":
            self.aliases[node].add(readable(name))
        return node

    def _items(self) -> Iterator[str]:
        yield "\n"
        for node, label in sorted(self.labels.items()):
            others = sorted(self.aliases[node] - {label}) if node in self.aliases else ()
            aliases = "".join(f"{_NEXT}skos:altLabel {literal(alias, 'en')}" for alias in others)
            yield f"{node} rdfs:label {literal(label, 'en')}{aliases} .\n"
        yield from (f"{office} wdt:P1001 {place} .\n" for office, place in sorted(self.places))

    def _qualifiers(self, dates: Iterable[str]) -> str:
        given = zip(QUALIFIERS.values(), dates, strict=True)
        return "".join(self.time("pq", qualifier, date) + _NEXT for qualifier, date in given if date)

    def _time(self, prefix: str, predicate: str, date: str) -> str:
        self.dates.add(date)
        simple = f'"{Date.from_iso(date).timestamp}"^^xsd:dateTime'
        return f"{prefix}:{predicate} {simple} ; {prefix}v:{predicate} value:{date}"

    @staticmethod
    def _time_value(text: str) -> str:
        date = Date.from_iso(text)
        return (
            f"\nvalue:{text} a wikibase:TimeValue ;\n"
            f'    wikibase:timeValue "{date.timestamp}"^^xsd:dateTime ;\n'
            f"    wikibase:timePrecision {date.precision} ;\n"
            f"    wikibase:timeTimezone 0 ;\n"
            f"    wikibase:timeCalendarModel wd:{GREGORIAN} .\n"
        )

    def _references(self, references: pd.DataFrame) -> tuple[dict[str, str], list[str]]:
        """Each term's list of reference nodes, and the nodes' descriptions."""
        nodes: dict[str, list[str]] = defaultdict(list)
        described: dict[str, str] = {}

        @cache
        def describe(
            pattern: str, count: int, document: str, date: str, title: str, url: str, quote: str
        ) -> str:
            lines = [
                f"tfwin:pattern {literal(pattern)}",
                f"tfwin:document {literal(document)}" if document else f"tfwin:count {count}",
                date and self.time("pr", "P577", date),
                title and f"pr:P1476 {literal(title, 'en')}",
                url and f"pr:P854 {url_node(url)}",
                quote and f"pr:P1683 {literal(quote, 'en')}",
            ]
            body = _NEXT.join(filter(None, lines))
            node = f"reference:{hashlib.blake2b(body.encode(), digest_size=12).hexdigest()}"
            described[node] = f"\n{node} a wikibase:Reference{_NEXT}{body} .\n"
            return node

        for term, *source in _rows(
            references, "term", "pattern", "count", "document", "published", "title", "url", "sentence"
        ):
            nodes[term].append(describe(*source))
        return {term: ", ".join(dict.fromkeys(each)) for term, each in nodes.items()}, list(
            described.values()
        )
