"""Statements as Turtle, from text templates: building triples first would take many times as long."""

import hashlib
import shutil
from collections.abc import Iterator
from functools import cache
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import mapping, tables
from tfwin_kb.mapping import Attribute
from tfwin_kb.progress import track
from tfwin_kb.rdf import texts, vocabulary
from tfwin_kb.rdf.items import Contents, Items
from tfwin_kb.rdf.texts import column, each, gathered, given, joined, literals, present, where
from tfwin_kb.rdf.vocabulary import NEIGHBOURS, QUALIFIERS, SURE_SPAN, literal, local_iri, prefixes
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
_BLOCK = 8192  # the rows whose text is in memory at once
_SPOOLED_BYTES = 1 << 24


def write_turtle(file: BinaryIO, contents: Contents) -> None:
    """Write the graph. Tables in the same order give the same bytes."""
    # Statements need their references' ids, which are hashes of text that comes last. So that text waits.
    with SpooledTemporaryFile(_SPOOLED_BYTES) as sources:
        graph = _Graph(contents, sources)
        for block in graph.blocks():
            file.write(block.encode() if isinstance(block, str) else texts.encoded(block))
        sources.seek(0)
        shutil.copyfileobj(sources, file)
    if graph.cited.null_count:
        label = literal("Imported from a table of terms", "en")
        file.write(f"\n{_IMPORTED} a wikibase:Reference ; rdfs:label {label} .\n".encode())


def _blocks(count: int) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, count, _BLOCK)]


def _timestamp(date: Date) -> str:
    return f'"{date.timestamp}"^^xsd:dateTime'


class _Graph:
    """Writes the statements block by block, and remembers the time values that they share."""

    def __init__(self, contents: Contents, sources: IO[bytes]) -> None:
        self.contents, self.base, self.items = contents, contents.base, Items(contents)
        self.terms = column(contents.statements, "term")
        self.dates: dict[str, Date] = {}
        self.stamp, self.last_stamp = cache(self._stamp), cache(self._last_stamp)
        self.corrections = contents.corrections.drop_duplicates("id").loc[lambda rows: rows["matched"]]
        self.cited = self._citations(sources)

    def blocks(self) -> Iterator[str | pa.Array]:
        yield from (f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes(self.base).items())
        yield from map(self._attribute, self.contents.attributes.values())
        yield from self._corrections()
        claims = self._claims()
        for block in track(_blocks(len(self.terms)), "Writing statements"):
            yield self._statements(block, claims[block])
        yield "\n"
        yield from self._items()
        yield "".join(map(self._time_value, sorted(self.dates)))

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

    def _claims(self) -> pa.Table:
        """Each statement's subject, property and object, and whether it is the first to have these three."""
        names, attributes = column(self.contents.statements, "attribute"), self.contents.attributes
        nodes = self.items.nodes
        target = pc.coalesce(nodes["office"], nodes["entity"])
        from_value = pc.equal(each(lambda name: attributes[name].wikidata.subject, names), "value")
        claims = pa.table(
            {
                "subject": pc.if_else(from_value, nodes["value"], target),
                "property": each(lambda name: attributes[name].wikidata.property, names),
                "object": pc.if_else(from_value, target, nodes["value"]),
            }
        )
        return claims.append_column("is_first", pa.array(texts.is_first(claims)))

    def _statements(self, block: slice, claims: pa.Table) -> pa.Array:
        rows, nodes, term = self.contents.statements.iloc[block], self.items.nodes[block], self.terms[block]
        subject, claim, object_, is_first = claims.columns
        has_unknown_end = (rows["ended"] & (rows["end"] == "")).to_numpy()
        attributes = self.contents.attributes
        return present(
            *("\n", subject, " p:", claim, " statement:", term),
            where(is_first, joined(" ; wdt:", claim, " ", object_)),
            *(" .\nstatement:", term, f" a wikibase:Statement, wikibase:BestRank{_NEXT}"),
            *(f"wikibase:rank wikibase:NormalRank{_NEXT}ps:", claim, " ", object_),
            *self._times(rows),
            where(has_unknown_end, joined(f"{_NEXT}pq:P582 <{vocabulary.UNKNOWN_VALUE}", term, ">")),
            *(joined(f"{_NEXT}pq:{qualifier} ", nodes[name]) for name, qualifier in NEIGHBOURS.items()),
            where(
                rows["acting"].to_numpy(),
                f"{_NEXT}pq:{vocabulary.NATURE_OF_STATEMENT} wd:{vocabulary.ACTING}",
            ),
            where(rows["joint"].to_numpy(), f"{_NEXT}tfwin:joint true"),
            each(self._end_cause, given(rows, "end_cause")),
            each(
                lambda name: f"{_NEXT}tfwin:attribute {self._node(attributes[name])}",
                column(rows, "attribute"),
            ),
            each(lambda chance: f"{_NEXT}tfwin:confidence {chance:.4f}", pa.array(rows["confidence"])),
            *(f'{_NEXT}tfwin:verdict "', column(rows, "verdict"), '"'),
            joined(" ; tfwin:verdictNote ", literals(given(rows, "verdict_note"), "en")),
            *(f"{_NEXT}prov:wasDerivedFrom ", self.cited[block].fill_null(_IMPORTED), " .\n"),
        )

    def _times(self, rows: pd.DataFrame) -> Iterator[pa.Array]:
        for prefix, predicates in (("pq", QUALIFIERS), ("tfwin", SURE_SPAN)):
            for name, predicate in predicates.items():
                yield self._time(prefix, predicate, given(rows, name))
        first, last = column(rows, "first_year"), column(rows, "last_year")
        years = joined(f"{_NEXT}tfwin:firstYear ", first, " ; tfwin:lastYear ", last)
        yield where(((rows["first_year"] != 0) & (rows["last_year"] != 0)).to_numpy(), years)
        for edge in ("start", "end"):
            yield joined(f"{_NEXT}tfwin:{edge}Basis ", each(literal, given(rows, f"{edge}_basis")))

    def _time(self, prefix: str, predicate: str, dates: pa.Array) -> pa.Array:
        # A span that ends with a year or a month runs to its last day, so that a plain comparison finds it.
        stamps = each(self.last_stamp if predicate == SURE_SPAN["held_until"] else self.stamp, dates)
        full = f"tfwin:{predicate}Value" if prefix == "tfwin" else f"{prefix}v:{predicate}"
        return joined(f"{_NEXT}{prefix}:{predicate} ", stamps, f" ; {full} value:", dates)

    def _stamp(self, text: str) -> str:
        self.dates[text] = date = Date.from_iso(text)
        return _timestamp(date)

    def _last_stamp(self, text: str) -> str:
        first = self.stamp(text)
        return first if self.dates[text].day else _timestamp(self.dates[text].last_day())

    def _time_value(self, text: str) -> str:
        return (
            f"\nvalue:{text} a wikibase:TimeValue ;\n"
            f"    wikibase:timeValue {self.stamp(text)} ;\n"
            f"    wikibase:timePrecision {self.dates[text].precision} ;\n"
            f"    wikibase:timeTimezone 0 ;\n"
            f"    wikibase:timeCalendarModel wd:{vocabulary.GREGORIAN} .\n"
        )

    @staticmethod
    def _end_cause(cause: str) -> str:
        item = vocabulary.END_CAUSES.get(cause)
        qualifier = f"{_NEXT}pq:{vocabulary.END_CAUSE} wd:{item[0]}" if item else ""
        return f"{_NEXT}tfwin:endCause {literal(cause)}{qualifier}"

    def _items(self) -> Iterator[pa.Array]:
        labels, aliases = self.items.labels, self.items.aliases
        lines = joined(f"{_NEXT}skos:altLabel ", literals(aliases["name"], "en"))
        others = gathered(lines, pc.index_in(aliases["node"], labels["node"]).to_numpy(), len(labels))
        for block in _blocks(len(labels)):
            label = literals(labels["name"][block], "en")
            yield present(labels["node"][block], " rdfs:label ", label, others[block], " .\n")
        places = self.items.nodes.select(["office", "entity"]).drop_null()
        places = places.filter(texts.is_first(places)).sort_by(
            [("office", "ascending"), ("entity", "ascending")]
        )
        yield joined(places["office"], " wdt:P1001 ", places["entity"], " .\n")

    def _corrections(self) -> Iterator[str]:
        """People's decisions, as references."""
        for row in self.corrections.to_dict("records"):
            node = f"reference:correction-{row['id']}"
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

    def _citations(self, sources: IO[bytes]) -> pa.Array:
        """What follows each statement's prov:wasDerivedFrom, or null. References are written to `sources`."""
        statements, references = self.contents.statements, self.contents.references
        places = pc.index_in(column(references, "term"), self.terms).fill_null(-1).to_numpy()
        references, places = references[places >= 0], places[places >= 0]
        nodes = self._references(references, sources)
        # A term cites the corrections that accept it, the latest first, and then each reference once.
        accepting = self.corrections.iloc[::-1]
        accepted = [(each.id, term) for each in accepting.itertuples() for term in str(each.terms).split()]
        decided = pa.table(
            {
                "node": texts.array(f"reference:correction-{id_}" for id_, _ in accepted),
                "place": pc.index_in(texts.array(term for _, term in accepted), self.terms),
            }
        )
        cited = pa.concat_tables([decided.drop_null(), pa.table({"node": nodes, "place": places})])
        cited = cited.filter(texts.is_first(cited))
        dating = []
        for edge in ("start", "end"):
            is_founded = ~statements[f"{edge}_basis"].isin(["", tables.CORRECTED]).to_numpy()
            gives = references[f"gives_{edge}"].to_numpy() & is_founded[places]
            dating.append(where(gives, joined(f"{_NEXT}tfwin:{edge}Source ", nodes)))
        return joined(
            gathered(cited["node"], cited["place"].to_numpy(), len(statements), ", "),
            gathered(present(*dating), places, len(statements)).fill_null(""),
        )

    def _references(self, references: pd.DataFrame, sources: IO[bytes]) -> pa.Array:
        """Each reference's node, which is named after what it says."""
        found, described = [texts.array([])], set()
        for block in _blocks(len(references)):
            rows = references.iloc[block]
            document = joined(f"{_NEXT}tfwin:document ", literals(given(rows, "document")))
            bodies = present(
                *("tfwin:pattern ", literals(column(rows, "pattern"))),
                pc.coalesce(document, joined(f"{_NEXT}tfwin:count ", column(rows, "count"))),
                self._time("pr", "P577", given(rows, "published")),
                joined(f"{_NEXT}pr:P1476 ", literals(given(rows, "title"), "en")),
                joined(f"{_NEXT}pr:P854 ", texts.url_nodes(given(rows, "url"))),
                joined(f"{_NEXT}pr:P1683 ", literals(given(rows, "sentence"), "en")),
            )
            ids, is_new = [], np.zeros(len(rows), bool)
            for place, body in enumerate(bodies.cast(pa.large_binary()).to_pylist()):
                ids.append(id_ := hashlib.blake2b(body, digest_size=12).hexdigest())
                is_new[place] = id_ not in described
                described.add(id_)
            found.append(nodes := joined("reference:", texts.array(ids)))
            text = joined("\n", nodes, f" a wikibase:Reference{_NEXT}", bodies, " .\n")
            sources.write(texts.encoded(text.filter(is_new)))
        return pa.concat_arrays(found)
