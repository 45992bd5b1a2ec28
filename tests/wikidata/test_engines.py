"""Validation and push against real servers."""

import gzip
import shutil

import pytest

from tests import servers
from tests.support import CHILE, facts, kb_of, run
from tests.wikidata.reference import JULIAN, NO_VALUE, UNKNOWN
from tfwin_kb import KnowledgeBase
from tfwin_kb.errors import LossError, ServiceError
from tfwin_kb.wikidata import graph_store, push
from tfwin_kb.wikidata.endpoint import Endpoint

REFERENCE = "urn:example:wikidata"
SLICE = "data/wikidata/slice.ttl.gz"


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def started(request):
    # A low limit makes Virtuoso cut real answers short, which validation has to notice.
    with servers.oxigraph() if request.param == "oxigraph" else servers.virtuoso(row_limit=3000) as server:
        yield server


@pytest.fixture
def server(started, monkeypatch):
    monkeypatch.setenv(graph_store.USER, started.user)
    monkeypatch.setenv(graph_store.PASSWORD, started.password)
    return started


def findings(kb):
    return [
        table.to_dict("records")
        for table in (kb.terms.drop(columns="confidence"), kb.links, kb.wikidata_terms)
    ]


def count(server, pattern, graph):
    query = f"SELECT (COUNT(*) AS ?n) {{ GRAPH <{graph}> {{ {pattern} }} }}"
    return int(Endpoint(server.query_url).select(query)[0]["n"])


def test_a_push_replaces_its_own_graph_and_no_other(server):
    first, second = kb_of(CHILE[:2]), kb_of([*CHILE, ("peru", "alan_garcia", "2006", "2011")])
    graph = first.snapshot().settings.graph
    second.push(server.store_url, "urn:example:other")
    for _ in range(2):
        first.push(server.store_url)
    first.add(facts(CHILE[2:]))
    first.push(server.store_url)
    refused = run("push", second.path, server.store_url, exit_code=1).stderr
    assert "4 terms that this knowledge base did not put there" in refused and "--replace" in refused
    assert count(server, "?s ?p ?o", graph) == len(first.graph)
    assert count(server, "?s <http://www.wikidata.org/prop/P39> ?o", graph) == len(CHILE)
    kb_of(CHILE).push(server.store_url)  # the same terms, built again
    run("push", second.path, server.store_url, "--replace")
    with pytest.raises(LossError):
        first.push(server.store_url)
    for name in (graph, "urn:example:other"):
        assert count(server, "?s ?p ?o", name) == len(second.graph)


def test_a_wrong_password_is_refused(server, monkeypatch):
    if not server.user:
        pytest.skip("Oxigraph has no accounts")
    monkeypatch.setenv(graph_store.PASSWORD, "hunter2")
    with pytest.raises(ServiceError, match="HTTP 401"):
        kb_of(CHILE).push(server.store_url)


def test_every_kind_of_statement_reads_as_from_the_file(server, wikidata, chile):
    wikidata.holder("Julius Caesar", chile.office, ("-0048", f"-0043-03-15{JULIAN}"), language="mul")
    wikidata.holder(
        "Manuel Blanco", chile.office, ("1826", UNKNOWN), ("1840", "1841", "Deprecated"), P570=1876
    )
    wikidata.holder("Gabriel Boric", chile.office, ("2022-03", NO_VALUE, "Preferred"), sitelinks=90)
    wikidata.state(chile.office, "P1308", chile.lagos, "1999", "2006")
    wikidata.state(chile.country, "P35", chile.bachelet, "2006", "2010", P5102="Q4676846")
    wikidata.state(chile.bachelet, "P39", chile.office, P1319="2013", P8555="2014-06", P1326="2019")
    kind = wikidata.item("foreign minister", "Q4164871")
    wikidata.holder(
        "Andrés Allamand", wikidata.item("Canciller", None, P279=kind, P1001=chile.country), ("2020", "2022")
    )
    push.push(wikidata.write().read_bytes(), server.store_url, REFERENCE, replace=True)
    for attribute, rows in (
        ("president", CHILE),
        ("foreign_minister", [("chile", "andres_allamand", "2020", "2022")]),
    ):
        kb = wikidata.check(rows, attribute)
        expected = findings(kb)
        assert kb.validate(server.query_url).verdicts["confirmed"] >= 1
        assert findings(kb) == expected


@pytest.fixture(scope="module")
def validated_by_file(shared):
    kb = KnowledgeBase.build(shared / "data/tfwin/groundtruth_president.txt", "president")
    kb.validate(shared / SLICE)
    return kb


def test_the_slice_gives_the_findings_of_its_file_also_beside_our_own_graph(
    server, shared, validated_by_file, tmp_path
):
    push.push(gzip.decompress((shared / SLICE).read_bytes()), server.store_url, REFERENCE, replace=True)
    kb = KnowledgeBase.open(shutil.copytree(validated_by_file.path, tmp_path / "kb"))
    expected = findings(kb)
    for _ in range(2):  # Virtuoso gives back only part of a graph as large as this
        kb.push(server.store_url, "urn:example:ours")
    kb.validate(server.query_url)
    assert findings(kb) == expected


def test_our_own_graph_confirms_nothing(server, wikidata, chile):
    push.push(_with_noisy_names(wikidata, chile).read_bytes(), server.store_url, REFERENCE, replace=True)
    _assert_that_a_push_changes_nothing(server)


def test_nor_does_it_beside_wikidata_in_the_unnamed_graph(wikidata, chile):
    with servers.oxigraph(_with_noisy_names(wikidata, chile)) as server:
        _assert_that_a_push_changes_nothing(server)


def _with_noisy_names(wikidata, chile):
    wikidata.holder("George H. W. Bush", chile.office, ("1989", "1993"))
    wikidata.holder("George W. Bush", chile.office, ("1980", "1984"))
    wikidata.holder("Eduardo Frei Ruiz-Tagle", chile.office, ("1994", "2000"), aliases=["Eduardo Frei"])
    return wikidata.write()


def _assert_that_a_push_changes_nothing(server):
    # Our graph has two terms that Wikidata lacks, and aliases for items: one that it has too, and two more.
    others = [
        ("george_bush", "1989", "1993"),
        ("eduardo_frei", "1994", "2000"),
        ("richardo_lagos", "2001", "2002"),
    ]
    kb = kb_of([*CHILE, *(("chile", *row) for row in others)])
    kb.validate(server.query_url)
    expected = findings(kb)
    assert list(kb.terms["verdict"]).count("new") == 2
    kb.push(server.store_url, "urn:example:noisy")
    kb.validate(server.query_url, refresh=True)
    assert findings(kb) == expected
