"""Checking a graph against the shipped SHACL shapes, and saying what is wrong in plain words."""

import re
from dataclasses import dataclass

import pyshacl
import rdflib
from pyoxigraph import NamedNode, Store
from rdflib.namespace import SH

from tfwin_kb.english.grammar import counted
from tfwin_kb.rdf.store import select
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.resources import SHAPES
from tfwin_kb.terminal import printable
from tfwin_kb.time.dates import DAY, Date

_COUNT = """SELECT (COUNT(DISTINCT ?statement) AS ?count) WHERE {
    { ?statement a wikibase:Statement } UNION { ?statement wikibase:rank|tfwin:attribute|pq:P580|pq:P582 [] }
}"""
_DESCRIPTION = """SELECT * WHERE {
    ?subject ?claim ?statement . ?statement ?property ?object .
    FILTER (STRSTARTS(STR(?property), STR(ps:)))
    OPTIONAL { ?subject rdfs:label ?subjectLabel } OPTIONAL { ?object rdfs:label ?objectLabel }
    OPTIONAL { ?statement pq:P580 ?start } OPTIONAL { ?statement pq:P582 ?end }
    OPTIONAL { ?statement pqv:P580/wikibase:timePrecision ?startPrecision }
    OPTIONAL { ?statement pqv:P582/wikibase:timePrecision ?endPrecision }
} LIMIT 1"""


@dataclass(frozen=True, order=True)
class Violation:
    message: str
    node: str  # the statement or time value at fault
    shape: str


@dataclass(frozen=True)
class Report:
    statements: int
    violations: list[Violation]

    @property
    def conforms(self) -> bool:
        """A graph without statements does not pass: nothing was checked."""
        return self.statements > 0 and not self.violations

    def __str__(self) -> str:
        if not self.statements:
            return "Checked 0 statements: the graph has none, so it does not pass."
        outcome = counted(len(self.violations), "violation") if self.violations else "no violations"
        lines = [f"{each.message}\n    at <{each.node}>" for each in self.violations]
        return "\n".join([*lines, f"Checked {counted(self.statements, 'statement')}: {outcome}."])


def check(store: Store) -> Report:
    shapes = rdflib.Graph()
    for path in sorted(SHAPES.glob("*.ttl")):
        shapes.parse(path)
    _, results, _ = pyshacl.validate(store, shacl_graph=shapes, inplace=True)
    violations = set()
    for result in results.subjects(SH.resultSeverity):
        node = results.value(result, SH.focusNode)
        if str(node) == PREFIXES["tfwin"]:
            node = results.value(result, SH.value)
        # A message's last word may be the statement that this one clashes with.
        fault = re.sub(
            r"\S+:\S+/\S+$", lambda other: _describe(store, other[0]), results.value(result, SH.resultMessage)
        )
        shape = str(results.value(result, SH.sourceShape)).partition("#")[2]
        violations.add(Violation(printable(f"{_describe(store, node)} {fault}."), str(node), shape))
    [total] = select(store, _COUNT, PREFIXES)
    return Report(int(total["count"]), sorted(violations))


def _describe(store: Store, iri: str) -> str:
    """A statement as `“Vicente Fox, President of Mexico, 2000 to 2006”`."""
    try:
        statement = NamedNode(iri)
    except ValueError:
        return "A blank node"
    for row in select(store, _DESCRIPTION, PREFIXES, statement=statement):
        names = [row.get(f"{side}Label", row[side]) for side in ("subject", "object")]
        dates = [_date(row.get(edge, ""), row.get(f"{edge}Precision")) for edge in ("start", "end")]
        return f"“{', '.join(names)}, {' to '.join(dates)}”"
    return f"<{iri}>"


def _date(time: str, precision: str | None) -> str:
    try:
        return str(Date.from_time_value(time, int(precision or DAY)))
    except ValueError:
        return "?"
