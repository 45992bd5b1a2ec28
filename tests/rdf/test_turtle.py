import gzip
import io
import json
import random

import pandas as pd
import pyoxigraph
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import RDF, RDFS, Namespace

from tests.support import CHILE, invented_observations, kb_of, observation_file
from tfwin_kb import KnowledgeBase
from tfwin_kb.rdf import texts, turtle
from tfwin_kb.rdf.items import Contents
from tfwin_kb.rdf.vocabulary import PREFIXES, literal, local_iri, segment, url_node
from tfwin_kb.resources import SHAPES

P, PQ, PQV, WIKIBASE = (Namespace(PREFIXES[name]) for name in ("p", "pq", "pqv", "wikibase"))
ODD_NAMES = [
    "jr.",
    "..",
    "a (b)",
    "100%",
    "%41",
    "A",
    'say "no"',
    "o'neill",
    "é",
    "</script>{}",
    "a\\u0041",
    "c d",
]


def triples(text, syntax="turtle"):
    return set(rdflib.Graph().parse(data=text, format=syntax))


def by_oxigraph(text, syntax):
    parsed = [quad.triple for quad in pyoxigraph.parse(text, syntax)]
    return triples(pyoxigraph.serialize(parsed, format=pyoxigraph.RdfFormat.N_TRIPLES), "nt")


@pytest.fixture(scope="module")
def odd():
    return kb_of([("chile", name, str(1990 + year), "") for year, name in enumerate(ODD_NAMES)] + CHILE)


@pytest.mark.parametrize(
    ("export", "syntax", "media_type"),
    [
        ("turtle", "turtle", "text/turtle"),
        ("ntriples", "nt", "application/n-triples"),
        ("trig", "trig", "application/trig"),
        ("jsonld", "json-ld", "application/ld+json"),
    ],
)
def test_two_parsers_read_the_same_triples_from_every_format(odd, export, syntax, media_type):
    text = odd.export(export)
    by_rdflib = {quad[:3] for quad in rdflib.Dataset().parse(data=text, format=syntax).quads()}
    assert by_rdflib == by_oxigraph(text, pyoxigraph.RdfFormat.from_media_type(media_type))
    assert by_rdflib == triples(odd.export("turtle"))


def test_odd_names_get_distinct_iris_and_intact_labels(odd):
    graph = rdflib.Graph().parse(data=odd.export("turtle"))
    holders = set(graph.subjects(P.P39))
    assert len(holders) == len(ODD_NAMES) + 3
    assert {str(graph.value(holder, RDFS.label)).lower() for holder in holders} >= set(
        map(str.lower, ODD_NAMES)
    )


@given(st.text(), st.text(min_size=1), st.text(min_size=1))
def test_any_text_stays_text(text, one, other):
    iris = [local_iri("http://example.org/", name) for name in (one, other)]
    turtle = f"<{iris[0]}> <{iris[1]}> {literal(text, 'en')}, {url_node(text)} ."
    quad, _ = pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE)
    assert quad.object.value == text
    assert (quad.subject == quad.predicate) == (one == other)
    assert text in {str(value) for _, _, value in triples(turtle)}


@settings(max_examples=5)
@given(st.lists(st.text(st.characters(categories="LMNPS"), min_size=1), min_size=8, max_size=15, unique=True))
def test_any_names_give_a_graph_that_both_parsers_read(names):
    kb = kb_of([(f"e{name}", f"v{name}", "2000", "2001") for name in names])
    read = triples(kb.export("turtle"))
    assert read == by_oxigraph(kb.export("turtle"), pyoxigraph.RdfFormat.TURTLE)
    assert len({subject for subject, predicate, _ in read if predicate == P.P39}) == len(kb.terms) > 0


def test_each_term_of_one_holder_is_a_statement():
    query = """SELECT (YEAR(?start) AS ?from) (YEAR(?end) AS ?until) {
        ?person rdfs:label "Michelle Bachelet"@en ;
        wdt:P39 ?office ; p:P39 [ a wikibase:BestRank ; ps:P39 ?office ;
        pq:P580 ?start ; pq:P582 ?end ] .
        ?office wdt:P1001/rdfs:label "Chile"@en } ORDER BY ?start"""
    assert list(kb_of(CHILE).query(query)) == [{"from": 2006, "until": 2010}, {"from": 2014, "until": 2018}]


def test_a_fact_without_an_end_has_none():
    kb = kb_of([("chile", "a", "2000", None)])
    assert not kb.query("ASK { ?s pq:P582 ?end }")
    for export in ("turtle", "csv", "tfwin"):
        assert not any(leak in kb.export(export) for leak in ("2000.0", "None", "nan", "NaN", "<NA>"))


def test_a_year_and_its_first_day_are_two_value_nodes():
    kb = kb_of([("a", "x", "2000", ""), ("b", "y", "2000-01-01", "")])
    query = "SELECT ?node ?precision { ?node wikibase:timePrecision ?precision } ORDER BY ?precision"
    assert list(kb.query(query)) == [
        {"node": "http://example.org/tfwin-kb/value/2000", "precision": 9},
        {"node": "http://example.org/tfwin-kb/value/2000-01-01", "precision": 11},
    ]


def test_loading_twice_adds_nothing(odd):
    store = pyoxigraph.Store()
    sizes = [store.load(odd.export("turtle"), pyoxigraph.RdfFormat.TURTLE) or len(store) for _ in range(2)]
    assert sizes[0] == sizes[1] > 0


@pytest.mark.parametrize(
    ("attribute", "claim", "subject"),
    [("player", "P54", "Value"), ("coach", "P286", "Entity"), ("capital", "P36", "Entity")],
)
def test_the_mapping_gives_property_and_direction(attribute, claim, subject):
    kb = kb_of([("entity", "value", "2000", "2001")], attribute, base="https://kb.example/")
    [row] = kb.query(f"SELECT * {{ ?s rdfs:label ?label ; p:{claim} ?statement . ?statement ps:{claim} ?o }}")
    assert row["label"] == subject
    assert row["statement"].startswith("https://kb.example/statement/")


@pytest.mark.parametrize("method", ["timeline", "tfwin"])
def test_shuffled_input_gives_the_same_bytes(tmp_path, method):
    rows, graphs = invented_observations(), set()
    for seed in range(2):
        random.Random(seed).shuffle(rows)
        path = observation_file(tmp_path / f"data_post_{seed}.txt", rows)
        graphs.add(KnowledgeBase.build(path, "president", method=method).export("turtle"))
    assert len(graphs) == 1
    assert graphs.pop().count("a wikibase:Statement") == 24


def test_the_ontology_defines_every_own_term(demo_kb):
    defined = set(rdflib.Graph().parse(SHAPES / "ontology.ttl").subjects(RDFS.comment))
    used = {node for triple in demo_kb.graph for node in triple if node.startswith(PREFIXES["tfwin"])}
    assert len(used) > 5
    assert used <= defined


def test_the_shape_is_wikidatas_own(shared):
    sample = rdflib.Graph().parse(
        data=gzip.decompress((shared / "data/wikidata/samples/Q42.ttl.gz").read_bytes())
    )
    ours = rdflib.Graph().parse(data=kb_of(CHILE).export("turtle"))

    def shape(graph, kind):
        pairs = (pair for node in graph.subjects(RDF.type, kind) for pair in graph.predicate_objects(node))
        return {(predicate, getattr(value, "datatype", None)) for predicate, value in pairs}

    assert shape(ours, WIKIBASE.TimeValue) == shape(sample, WIKIBASE.TimeValue)
    extra = {
        predicate for predicate, _ in shape(ours, WIKIBASE.Statement) - shape(sample, WIKIBASE.Statement)
    }
    assert all(each.startswith(PREFIXES["tfwin"]) or each.endswith("statement/P39") for each in extra)


def test_json_ld_is_json(odd):
    assert len(json.loads(odd.export("jsonld"))) > len(ODD_NAMES)


HANDOVER = pd.DataFrame(
    {
        "entity": "Peru",
        "value": ["Ana Alba", "Luis Soto"],
        "start": ["2001-07", ""],
        "end": "",
        "ended": [True, False],
        "end_latest": ["2004-02-03", ""],
        "held_from": ["2001-07", "2005"],
        "held_until": ["2003-02", "2005"],
        "end_cause": ["resigns", ""],
        "replaces": ["", "Ana Alba"],
        "replaced_by": ["Luis Soto", ""],
        "acting": [False, True],
    }
)


@pytest.fixture(scope="module")
def handover():
    return KnowledgeBase.build(HANDOVER, "president")


def test_an_end_at_an_unknown_date_is_wikibases_unknown_value(handover):
    [row] = handover.query("SELECT * { ?term pq:P582 ?end ; pq:P12506 [] OPTIONAL { ?term pqv:P582 ?full } }")
    assert row["end"].startswith("http://www.wikidata.org/.well-known/genid/") and not row.get("full")
    assert not handover.query("ASK { ?s ?p ?o FILTER (isBlank(?s) || isBlank(?o)) }")
    assert handover.check().conforms


@pytest.mark.parametrize(
    ("day", "names"),
    [("2001-06-30", []), ("2003-02-28", ["Ana Alba"]), ("2004-06-01", []), ("2005-12-31", ["Luis Soto"])],
)
def test_one_comparison_finds_who_held_an_office_at_any_precision(handover, day, names):
    query = f"""SELECT ?name {{ [] rdfs:label ?name ; p:P39 [ tfwin:heldFrom ?from ; tfwin:heldUntil ?until ]
        BIND ("{day}T00:00:00Z"^^xsd:dateTime AS ?day) FILTER (?from <= ?day && ?day <= ?until) }}"""
    assert [row["name"] for row in handover.query(query)] == names


def test_a_handover_names_both_holders_its_cause_and_the_stand_in(handover):
    assert handover.query(
        """ASK { ?first p:P39 [ pq:P1366 ?second ; pq:P1534 wd:Q796919 ; tfwin:endCause "resigns" ;
                               tfwin:startBasis "imported" ; tfwin:firstYear 2001 ; tfwin:lastYear 2003 ] .
                 ?second p:P39 [ pq:P1365 ?first ; pq:P5102 wd:Q4676846 ] }"""
    )


def test_the_csv_carries_every_column_of_a_term(handover, tmp_path):
    handover.export(path=tmp_path / "terms.csv")
    assert KnowledgeBase.build(tmp_path / "terms.csv", "president").export() == handover.export()


def test_a_reported_date_names_the_sentence_that_gives_it(demo_kb):
    rows = demo_kb.query(
        """SELECT * { ?term tfwin:startBasis "reported"
            OPTIONAL { ?term tfwin:startSource ?source ; prov:wasDerivedFrom ?source .
                       ?source pr:P1683 ?quote } }"""
    )
    assert len(list(rows)) > 5 and all(row.get("quote") for row in rows)


def test_an_entitys_other_spellings_are_its_aliases():
    kb = kb_of([("United States", "Ana Alba", "2000", "2004"), ("USA", "Luis Soto", "2004", "2008")])
    assert kb.query('ASK { [] rdfs:label|skos:altLabel "United States"@en, "USA"@en }')


@given(st.lists(st.text(st.sampled_from('ab1 ._-/:?&%"\\\n\x7f\x85\u2028é'), max_size=5), min_size=1))
def test_whole_columns_are_escaped_as_single_cells_are(cells):
    column, urls = texts.array(cells), [f"https://example.org/{cell}" for cell in cells]
    assert texts.literals(column, "en").to_pylist() == [literal(cell, "en") for cell in cells]
    assert texts.segments(column).to_pylist() == list(map(segment, cells))
    assert texts.url_nodes(texts.array(urls)).to_pylist() == list(map(url_node, urls))


def test_the_size_of_a_block_does_not_show_in_the_graph(demo_kb, monkeypatch):
    monkeypatch.setattr(turtle, "_BLOCK", 7)
    monkeypatch.setattr(turtle, "_SPOOLED_BYTES", 100)
    turtle.write_turtle(file := io.BytesIO(), Contents.of(demo_kb.snapshot()))
    assert file.getvalue() == demo_kb.snapshot().turtle()
