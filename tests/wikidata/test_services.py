"""The move of Wikidata's query service, played by two servers on loopback."""

from contextlib import ExitStack

import pytest

from tests.servers import free_ports
from tests.support import CHILE, kb_of, run
from tests.wikidata.stub import answering_from, stub
from tfwin_kb.errors import ServiceError
from tfwin_kb.wikidata import connection, endpoint

CHECKED = ["confirmed", "new", "confirmed", "new"]


@pytest.fixture
def sound(wikidata, chile):
    return answering_from(wikidata.write())


@pytest.fixture
def services(monkeypatch):
    """Starts the old service and its successor, each with its way to reply."""
    monkeypatch.setattr(endpoint.time, "sleep", lambda _: None)
    with ExitStack() as stack:

        def start(*replies):
            started = [stack.enter_context(stub(reply)) for reply in replies]
            monkeypatch.setattr(connection, "SERVICES", [each.url for each in started])
            return started

        yield start


def test_the_successor_is_left_alone_while_the_old_service_answers(services, sound):
    old, successor = services(sound, sound)
    assert f"Answered by {old.url}\n" in run("validate", kb_of(CHILE).path).stderr
    assert successor.requests == []


@pytest.mark.parametrize(
    "gone",
    [
        (404, {}, b""),
        (410, {}, b""),
        (503, {}, b""),
        (504, {}, b""),
        (308, {"Location": "/elsewhere"}, b""),
        (200, {"Content-Type": "text/html"}, b"<html>This service has been retired</html>"),
    ],
)
def test_the_successor_answers_once_the_old_service_is_gone(services, sound, gone):
    kb = kb_of(CHILE)
    old, successor = services(lambda _: gone, sound)
    said = run("validate", kb.path).stderr
    assert f"Turning to {successor.url}" in said and f"Answered by {successor.url}\n" in said
    assert list(kb.terms["verdict"]) == CHECKED
    asked = len(old.requests) + len(successor.requests)
    kb.validate()
    assert len(old.requests) + len(successor.requests) == asked
    assert kb.snapshot().manifest["validation"]["source"] == successor.url


def test_so_it_does_when_nothing_listens_there(services, sound):
    kb = kb_of(CHILE)
    services(sound)
    connection.SERVICES.insert(0, f"http://127.0.0.1:{free_ports(1)[0]}/sparql")
    assert kb.validate().verdicts["confirmed"] == 2


def test_a_run_that_the_old_service_breaks_off_names_both(services, sound):
    kb = kb_of(CHILE)
    old, successor = services(lambda request: sound(request) if request.number < 3 else (410, {}, b""), sound)
    kb.validate()
    assert list(kb.terms["verdict"]) == CHECKED
    assert kb.snapshot().manifest["validation"]["source"] == f"{old.url} and {successor.url}"


@pytest.mark.parametrize("status", [403, 429])
def test_a_client_that_is_turned_away_does_not_try_the_other_door(services, sound, status):
    _, successor = services(lambda _: (status, {}, b""), sound)
    with pytest.raises(ServiceError, match=f"HTTP {status}"):
        kb_of(CHILE).validate()
    assert successor.requests == []


def test_when_both_fail_each_cause_is_named(services):
    old, successor = services(lambda _: (410, {}, b""), lambda _: (403, {}, b""))
    with pytest.raises(ServiceError, match=f"{old.url}: it answered HTTP 410; {successor.url}: .* 403"):
        kb_of(CHILE).validate()


def test_a_named_endpoint_has_no_successor(services, sound):
    old, successor = services(lambda _: (410, {}, b""), sound)
    with pytest.raises(ServiceError):
        kb_of(CHILE).validate(old.url)
    assert successor.requests == []
