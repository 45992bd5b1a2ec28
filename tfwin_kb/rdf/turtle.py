"""Statements as Turtle, from text templates: building triples first would take many times as long."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, BinaryIO

import pandas as pd

from tfwin_kb import mapping, tables
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import readable
from tfwin_kb.progress import track
from tfwin_kb.rdf import vocabulary
from tfwin_kb.rdf.vocabulary import NEIGHBOURS, QUALIFIERS, SURE_SPAN, literal, local_iri, prefixes, url_node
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
_TIMES = (*QUALIFIERS, *SURE_SPAN, "first_year", "last_year", "start_basis", "end_basis")


@dataclass(frozen=True)
class Contents:
    """The tables that a graph is written from."""

    statements: pd.DataFrame
    references: pd.DataFrame
    spellings: pd.DataFrame
    joined: pd.DataFrame  # statements that repeat one of the others under another spelling
    corrections: pd.DataFrame
    attributes: Mapping[str, Attribute]
    base: str


def write_turtle(file: BinaryIO, contents: Contents) -> None:
    """Write the graph. Tables in the same order give the same bytes."""
    blocks = _Graph(contents).blocks()
    while batch := "".join(islice(blocks, 4096)):
        file.write(batch.encode())


def _rows(frame: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(frame[name].to_numpy().tolist() for name in columns), strict=True)


def _timestamp(date: Date) -> str:
    return f'"{date.timestamp}"^^xsd:dateTime'


class _Graph:
    """Writes each statement in turn, and remembers the items and time values that they share."""

    def __init__(self, contents: Contents) -> None:
        self.contents, self.base = contents, contents.base
        self.labels: dict[str, str] = {}
        self.aliases: dict[str, set[str]] = defaultdict(set)
        self.places: set[tuple[str, str]] = set()
        self.dates: set[str] = set()
        self.item = cache(self._item)
        self.time = cache(self._time)
        self.times = cache(self._times)
        self.manner = cache(self._manner)

    def blocks(self) -> Iterator[str]:
        yield from (f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes(self.base).items())
        yield from map(self._attribute, self.contents.attributes.values())
        cited, sources = self._references()
        yield from self._corrections(cited)
        yield from self._statements(cited)
        self._name_joined()
        yield from self._items()
        yield from (self._time_value(date) for date in sorted(self.dates))
        yield from sources
        if not self.contents.statements["term"].isin(cited).all():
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

    def _statements(self, cited: Mapping[str, str]) -> Iterator[str]:
        statements, attributes = self.contents.statements, self.contents.attributes
        nodes = {name: self._node(attribute) for name, attribute in attributes.items()}
        respelled = defaultdict(list)
        for *pair, spelling in _rows(self.contents.spellings, "attribute", "entity", "value", "spelling"):
            respelled[tuple(pair)].append(readable(spelling))
        neighbours = self._neighbours()
        truthy: set[tuple[str, str, str]] = set()
        rows = zip(
            _rows(statements, "attribute", "term", "confidence", "verdict", "verdict_note", "ended", "end"),
            _rows(statements, "entity", "entity_qid", "entity_label"),
            _rows(statements, "value", "value_qid", "value_label"),
            _rows(statements, "entity", "office_qid", "office_label"),
            _rows(statements, *_TIMES),
            _rows(statements, "acting", "joint", "end_cause"),
            strict=True,
        )
        for own, entity, value, office, times, manner in track(rows, "Writing statements", len(statements)):
            name, term, confidence, verdict, note, ended, end = own
            attribute = attributes[name]
            claim = attribute.wikidata.property
            entity_node = self.item("entity", attribute.entity, *entity)
            value_node = self.item("entity", attribute.value, *value)
            for node, spelled in ((entity_node, ""), (value_node, value[0])):
                if spellings := respelled.pop((name, entity[0], spelled), None):
                    self.aliases[node].update(spellings)
            target = entity_node
            if attribute.is_office:
                target = self.item("office", name, *office)
                self.places.add((target, entity_node))
            from_value = attribute.wikidata.subject == "value"
            subject, object_ = (value_node, target) if from_value else (target, value_node)
            direct = "" if (subject, claim, object_) in truthy else f" ; wdt:{claim} {object_}"
            truthy.add((subject, claim, object_))
            unknown_end = f"pq:P582 <{vocabulary.UNKNOWN_VALUE}{term}>{_NEXT}" if ended and not end else ""
            # NaN, the confidence of a fact that states none, is the one number that differs from itself.
            sureness = f"tfwin:confidence {confidence:.4f}{_NEXT}" if confidence == confidence else ""
            reason = f" ; tfwin:verdictNote {literal(note, 'en')}" if note else ""
            yield (
                f"\n{subject} p:{claim} statement:{term}{direct} .\n"
                f"statement:{term} a wikibase:Statement, wikibase:BestRank ;\n"
                f"    wikibase:rank wikibase:NormalRank ;\n"
                f"    ps:{claim} {object_} ;\n"
                f"    {self.times(times)}{unknown_end}{neighbours.get(term, '')}{self.manner(*manner)}"
                f"tfwin:attribute {nodes[name]} ;\n"
                f'    {sureness}tfwin:verdict "{verdict}"{reason} ;\n'
                f"    prov:wasDerivedFrom {cited.get(term, _IMPORTED)} .\n"
            )

    def _name_joined(self) -> None:
        for side in ("entity", "value"):
            for qid, name in _rows(self.contents.joined, f"{side}_qid", side):
                if qid:
                    self.aliases[f"wd:{qid}"].add(readable(name))

    def _corrections(self, cited: dict[str, str]) -> Iterator[str]:
        """People's decisions, as references. The terms that one accepts come to cite it."""
        corrections = self.contents.corrections.drop_duplicates("id")
        for row in corrections[corrections["matched"]].to_dict("records"):
            node = f"reference:correction-{row['id']}"
            for term in row["terms"].split():
                cited[term] = f"{node}, {cited[term]}" if term in cited else node
            names = [row[name] for name in ("value", "entity", "name", "other_name") if row[name]]
            said = f"{row['action']} {' and '.join(names) if row['name'] else ', '.join(names)}"
            lines = [
                f"\n{node} a wikibase:Reference, tfwin:Correction",
                f"rdfs:label {literal(f'Decided by a person: {said}', 'en')}",
                f"tfwin:action {literal(row['action'])}",
                *(f"tfwin:name {literal(name)}" for name in names),
                *([f"tfwin:year {row['year']}"] if row["year"] else []),
            ]
            yield _NEXT.join(lines) + " .\n"

    def _neighbours(self) -> dict[str, str]:
        """Each term's qualifiers that name the values before and after it."""
        statements = self.contents.statements
        lines: dict[str, str] = defaultdict(str)
        for column, qualifier in NEIGHBOURS.items():
            named = statements.loc[
                statements[column] != "", ["term", "attribute", "entity", "first_year", column]
            ]
            if not len(named):
                continue
            # One name may be linked to several people, so the term that is nearest in time is meant.
            held = statements[["attribute", "entity", "value", "first_year", "value_qid", "value_label"]]
            found = pd.merge_asof(
                named.rename(columns={column: "value"}).sort_values("first_year", kind="stable"),
                held.sort_values("first_year", kind="stable"),
                on="first_year",
                by=["attribute", "entity", "value"],
                direction="nearest",
            ).fillna("")
            for term, name, value, qid, label in _rows(
                found, "term", "attribute", "value", "value_qid", "value_label"
            ):
                kind = self.contents.attributes[name].value
                node = self.item("entity", kind, value, qid, label or readable(value))
                lines[term] += f"pq:{qualifier} {node}{_NEXT}"
        return lines

    def _manner(self, acting: bool, joint: bool, end_cause: str) -> str:
        lines = []
        if acting:
            item = self.item("word", "", "", vocabulary.ACTING, "acting")
            lines.append(f"pq:{vocabulary.NATURE_OF_STATEMENT} {item}")
        if joint:
            lines.append("tfwin:joint true")
        if end_cause:
            lines.append(f"tfwin:endCause {literal(end_cause)}")
        if end_cause in vocabulary.END_CAUSES:
            item = self.item("word", "", "", *vocabulary.END_CAUSES[end_cause])
            lines.append(f"pq:{vocabulary.END_CAUSE} {item}")
        return "".join(line + _NEXT for line in lines)

    def _item(self, space: str, kind: str, name: str, qid: str, label: str) -> str:
        kind = kind.lower() if space == "entity" else kind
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

    def _times(self, cells: tuple[Any, ...]) -> str:
        row = dict(zip(_TIMES, cells, strict=True))
        lines = [self.time("pq", qualifier, row[name]) for name, qualifier in QUALIFIERS.items() if row[name]]
        lines += [self.time("tfwin", own, row[name]) for name, own in SURE_SPAN.items() if row[name]]
        if row["first_year"] and row["last_year"]:
            lines.append(f"tfwin:firstYear {row['first_year']} ; tfwin:lastYear {row['last_year']}")
        for edge in ("start", "end"):
            if basis := row[f"{edge}_basis"]:
                lines.append(f"tfwin:{edge}Basis {literal(basis)}")
        return "".join(line + _NEXT for line in lines)

    def _time(self, prefix: str, predicate: str, text: str) -> str:
        self.dates.add(text)
        date = Date.from_iso(text)
        # A span that ends with a year or a month runs to its last day, so that a plain comparison finds it.
        simple = _timestamp(date.last_day() if predicate == SURE_SPAN["held_until"] else date)
        full = f"tfwin:{predicate}Value" if prefix == "tfwin" else f"{prefix}v:{predicate}"
        return f"{prefix}:{predicate} {simple} ; {full} value:{text}"

    @staticmethod
    def _time_value(text: str) -> str:
        date = Date.from_iso(text)
        return (
            f"\nvalue:{text} a wikibase:TimeValue ;\n"
            f"    wikibase:timeValue {_timestamp(date)} ;\n"
            f"    wikibase:timePrecision {date.precision} ;\n"
            f"    wikibase:timeTimezone 0 ;\n"
            f"    wikibase:timeCalendarModel wd:{vocabulary.GREGORIAN} .\n"
        )

    def _references(self) -> tuple[dict[str, str], list[str]]:
        """What follows prov:wasDerivedFrom for each term, and the descriptions of its reference nodes."""
        statements, references = self.contents.statements, self.contents.references
        nodes: dict[str, list[str]] = defaultdict(list)
        dating: dict[str, str] = defaultdict(str)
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

        references = references.merge(statements[["term", "start_basis", "end_basis"]])
        for edge in ("start", "end"):
            references[f"gives_{edge}"] &= ~references[f"{edge}_basis"].isin(["", tables.CORRECTED])
        columns = ("pattern", "count", "document", "published", "title", "url", "sentence")
        for term, gives_start, gives_end, *source in _rows(
            references, "term", "gives_start", "gives_end", *columns
        ):
            nodes[term].append(node := describe(*source))
            if gives_start:
                dating[term] += f"{_NEXT}tfwin:startSource {node}"
            if gives_end:
                dating[term] += f"{_NEXT}tfwin:endSource {node}"
        cited = {term: ", ".join(dict.fromkeys(each)) + dating.get(term, "") for term, each in nodes.items()}
        return cited, list(described.values())
