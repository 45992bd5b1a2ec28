"""Checking a graph against the shipped SHACL shapes, and saying what is wrong in plain words.

Each shape is one SPARQL query, which Oxigraph runs. The tests hold the outcome to pySHACL's.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from hashlib import file_digest
from os import cpu_count
from pathlib import Path

from pyoxigraph import NamedNode, Store

from tfwin_kb.english.grammar import counted
from tfwin_kb.rdf.parts import parts
from tfwin_kb.rdf.store import from_file, in_memory, select
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.resources import SHAPES
from tfwin_kb.terminal import printable
from tfwin_kb.time.dates import DAY, Date

_SHAPES = """PREFIX sh: <http://www.w3.org/ns/shacl#>
SELECT ?shape ?message ?query WHERE { ?shape sh:sparql [ sh:message ?message ; sh:select ?query ] }"""
_TYPED = "SELECT (COUNT(*) AS ?count) WHERE { ?statement a wikibase:Statement }"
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


def check_file(path: Path, graph_id: str = "") -> Report:
    """Check an RDF file. If it is still the Turtle that we wrote with this id, its parts share the cores."""
    with path.open("rb") as file:
        if not (graph_id and file_digest(file, "sha256").hexdigest().startswith(graph_id)):
            return check(from_file(path))
        file.seek(0)
        turtle = file.read()
    with ThreadPoolExecutor(cpu_count()) as pool:
        reports = list(pool.map(lambda part: check(in_memory(b"\n".join(part))), parts(turtle)))
    violations = {violation for report in reports for violation in report.violations}
    return Report(sum(report.statements for report in reports), sorted(violations))


def check(store: Store) -> Report:
    violations = {
        _violation(store, shape, row)
        for shape in _shapes()
        for row in select(store, shape["query"], PREFIXES)
    }
    [typed] = select(store, _TYPED, PREFIXES)
    return Report(int(typed["count"]) + sum(each.shape == "Typed" for each in violations), sorted(violations))


@cache
def _shapes() -> list[dict[str, str]]:
    return select(in_memory(b"\n".join(path.read_bytes() for path in sorted(SHAPES.glob("*.ttl")))), _SHAPES)


def _violation(store: Store, shape: dict[str, str], row: dict[str, str]) -> Violation:
    if "other" in row:  # the statement that this one clashes with
        row["other"] = _describe(store, row["other"])
    fault = re.sub(r"\{\?(\w+)\}", lambda variable: row[variable[1]], shape["message"])
    message = printable(f"{_describe(store, row['value'])} {fault}.")
    return Violation(message, row["value"], shape["shape"].partition("#")[2])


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
