"""The statements of a table of terms, built and serialised with rdflib, into rdflib.ttl beside it."""

import csv
import sys
from pathlib import Path

from rdflib import PROV, RDF, RDFS, XSD, Graph, Literal, Namespace

OWN, WIKIDATA = Namespace("http://example.org/tfwin-kb/"), Namespace("http://www.wikidata.org/")
WIKIBASE, TFWIN = Namespace("http://wikiba.se/ontology#"), Namespace("urn:tfwin-kb:ontology#")

source, graph, years = Path(sys.argv[1]), Graph(), set()
for row in csv.DictReader(source.read_text().splitlines()):
    person, country = OWN[f"entity/person/{row['value']}"], OWN[f"entity/country/{row['entity']}"]
    office, statement = OWN[f"office/president/{row['entity']}"], OWN[f"statement/{row['term']}"]
    triples = [
        (person, RDFS.label, Literal(row["value_label"], lang="en")),
        (country, RDFS.label, Literal(row["entity_label"], lang="en")),
        (office, RDFS.label, Literal(row["office_label"], lang="en")),
        (office, WIKIDATA["prop/direct/P1001"], country),
        (person, WIKIDATA["prop/P39"], statement),
        (person, WIKIDATA["prop/direct/P39"], office),
        (statement, RDF.type, WIKIBASE.Statement),
        (statement, RDF.type, WIKIBASE.BestRank),
        (statement, WIKIBASE.rank, WIKIBASE.NormalRank),
        (statement, WIKIDATA["prop/statement/P39"], office),
        (statement, TFWIN.attribute, OWN["attribute/president"]),
        (statement, TFWIN.verdict, Literal("not_checked")),
        (statement, PROV.wasDerivedFrom, OWN["reference/imported"]),
        (statement, TFWIN.heldFrom, Literal(f"{row['start']}-01-01T00:00:00Z", datatype=XSD.dateTime)),
        (statement, TFWIN.heldUntil, Literal(f"{row['end']}-12-31T00:00:00Z", datatype=XSD.dateTime)),
        (statement, TFWIN.heldFromValue, OWN[f"value/{row['start']}"]),
        (statement, TFWIN.heldUntilValue, OWN[f"value/{row['end']}"]),
        (statement, TFWIN.firstYear, Literal(int(row["start"]))),
        (statement, TFWIN.lastYear, Literal(int(row["end"]))),
        (statement, TFWIN.startBasis, Literal("imported")),
        (statement, TFWIN.endBasis, Literal("imported")),
    ]
    for qualifier, year in (("P580", row["start"]), ("P582", row["end"])):
        time, node = Literal(f"{year}-01-01T00:00:00Z", datatype=XSD.dateTime), OWN[f"value/{year}"]
        triples.append((statement, WIKIDATA[f"prop/qualifier/{qualifier}"], time))
        triples.append((statement, WIKIDATA[f"prop/qualifier/value/{qualifier}"], node))
        if year not in years:
            years.add(year)
            triples += [
                (node, RDF.type, WIKIBASE.TimeValue),
                (node, WIKIBASE.timeValue, time),
                (node, WIKIBASE.timePrecision, Literal(9)),
                (node, WIKIBASE.timeTimezone, Literal(0)),
                (node, WIKIBASE.timeCalendarModel, WIKIDATA["entity/Q1985727"]),
            ]
    graph.addN((*triple, graph) for triple in triples)
graph.serialize(source.with_name("rdflib.ttl"))
