import signal

import pandas as pd
import pytest

from tests.support import CHILE, facts, kb_of
from tests.web.serving import EVERY_COMBINATION, NAMES, NO_ROW_FOR_AGES, eventually, has_ended, serving
from tfwin_kb.web.limits import Limits
from tfwin_kb.web.worker import _Worker

HOLDERS = ["Michelle Bachelet", "Ricardo Lagos", "Sebastián Piñera"]


@pytest.fixture(scope="module")
def kb():
    return kb_of(CHILE)


@pytest.fixture(scope="module")
def server(kb):
    with serving(kb.path, "--timeout", "600", memory_bytes=60 * 2**20, result_bytes=2 * 2**20) as served:
        yield served


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        (EVERY_COMBINATION, 503, "its result is larger than 2 MB"),
        (f"{EVERY_COMBINATION} ORDER BY ?o1", 503, "it needed more than 60 MB of memory"),
        ("ASK { FILTER" + "(" * 100_000 + "1" + ")" * 100_000 + " }", 400, "nested"),
    ],
    ids=["size", "memory", "stack"],
)
def test_a_runaway_query_is_stopped_and_the_next_is_answered(server, query, status, cause):
    reply = server.request("POST", "/sparql", query, {"Content-Type": "application/sparql-query"})
    assert reply.status == status
    assert cause in reply.text
    assert server.query(NAMES).names == HOLDERS


def test_a_query_that_gives_no_row_is_stopped_at_the_time_limit(kb):
    with serving(kb.path, "--timeout", "1") as server:
        reply = server.query(NO_ROW_FOR_AGES)
        assert (reply.status, reply.text) == (503, "the query was stopped: it ran for more than 1 s\n")
        assert server.query(NAMES).names == HOLDERS


def test_others_are_served_during_a_runaway_which_ends_when_its_client_leaves(server):
    server.query(NAMES)
    with server.runaway() as (_, worker):
        assert server.query(NAMES).names == HOLDERS
        assert "Ricardo Lagos" in server.get("/terms").text
        assert not has_ended(worker)
    eventually(lambda: has_ended(worker))


def test_an_idle_worker_that_was_killed_is_replaced(server):
    server.query(NAMES)
    for worker in server.workers():
        worker.kill()
    eventually(lambda: not server.workers())
    assert server.query(NAMES).names == HOLDERS


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_busy_or_idle_die_with_the_server(kb, ending, capfd):
    with serving(kb.path, "--timeout", "600") as server, server.runaway() as (waiting, _):
        server.query(NAMES)
        workers = server.workers()
        assert len(workers) == 2
        server.process.send_signal(ending)
        eventually(lambda: all(map(has_ended, workers)))
        if ending == signal.SIGINT:
            assert waiting.getresponse().read() == b"the server is shutting down\n"
            assert server.process.wait() == 0
    assert capfd.readouterr().err == ""


def test_each_new_version_is_seen_without_a_restart(tmp_path):
    kb = kb_of(CHILE[:1], out=tmp_path / "kb")
    with serving(kb.path) as server:
        assert server.query(NAMES).names == ["Ricardo Lagos"]

        kb.add(facts(CHILE[1:]))
        assert server.query(NAMES).names == HOLDERS
        assert "Michelle Bachelet" in server.get("/search", q="bachelet").text

        kb_of([("mexico", "vicente_fox", "2000", "2006")], out=kb.path, replace=True)
        assert server.query(NAMES).names == ["Vicente Fox"]
        assert "Michelle Bachelet" not in server.get("/search", q="bachelet").text

        path = kb.path / "links.csv"
        columns = pd.read_csv(path).columns
        link = {"attribute": "president", "role": "value", "entity": "mexico", "value": "vicente_fox"}
        pd.DataFrame([link | {"qid": "no item"}], columns=columns).to_csv(path, index=False)
        for reply in (server.query(NAMES), server.get("/terms")):
            assert (reply.status, "links.csv, line 2" in reply.text) == (503, True)

        pd.DataFrame([link | {"qid": "Q190572"}], columns=columns).to_csv(path, index=False)
        assert server.query("SELECT ?name { wd:Q190572 rdfs:label ?name }").names == ["Vicente Fox"]
        assert "Q190572" in server.get("/value", id="vicente_fox").text


def test_the_index_of_questions_is_made_outside_the_time_limit(monkeypatch):
    timers = []
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(signal, "setitimer", lambda _, seconds: timers.append((seconds, has_index())))
    kb = kb_of(CHILE)

    def has_index():
        return any(kb.snapshot().cache.glob("questions-*"))

    with _Worker(str(kb.path), Limits(seconds=7), server=0).limited(is_question=True):
        assert timers == [(7, True)]
