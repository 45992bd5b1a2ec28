import base64

import pytest

from tests.support import CHILE, kb_of, run
from tests.wikidata.stub import stub
from tfwin_kb.errors import ServiceError
from tfwin_kb.wikidata import graph_store, push

TURTLE, GRAPH = b"<urn:a> <urn:b> <urn:c> .", "urn:example:graph"
BASIC = base64.b64encode(b"editor:hunter2").decode()


@pytest.fixture
def signed_in(monkeypatch):
    monkeypatch.setenv(graph_store.USER, "editor")
    monkeypatch.setenv(graph_store.PASSWORD, "hunter2")


def test_the_graph_is_put_under_its_name():
    kb = kb_of(CHILE)
    with stub(lambda _: (204, {}, b"")) as server:
        run("push", kb.path, f"{server.url}?no_transaction", "--graph", "urn:a&b#c")
    (request,) = (each for each in server.requests if each.method != "GET")
    assert (request.method, request.path) == ("PUT", "/sparql?no_transaction&graph=urn%3Aa%26b%23c")
    assert request.headers["Content-Type"] == "text/turtle" and request.body.decode() == kb.export("turtle")
    assert "Authorization" not in request.headers


def test_a_token_is_sent_as_bearer(monkeypatch):
    monkeypatch.setenv(graph_store.TOKEN, "t0ken")
    with stub(lambda _: (201, {}, b"")) as server:
        push.push(TURTLE, server.url, GRAPH)
    assert [request.headers["Authorization"] for request in server.requests] == ["Bearer t0ken"] * 2


@pytest.mark.parametrize("status", [400, 401, 500])
def test_credentials_are_not_shown_even_if_the_store_repeats_them(signed_in, status):
    kb = kb_of(CHILE)
    with stub(lambda request: (status, {}, f"hunter2 {request.headers}".encode())) as server:
        output = run("push", kb.path, server.url, exit_code=1).output
    assert server.requests[-1].headers["Authorization"] == f"Basic {BASIC}"
    assert f"HTTP {status}" in output and "hunter2" not in output and BASIC not in output


def test_a_store_that_asks_for_digest_never_sees_the_password(signed_in):
    def reply(request):
        challenge = {"WWW-Authenticate": 'Digest realm="r", nonce="n", qop="auth"'}
        return (201, {}, b"") if "Authorization" in request.headers else (401, challenge, b"")

    with stub(reply) as server:
        push.push(TURTLE, server.url, GRAPH)
    assert {request.headers.get("Authorization", "")[:6] for request in server.requests} == {"", "Digest"}
    assert [request.headers["Authorization"][:6] for request in server.requests if request.body] == ["Digest"]


def test_a_graph_that_cannot_be_read_is_replaced_only_on_request(caplog):
    kb = kb_of(CHILE)
    with stub(lambda request: (403 if request.method == "GET" else 204, {}, b"")) as server:
        assert "--replace" in run("push", kb.path, server.url, exit_code=1).stderr
        assert [request.method for request in server.requests] == ["GET"]
        run("push", kb.path, server.url, "--replace")
    assert "PUT" in [request.method for request in server.requests]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(signed_in, status):
    with (
        stub(lambda _: (201, {}, b"")) as elsewhere,
        stub(lambda _: (status, {"Location": elsewhere.url}, b"")) as server,
        pytest.raises(ServiceError, match="redirects"),
    ):
        push.push(TURTLE, server.url, GRAPH)
    assert elsewhere.requests == []


def test_readable_credentials_need_https_beyond_this_machine(signed_in, monkeypatch):
    monkeypatch.setattr(graph_store, "_is_loopback", lambda _: False)
    monkeypatch.setenv("no_proxy", "*")
    with stub(lambda _: (204, {}, b"")) as server:
        with pytest.raises(ServiceError, match="unencrypted"):
            push.push(TURTLE, server.url, GRAPH)
        assert not any("Authorization" in request.headers for request in server.requests)
        monkeypatch.setenv(graph_store.TRUSTED_NETWORK, "1")
        push.push(TURTLE, server.url, GRAPH)
    assert server.requests[-1].body == TURTLE


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "no answer within 1 s"),
        ((200, {}, b"<!doctype html><html>Sign in</html>"), "a web page"),
        ((400, {}, b"<p>line 3:\nbad \x1b[0m IRI</p>"), "HTTP 400: line 3: bad"),
    ],
)
def test_a_push_that_did_not_work_says_why(monkeypatch, reply, cause):
    monkeypatch.setenv("TFWIN_TIMEOUT", "1")
    with stub(lambda _: reply) as server, pytest.raises(ServiceError, match=cause):
        push.push(TURTLE, server.url, GRAPH)


def test_a_bad_address_or_name_is_refused_before_any_request():
    with stub(lambda _: (204, {}, b"")) as server:
        for url, graph, cause in [
            (server.url.replace("//", "//editor:hunter2@"), GRAPH, "must not hold a user name"),
            (server.url.removeprefix("http://"), GRAPH, "must be an http"),
            (f"{server.url}?default", GRAPH, "names a graph"),
            (server.url, "my graph", "not an absolute IRI"),
        ]:
            with pytest.raises(ServiceError, match=cause) as refusal:
                push.push(TURTLE, url, graph)
            assert "hunter2" not in str(refusal.value)
    assert server.requests == []
