import json
import socket

import pytest

from tests.support import CHILE, kb_of, run
from tfwin_kb import QueryError

NAMES = "SELECT DISTINCT ?name { ?person p:P39 [] ; rdfs:label ?name } ORDER BY ?name"


@pytest.fixture(scope="module")
def kb():
    return kb_of([*CHILE, ("peru", "=1+1", "1990", "")])


def test_every_form_of_query(kb):
    assert kb.query(NAMES).to_frame()["name"].tolist()[1:3] == ["Michelle Bachelet", "Ricardo Lagos"]
    assert kb.query("ASK { ?s wdt:P39 ?o }")
    assert not kb.query("ASK { ?s wdt:P54 ?o }")
    assert len(kb.query("CONSTRUCT WHERE { ?s wdt:P39 ?o }")) == 4


def test_the_commands_formats(kb, tmp_path):
    (path := tmp_path / "names.rq").write_text(f"\ufeff# Holders\r\n{NAMES}", "utf-8")
    assert run("query", kb.path, path).stdout.splitlines()[-1] == "Sebastián Piñera"
    assert run("query", kb.path, "-", "--format", "csv", stdin=NAMES).stdout.startswith("name\n'=1+1\n")
    answer = json.loads(run("query", kb.path, NAMES, "--format", "json").stdout)
    assert answer["results"]["bindings"][0] == {
        "name": {"type": "literal", "value": "=1+1", "xml:lang": "en"}
    }
    assert "missing.rq: No such file" in run("query", kb.path, "missing.rq", exit_code=1).stderr


def test_wikidatas_label_service_is_answered_from_the_graph(kb):
    query = """SELECT ?personLabel ?nobodyLabel WHERE {
        SERVICE wikibase:label { bd:serviceParam wikibase:language "[AUTO_LANGUAGE],en". }
        ?person p:P39 [ pq:P580 ?start ] . OPTIONAL { ?person wdt:P26 ?nobody }
        FILTER (YEAR(?start) = 2000) }"""
    assert list(kb.query(query)) == [{"personLabel": "Ricardo Lagos", "nobodyLabel": None}]


@pytest.mark.parametrize(
    "clause",
    [
        "SERVICE <{}> {{ ?s ?p ?o }}",
        "service silent<{}>{{ ?s ?p ?o }}",
        "?s ?p ?o FILTER(?s<?o)SERVICE#>\n<{}> {{ ?s ?p ?o }}",
        "SERVIC\\u0045 <{}> {{ ?s ?p ?o }}",
    ],
)
def test_service_is_refused_and_never_contacted(kb, clause):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        with pytest.raises(QueryError):
            kb.query(f"SELECT * {{ {clause.format(f'http://127.0.0.1:{listener.getsockname()[1]}/')} }}")
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_word_service_is_fine_as_text(kb):
    assert list(kb.query('SELECT ?service { BIND ("Civil Service" AS ?service) }')) == [
        {"service": "Civil Service"}
    ]


@pytest.mark.parametrize(
    ("query", "cause"),
    [("DELETE WHERE { ?s ?p ?o }", "updates are refused"), ("SELECT {", "not valid SPARQL")],
)
def test_other_refusals(kb, query, cause):
    with pytest.raises(QueryError, match=cause):
        kb.query(query)
