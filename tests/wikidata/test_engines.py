"""Validation and push against real servers."""

import gzip

import pytest

from tests import servers
from tests.support import CHILE, kb_of
from tests.wikidata.reference import NO_VALUE, UNKNOWN
from tfwin_kb import KnowledgeBase
from tfwin_kb.errors import ServiceError
from tfwin_kb.wikidata import push
from tfwin_kb.wikidata.endpoint import Endpoint

REFERENCE = "urn:example:wikidata"


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def started(request):
    # A low limit makes Virtuoso cut real answers short, which validation has to notice.
    with servers.oxigraph() if request.param == "oxigraph" else servers.virtuoso(row_limit=3000) as server:
        yield server


@pytest.fixture
def server(started, monkeypatch):
    monkeypatch.setenv(push.USER, started.user)
    monkeypatch.setenv(push.PASSWORD, started.password)
    return started


def findings(kb):
    return [
        table.to_dict("records")
        for table in (kb.terms.drop(columns="confidence"), kb.links, kb.wikidata_terms)
    ]


def test_a_push_replaces_the_graph_that_a_query_then_reads(server):
    def ask(pattern, graph):
        query = f"SELECT (COUNT(*) AS ?n) {{ GRAPH <{graph}> {{ {pattern} }} }}"
        return int(Endpoint(server.query_url).select(query)[0]["n"])

    whole, part = kb_of(CHILE), kb_of(CHILE[:1])
    graph = whole.snapshot().settings.graph
    part.push(server.store_url, "urn:example:other")
    for kb in (whole, whole, part):
        kb.push(server.store_url)
        assert ask("?s ?p ?o", graph) == len(kb.graph)
        assert ask("?s <http://www.wikidata.org/prop/P39> ?o", graph) == len(kb.terms)
    assert ask("?s ?p ?o", "urn:example:other") == len(part.graph)


def test_a_wrong_password_is_refused(server, monkeypatch):
    if not server.user:
        pytest.skip("Oxigraph has no accounts")
    monkeypatch.setenv(push.PASSWORD, "hunter2")
    with pytest.raises(ServiceError, match="HTTP 401"):
        kb_of(CHILE).push(server.store_url)


def test_every_kind_of_statement_reads_as_from_the_file(server, wikidata, chile):
    wikidata.holder("Julius Caesar", chile.office, ("-0048", "-0043-03-15"), language="mul")
    wikidata.holder(
        "Manuel Blanco", chile.office, ("1826", UNKNOWN), ("1840", "1841", "Deprecated"), P570=1876
    )
    wikidata.holder("Gabriel Boric", chile.office, ("2022-03", NO_VALUE, "Preferred"), sitelinks=90)
    wikidata.state(chile.office, "P1308", chile.lagos, "1999", "2006")
    wikidata.state(chile.country, "P35", chile.bachelet, "2006", "2010", P5102="Q4676846")
    kind = wikidata.item("foreign minister", "Q4164871")
    wikidata.holder(
        "Andrés Allamand", wikidata.item("Canciller", None, P279=kind, P1001=chile.country), ("2020", "2022")
    )
    push.push(wikidata.write().read_bytes(), server.store_url, REFERENCE)
    for attribute, rows in (
        ("president", CHILE),
        ("foreign_minister", [("chile", "andres_allamand", "2020", "2022")]),
    ):
        kb = wikidata.check(rows, attribute)
        expected = findings(kb)
        assert kb.validate(server.query_url).verdicts["confirmed"] >= 1
        assert findings(kb) == expected


def test_the_slice_gives_the_same_findings_as_its_file(server, shared):
    path = shared / "data/wikidata/slice.ttl.gz"
    push.push(gzip.decompress(path.read_bytes()), server.store_url, REFERENCE)
    kb = KnowledgeBase.build(shared / "data/tfwin/groundtruth_president.txt", "president")
    kb.validate(path)
    expected = findings(kb)
    kb.validate(server.query_url)
    assert findings(kb) == expected
