from pathlib import Path

import pandas as pd
import pytest

from tests.support import CHILE, kb_of, run
from tfwin_kb import KnowledgeBase, QueryError
from tfwin_kb.rdf import results

GROUPS = Path(__file__).with_name("wikidata_queries.txt").read_text("utf-8").split("\n= ")[1:]
CASES = [
    (expected, query)
    for expected, _, queries in (group.partition("\n") for group in GROUPS)
    for query in queries.strip().split("\n\n")
]
LABELS = 'SERVICE wikibase:label {\n bd:serviceParam wikibase:language "en" .\n}'


@pytest.fixture(scope="module")
def kb():
    return kb_of(CHILE)


@pytest.mark.parametrize(("expected", "query"), CASES, ids=range(len(CASES)))
def test_a_query_for_wikidata_gives_its_rows(kb, expected, query):
    result = results.query(kb.store, query, kb.prefixes)
    assert " | ".join(", ".join(map(str, row.values())) for row in result) == expected
    assert not result.notes or "Q42" in query


def test_the_label_service_adds_no_column_of_its_own(kb):
    assert kb.query(f"SELECT * {{ ?person wdt:P39 [] {LABELS} }}").variables == ["person"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (f"SELECT ?pLabel {{\n?p wdt:P39 ?o\n{LABELS}\n}}\nORDR BY ?p", 'line 7: "ORDR"'),
        ("SELECT * {\n?s ?p ?o\nFILTER(?o > )\n}", r'line 3: "\)"'),
        ("SELECT * {\n?s ?p ?o\n?a ?b -1\n}", r'line 3: "\?a"'),
        ('SELECT * {\n?s ?p """two\nlines""" .\n?a ?b . }', r'line 4: "\."'),
        ("SELECT * {\nOPTIONAL {\n?s ?p ?o }", 'line 1: "{" is never closed'),
        ("SELECT * {\n\n?s wtd:P39 ?o }", "line 3: the prefix wtd: is not known; did you mean .*wdt:"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "must be in GROUP BY"),
        (
            'ASK {\n?s ?p "2010-02-30"^^xsd:dateTime }',
            'line 2: "2010-02-30" is not a date; write "2010-01-31T',
        ),
        ('SELECT * { SERVICE wikibase:mwapi { bd:serviceParam mwapi:search "x" } }', "rdfs:label"),
        ("SELECT * WITH { SELECT * { INCLUDE %a } } AS %a { INCLUDE %a }", "include themselves"),
        ("", "not complete"),
    ],
)
def test_an_error_names_its_line_or_the_portable_form(kb, query, cause):
    with pytest.raises(QueryError, match=cause):
        kb.query(query)


@pytest.mark.parametrize(
    ("pattern", "note"),
    [
        ("?person wdt:P31 ?class ; wdt:P39 ?office", "No triple of this graph has wdt:P31."),
        ("?country p:P35 ?term", "An office is stated as"),
        ("?term wikibase:rank wikibase:PreferredRank", "wikibase:PreferredRank"),
        ("?person wdt:P39 wd:Q11696", "does not have the item wd:Q11696"),
        ('?term pq:P580 ?start FILTER(?start > "2010-01-01")', "a date compares only with a date"),
        ('?item rdfs:label ?name FILTER(LANG(?name) = "de")', "in English"),
    ],
)
def test_an_empty_result_says_why(kb, pattern, note):
    done = run("query", kb.path, f"SELECT * {{ {pattern} }}", "--format", "csv")
    assert len(done.stdout.splitlines()) == 1 and note in done.stderr


def test_a_query_on_stated_dates_is_told_of_the_terms_without_them():
    row = {"entity": "Peru", "value": "Ana Alba", "start": "", "end": "1995", "start_latest": "1990"}
    kb = KnowledgeBase.build(pd.DataFrame([row]), "president")
    assert "tfwin:heldFrom" in run("query", kb.path, "SELECT * { ?term pq:P580 ?start }").stderr
    assert not run("query", kb.path, "SELECT * { ?term pq:P8555 ?from }").stderr
