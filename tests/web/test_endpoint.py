import csv
import io
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
import rdflib
import SPARQLWrapper as wrapper

from tests.support import CHILE, kb_of, run
from tests.web.serving import NAMES, serving

HOLDERS = ["=Sum(1,2)", "Michelle Bachelet", "Ricardo Lagos", "Sebastián Piñera"]
LABELS = "CONSTRUCT { ?holder rdfs:label ?name } WHERE { ?holder p:P39 ?term ; rdfs:label ?name }"
FORM, DIRECT = ({"Content-Type": f"application/{name}"} for name in ("x-www-form-urlencoded", "sparql-query"))

# SPARQLWrapper reports a reply in the wrong format as a RuntimeWarning.
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:ConjunctiveGraph")


@pytest.fixture(scope="module")
def kb():
    return kb_of([*CHILE, ("peru", "=Sum(1,2)", "2001", "2006")])


@pytest.fixture(scope="module")
def server(kb):
    with serving(kb.path, "--allow-host", "Graph.Example") as served:
        yield served


def converted(server, query, format, method=wrapper.GET, encoding=wrapper.URLENCODED):
    client = wrapper.SPARQLWrapper(f"{server.url}/sparql", returnFormat=format)
    client.setQuery(query)
    client.setMethod(method)
    client.setRequestMethod(encoding)
    return client.queryAndConvert()


def labels(graph):
    return sorted(map(str, graph.objects()))


@pytest.mark.parametrize(
    "sending", [(wrapper.GET,), (wrapper.POST, wrapper.URLENCODED), (wrapper.POST, wrapper.POSTDIRECTLY)]
)
def test_sparqlwrapper_sends_a_query_in_each_way(server, sending):
    query = 'SELECT ?name WHERE { ?holder rdfs:label ?name FILTER(CONTAINS(?name, "ñ") && 1 + 1 = 2) }'
    assert converted(server, query, wrapper.JSON, *sending)["results"]["bindings"] == [
        {"name": {"type": "literal", "value": "Sebastián Piñera", "xml:lang": "en"}}
    ]


def test_sparqlwrapper_reads_each_format_of_rows(server):
    literals = converted(server, NAMES, wrapper.XML).getElementsByTagName("literal")
    assert [node.firstChild.data for node in literals] == HOLDERS
    tabbed = converted(server, NAMES, wrapper.TSV).decode().splitlines()
    assert tabbed == ["?name", *(f'"{name}"@en' for name in HOLDERS)]
    assert converted(server, NAMES, wrapper.CSV).decode().endswith("Ricardo Lagos\r\nSebastián Piñera\r\n")
    assert converted(server, "ASK { ?s p:P39 ?o }", wrapper.JSON)["boolean"] is True
    assert converted(server, "ASK { ?s p:P40 ?o }", wrapper.CSV).strip() == b"false"


@pytest.mark.parametrize("format", [wrapper.XML, wrapper.RDFXML, wrapper.JSONLD, wrapper.TURTLE, wrapper.N3])
def test_sparqlwrapper_reads_each_format_of_triples(server, format):
    result = converted(server, LABELS, format)
    assert labels(rdflib.Graph().parse(data=result) if isinstance(result, bytes) else result) == HOLDERS


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_curl(server):
    command = ["curl", "-sf", "--noproxy", "*", f"{server.url}/sparql", "--data-urlencode", f"query={NAMES}"]
    rows = json.loads(subprocess.check_output(command))["results"]["bindings"]
    assert [row["name"]["value"] for row in rows] == HOLDERS


def test_csv_has_no_formula_and_keeps_negative_numbers(server):
    reply = server.query('SELECT * { VALUES (?a ?b ?c) { ("=1+1" -5 UNDEF) } }', format="csv")
    assert list(csv.reader(io.StringIO(reply.text))) == [["a", "b", "c"], ["'=1+1", "-5", ""]]


@pytest.mark.parametrize(
    ("query", "accept", "media_type"),
    [
        (NAMES, "*/*", "application/sparql-results+json"),
        (NAMES, "text/csv;q=0.4, text/tab-separated-values; q=0.5", "text/tab-separated-values"),
        (NAMES, "*/*, TEXT/CSV", "text/csv"),
        (NAMES, "application/sparql-results+json;q=0, */*", "application/sparql-results+xml"),
        (NAMES, "text/*", "text/csv"),
        (NAMES, "text/csv;q=nan, application/xml", "application/sparql-results+xml"),
        (LABELS, "", "text/turtle"),
        (LABELS, "application/sparql-results+json, application/n-triples", "application/n-triples"),
    ],
)
def test_content_negotiation(server, query, accept, media_type):
    reply = server.query(query, {"Accept": accept})
    assert (reply.status, reply.media_type, reply.headers["Vary"]) == (200, media_type, "Accept")
    assert "Sebastián Piñera" in reply.text


@pytest.mark.parametrize(
    ("method", "body", "headers", "status", "cause"),
    [
        ("POST", "SELECT nonsense", DIRECT, 400, "not valid SPARQL"),
        ("POST", "", FORM, 400, "exactly one query"),
        ("POST", "query=ASK{}&query=ASK{}", FORM, 400, "exactly one query"),
        ("POST", b"ASK { ?s ?p '\xe9' }", DIRECT, 400, "UTF-8"),
        ("POST", "query=%E9", FORM, 400, "UTF-8"),
        ("POST", "query=ASK{}&default-graph-uri=no+iri", FORM, 400, "not an IRI"),
        ("POST", "query=ASK{}&named-graph-uri=urn:g", FORM, 400, "only a default graph"),
        ("POST", "CLEAR ALL", DIRECT, 400, "read-only"),
        ("POST", "update=CLEAR+ALL", FORM, 403, "read-only"),
        ("POST", "CLEAR ALL", {"Content-Type": "application/sparql-update"}, 403, "read-only"),
        ("PUT", "", FORM, 405, "Not Allowed"),
        ("POST", NAMES, DIRECT | {"Accept": "text/turtle"}, 406, "text/csv"),
        pytest.param("POST", "ASK {}" + " " * 2**20, DIRECT, 413, "larger than 1 MB", id="large"),
        ("POST", NAMES, {"Content-Type": "text/plain"}, 415, "application/sparql-query"),
    ],
)
def test_a_bad_request_gets_its_status_and_cause(server, method, body, headers, status, cause):
    reply = server.request(method, "/sparql", body, headers)
    assert (reply.status, reply.media_type) == (status, "text/plain")
    assert cause in reply.text
    assert server.query(NAMES).names == HOLDERS


def test_service_is_refused(server):
    reply = server.query(f"SELECT * {{ SERVICE <{server.url}/sparql> {{ ?s ?p ?o }} }}")
    assert (reply.status, "SERVICE is refused" in reply.text) == (400, True)


def test_default_graph_uri_chooses_the_graph(server, kb):
    own = kb.snapshot().settings.graph
    for graphs, names in [
        ([own], HOLDERS),
        (["urn:other"], []),
        ([own, "urn:other"], HOLDERS),
        ([""], HOLDERS),
    ]:
        assert server.query(NAMES, **{"default-graph-uri": graphs}).names == names
    assert server.request("POST", "/sparql?default-graph-uri=urn:other", NAMES, DIRECT).names == []


def test_without_a_query_the_endpoint_describes_itself_or_leads_to_the_editor(server):
    assert (
        rdflib.URIRef(f"{server.url}/sparql")
        in rdflib.Graph().parse(data=server.get("/sparql").text).objects()
    )
    assert server.get("/sparql", {"Accept": "text/html,*/*"}).headers["Location"] == "/query"


def test_a_question_is_answered_as_by_the_api(server, kb):
    question = "Who was president of Chile in 2008?"
    answered = json.loads(server.get("/ask", question=question).text)
    assert answered == kb.ask(question).to_dict()
    assert [each["answer"] for each in answered["answers"]] == ["Michelle Bachelet"]
    assert server.request("POST", "/ask", urlencode({"question": "Why is the sky blue?"}), FORM).status == 400


def test_eight_clients_at_once_each_get_their_own_answer(server):
    def echoed(number):
        return server.query(f"SELECT ({number} AS ?name) {{}}").names

    with ThreadPoolExecutor(8) as clients:
        assert list(clients.map(echoed, range(160))) == [[str(number)] for number in range(160)]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "graph.example"}, 200),
        ({"Host": "rebound.example:8000"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_other_sites_are_kept_out(server, headers, status):
    for reply in (
        server.query(NAMES, headers | {"Origin": "http://other.example"}),
        server.get("/terms", headers),
    ):
        assert (reply.status, "Lagos" in reply.text) == (status, status == 200)
        assert "Access-Control-Allow-Origin" not in reply.headers
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


def test_a_port_in_use_and_a_wrong_folder_are_named(server, kb, tmp_path):
    port = server.url.rpartition(":")[2]
    assert f"port {port} of 127.0.0.1 is in use" in run("serve", kb.path, "--port", port, exit_code=1).output
    assert "is not a knowledge base" in run("serve", tmp_path, "--port", 0, exit_code=1).output
