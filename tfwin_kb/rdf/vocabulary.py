"""Namespaces, and how text becomes a literal or an IRI in Turtle and SPARQL."""

import re
from collections.abc import Mapping
from urllib.parse import quote

_WIKIDATA = "http://www.wikidata.org/"

PREFIXES = {
    "wd": f"{_WIKIDATA}entity/",
    "wds": f"{_WIKIDATA}entity/statement/",
    "wdv": f"{_WIKIDATA}value/",
    "wdref": f"{_WIKIDATA}reference/",
    "wdt": f"{_WIKIDATA}prop/direct/",
    "wdno": f"{_WIKIDATA}prop/novalue/",
    "p": f"{_WIKIDATA}prop/",
    "ps": f"{_WIKIDATA}prop/statement/",
    "psv": f"{_WIKIDATA}prop/statement/value/",
    "pq": f"{_WIKIDATA}prop/qualifier/",
    "pqv": f"{_WIKIDATA}prop/qualifier/value/",
    "pr": f"{_WIKIDATA}prop/reference/",
    "prv": f"{_WIKIDATA}prop/reference/value/",
    "wikibase": "http://wikiba.se/ontology#",
    "bd": "http://www.bigdata.com/rdf#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "http://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "tfwin": "urn:tfwin-kb:ontology#",
}

# The time qualifier of each date column of a term.
QUALIFIERS = {
    "start": "P580",
    "end": "P582",
    "start_earliest": "P1319",
    "start_latest": "P8555",
    "end_earliest": "P8554",
    "end_latest": "P12506",
}
# The project's own predicate for each end of the sure span. Add `Value` for its full time value.
SURE_SPAN = {"held_from": "heldFrom", "held_until": "heldUntil"}
# The qualifiers that point at the value of a neighbouring term.
NEIGHBOURS = {"replaces": "P1365", "replaced_by": "P1366"}
NATURE_OF_STATEMENT, ACTING = "P5102", "Q4676846"
END_CAUSE = "P1534"
# The item and its label, for the causes of an end that Wikidata has one item for.
END_CAUSES = {"resigns": ("Q796919", "resignation"), "dies": ("Q5247364", "death in office")}
GREGORIAN = "Q1985727"
# The query service writes an unknown value as an IRI that starts so, and queries test for this prefix.
UNKNOWN_VALUE = f"{_WIKIDATA}.well-known/genid/"

# What a literal must escape besides quotation marks, spelt for the patterns of both Python and Arrow.
SELDOM_ESCAPED = r"\x00-\x1f\\\x7f\x85" + "\u2028\u2029"
_UNSAFE = re.compile(f'["{SELDOM_ESCAPED}]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_PLAIN_SEGMENT = re.compile(r"\w[\w.-]*", re.ASCII)


def prefixes(base: str) -> dict[str, str]:
    """Wikidata's prefixes, and those of the nodes that live under a knowledge base's own IRI."""
    return PREFIXES | {kind: f"{base}{kind}/" for kind in ("statement", "value", "reference", "attribute")}


def shortened(iri: str, declared: Mapping[str, str]) -> str:
    """An IRI for reading, under the longest prefix that fits."""
    fitting = [(len(start), name) for name, start in declared.items() if iri.startswith(start)]
    if not fitting:
        return iri
    length, name = max(fitting)
    return f"{name}:{iri[length:]}"


def literal(text: str, language: str = "") -> str:
    escaped = _UNSAFE.sub(lambda found: _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04X}", text)
    return f'"{escaped}"@{language}' if language else f'"{escaped}"'


def local_iri(base: str, *segments: str) -> str:
    """An IRI under the base. Different segments give different IRIs."""
    return base + "/".join(map(segment, segments))


def url_node(url: str) -> str:
    """A document's address as an IRI, as on Wikidata; or as text, if it cannot be one."""
    from pyoxigraph import NamedNode

    try:
        return str(NamedNode(quote(url, safe="%/:?#@!$&'()*+,;=")))
    except ValueError:
        return literal(url)


def segment(text: str) -> str:
    if _PLAIN_SEGMENT.fullmatch(text):
        return text
    # Parsers resolve the path segments "." and ".." away.
    return quote(text, safe="") if text.strip(".") else text.replace(".", "%2E")
