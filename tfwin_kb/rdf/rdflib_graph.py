"""The graph, for rdflib. Oxigraph parses it, as rdflib's own parser takes several times as long."""

from functools import cache
from typing import Any

import rdflib
from pyoxigraph import NamedNode, RdfFormat, parse


def fill(graph: rdflib.Graph, turtle: bytes) -> rdflib.Graph:
    """Add a knowledge base's triples and prefixes to a graph."""
    triples, node = parse(turtle, RdfFormat.TURTLE, lenient=True), cache(_node)
    graph.addN((node(each.subject), node(each.predicate), node(each.object), graph) for each in triples)
    for name, iri in triples.prefixes.items():
        graph.bind(name, iri)
    return graph


def _node(node: Any) -> rdflib.URIRef | rdflib.Literal:
    if isinstance(node, NamedNode):
        return rdflib.URIRef(node.value)
    # rdflib takes "a" and "a"^^xsd:string for two literals, and its users write the first.
    if node.language or node.datatype.value == str(rdflib.XSD.string):
        return rdflib.Literal(node.value, lang=node.language)
    return rdflib.Literal(node.value, datatype=node.datatype.value)
