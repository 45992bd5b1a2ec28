import gzip
import json
import logging
import re
import time

import pytest

from tests.servers import free_ports
from tests.support import CHILE, facts, kb_of, run
from tests.wikidata.stub import JSON, answering_from, query_of, stub
from tfwin_kb import Attribute, tables
from tfwin_kb.errors import InputError, ServiceError
from tfwin_kb.wikidata import cache, client, endpoint, queries
from tfwin_kb.wikidata.records import Route
from tfwin_kb.wikidata.tables import LINKS
from tfwin_kb.wikidata.validation import validate

CHECKED = ["confirmed", "new", "confirmed", "new"]
HALF_A_BODY = (
    b'{"head": {"vars": ["key"]}, "results": {"bindings": [ {\njava.util.concurrent.TimeoutException'
)


@pytest.fixture
def sound(wikidata, chile):
    return answering_from(wikidata.write())


@pytest.fixture
def kb():
    return kb_of(CHILE)


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(endpoint.time, "sleep", waited.append)
    return waited


@pytest.fixture
def impatient():
    """Gives up at the first request that takes over a second."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TFWIN_TIMEOUT", "1")
        patch.setattr(client, "TIME_OUTS_IN_A_ROW", 1)
        yield patch


def key_count(request):
    return len(re.findall(r'"@|wd:Q|<urn', re.search(r"VALUES \?key \{(.*?)\}", query_of(request))[1]))


def verdicts(kb):
    return list(kb.terms["verdict"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((200, JSON, HALF_A_BODY), "broke off"),
        ((200, {"Content-Type": "text/html"}, b"<html>Please read our policy</html>"), "text/html"),
        ((200, JSON, b'{"error": "busy"}'), "not a SPARQL result"),
        ((200, JSON, b'{"results": {"bindings": [{}]}}'), "another question"),
        ((200, JSON | {"Content-Encoding": "gzip"}, gzip.compress(HALF_A_BODY)[:-12]), "broke off"),
        ((200, JSON | {"X-SQL-State": "S1TAT"}, b'{"results": {"bindings": []}}'), "out of time"),
        ((500, {}, b"java.util.concurrent.TimeoutException"), "HTTP 500"),
        ((429, {}, b'{"exception": "Operation timed out"}'), "out of time"),
        ((404, {}, b""), "HTTP 404"),
    ],
)
def test_a_failed_reply_is_neither_used_nor_cached(kb, sound, fault, cause):
    replies = [lambda _: fault]
    with stub(lambda request: replies[-1](request)) as server:
        failed = run("validate", kb.path, "--wikidata", server.url, exit_code=1)
        assert cause in failed.stderr and "4 of 4 terms are not checked" in failed.stderr
        assert verdicts(kb) == ["not_checked"] * 4
        assert len(server.requests) <= client.TIME_OUTS_IN_A_ROW
        replies.append(sound)
        kb.validate(server.url)
    assert verdicts(kb) == CHECKED


def test_throttling_is_retried_once_after_the_stated_wait(kb, sound, waits):
    with stub(lambda r: (429, {"Retry-After": "2"}, b"") if r.number == 0 else sound(r)) as server:
        kb.validate(server.url)
    assert waits == [2]
    assert server.requests[0].body == server.requests[1].body != server.requests[2].body
    assert verdicts(kb) == CHECKED


@pytest.mark.parametrize(
    ("status", "headers", "expected"),
    [
        (429, {"Retry-After": "2"}, [2, 2, 2]),
        (429, {}, [60, 60]),
        (429, {"Retry-After": "86400"}, []),
        (429, {"Retry-After": "Fri, 31 Dec 2999 23:59:59 GMT"}, []),
        (503, {}, [1, 2, 4]),
        (403, {"Retry-After": "1"}, []),
    ],
)
def test_endless_refusals_fail_in_bounded_time(kb, waits, status, headers, expected):
    with (
        stub(lambda _: (status, headers, b"")) as server,
        pytest.raises(ServiceError, match=f"HTTP {status}"),
    ):
        kb.validate(server.url)
    assert waits == expected
    assert len(server.requests) == len(expected) + 1


def test_a_silent_endpoint_fails_at_the_limit_and_the_next_run_resumes(kb, sound, impatient):
    with stub(lambda request: None if request.number == 3 else sound(request)) as server:
        with pytest.raises(ServiceError, match="no answer within 1 s"):
            kb.validate(server.url)
        assert verdicts(kb) == ["not_checked"] * 4
        impatient.undo()
        kb.validate(server.url)
    asked = [request.body for request in server.requests if b"UNION" in request.body]
    assert asked[3] == asked[2] and len(set(asked)) == len(asked) - 1
    assert verdicts(kb) == CHECKED


def test_a_reply_that_trickles_fails_at_the_limit(kb, impatient):
    def trickle():
        while True:
            yield b" "
            time.sleep(0.1)

    with stub(lambda _: (200, JSON, trickle())) as server, pytest.raises(ServiceError, match="within 1 s"):
        kb.validate(server.url)


def test_a_closed_port_is_named(kb):
    with pytest.raises(ServiceError, match="connection failed"):
        kb.validate(f"http://127.0.0.1:{free_ports(1)[0]}/sparql")


@pytest.mark.parametrize(
    "fault",
    [
        (200, JSON, HALF_A_BODY),
        (200, JSON | {"X-SQL-State": "S1TAT"}, b'{"results": {"bindings": []}}'),
        (500, {}, b"java.util.concurrent.TimeoutException"),
        (504, {}, b"upstream request timeout"),
        (504, {"Retry-After": "5"}, b""),
        (503, {}, b"upstream request timeout"),
        (408, {}, b""),
        (413, {}, b""),
        (429, {"Content-Encoding": "gzip"}, gzip.compress(b'{"exception": "Operation timed out"}')),
        (429, {"Retry-After": "5"}, b'{"exception": "Operation timed out"}'),
        None,
    ],
)
def test_each_form_of_time_out_shrinks_the_batch(wikidata, chile, sound, fault, waits, monkeypatch):
    monkeypatch.setenv("TFWIN_TIMEOUT", "65" if fault else "2")
    crowd = [
        ("chile", f"nobody_{first}{second}", "1900", "1901") for first in "abcdefgh" for second in "abcdefgh"
    ]
    statements = tables.conform(facts([*CHILE, *crowd]).assign(attribute="president"), tables.STATEMENTS)
    statements["term"] = statements.index.astype("str")
    with stub(lambda request: fault if key_count(request) > 100 else sound(request)) as server:
        attributes = [Attribute.load("president")]
        found = validate(statements, attributes, tables.empty(LINKS), server.url, wikidata.folder, False)
    assert list(found.verdicts["verdict"]) == CHECKED + ["unlinked"] * len(crowd)
    assert sum(key_count(request) > 100 for request in server.requests) == 1 and not waits


def test_a_batch_grows_back_after_one_heavy_key(wikidata, chile, sound):
    def reply(request):
        return (
            (504, {}, b"")
            if '"Aaa Heavy"' in query_of(request) and key_count(request) > 2
            else sound(request)
        )

    names = ["aaa_heavy", *(f"nobody_{number}" for number in range(300))]
    with stub(reply) as server:
        kb_of([("chile", name, "1900", "1901") for name in names]).validate(server.url)
    assert len(server.requests) < 110


def test_one_list_that_is_too_long_leaves_the_other_entities_checked(wikidata, chile, monkeypatch):
    _, office = wikidata.republic("Peru")
    for number in range(60):
        wikidata.holder(f"Holder {number}", office, (str(1900 + number), str(1901 + number)))
    monkeypatch.setattr(client, "ROW_LIMIT", 50)
    kb = kb_of([*CHILE, ("peru", "holder_1", "1901", "1902")])
    with pytest.raises(ServiceError, match=f"asked about {office}.* 1 of 5 terms"):
        kb.validate(wikidata.write())
    assert verdicts(kb) == [*CHECKED, "not_checked"]


def test_a_failure_keeps_the_links_and_verdicts_of_earlier_runs(kb, wikidata, chile):
    kb.validate(wikidata.write())
    links, terms = kb.links, kb.terms
    with stub(lambda _: (403, {}, b"")) as server, pytest.raises(ServiceError):
        kb.validate(server.url)
    assert kb.links.equals(links) and kb.terms.equals(terms)


def test_answers_are_kept_for_a_day_unless_refreshed(kb, sound, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    with stub(sound) as server:
        kb.validate(f"{server.url}?key=k7x9q2")
        first = len(server.requests)
        kb.validate(f"{server.url}?key=k7x9q2")
        assert len(server.requests) == first and "cached answers up to 0 h 00 min old" in caplog.text
        recorded = kb.snapshot().manifest["validation"]
        assert (recorded["source"], recorded["requests"]) == (server.url, 0)
        assert recorded["oldest_answer"] <= recorded["date"]
        run("validate", kb.path, "--wikidata", f"{server.url}?key=k7x9q2", "--refresh")
        assert len(server.requests) == 2 * first
        monkeypatch.setattr(cache, "LIFETIME_HOURS", 0)
        kb.validate(f"{server.url}?key=k7x9q2")
        assert len(server.requests) == 3 * first
    assert not any(b"k7x9q2" in path.read_bytes() for path in kb.path.rglob("*") if path.is_file())


def test_a_changed_file_is_read_again(kb, wikidata, chile):
    kb.validate(wikidata.write())
    wikidata.state(chile.bachelet, "P39", chile.office, "2006", "2010")
    kb.validate(wikidata.write())
    assert verdicts(kb) == ["confirmed", "confirmed", "confirmed", "new"]


def test_a_damaged_cache_is_replaced(kb, wikidata, chile):
    kb.validate(wikidata.write())
    (stored,) = kb.path.rglob("answers.sqlite")
    stored.write_bytes(b"not a database" * 100)
    kb.validate(wikidata.write())
    assert verdicts(kb) == CHECKED


def test_a_gzipped_file_and_a_gzipped_reply_give_the_same(kb, wikidata, sound, tmp_path):
    (packed := tmp_path / "reference.ttl.gz").write_bytes(gzip.compress(wikidata.write().read_bytes()))
    kb.validate(packed)
    terms = kb.terms
    with stub(lambda r: (200, JSON | {"Content-Encoding": "gzip"}, gzip.compress(sound(r)[2]))) as server:
        kb.validate(server.url)
    assert kb.terms.equals(terms) and verdicts(kb) == CHECKED


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), ("", "no triples"), ("\n<a:b> c", "line 2")]
)
def test_a_bad_file_is_named_and_changes_nothing(kb, tmp_path, content, cause):
    path = tmp_path / "bad.ttl"
    if content is not None:
        path.write_text(content)
    with pytest.raises(InputError, match=f"bad.ttl.*{cause}"):
        kb.validate(path)
    assert "validation" not in kb.snapshot().manifest


def test_the_user_agent_names_the_contact(kb, sound, monkeypatch):
    monkeypatch.setenv("TFWIN_CONTACT", "zoë@example.org\r\nX-Other: 1")
    with stub(sound) as server:
        kb.validate(server.url)
    headers = server.requests[0].headers
    assert re.fullmatch(r"tfwin-kb/[\d.]+ \(zo\\xeb@example.org X-Other: 1\)", headers["User-Agent"])
    assert "X-Other" not in headers


def test_wikidata_is_not_asked_without_a_contact():
    with pytest.raises(ServiceError, match="set TFWIN_CONTACT"):
        endpoint.user_agent("https://query.wikidata.org/sparql")


def test_queries_are_plain_sparql_and_names_stay_text(sound):
    awkward = ['o"neil } UNION { ?a ?b ?c', "back\\u0022slash", "# INSERT DATA", "x" * 300]
    kb = kb_of([*CHILE, *(("chile", name, "1990", "1991") for name in awkward)])
    with stub(sound) as server:
        assert kb.validate(server.url).verdicts["unlinked"] == len(awkward)
    for query in map(query_of, server.requests):
        prefixes = re.findall(r"^PREFIX (\w+):", query, re.M)
        assert len(prefixes) == len(set(prefixes))
        assert re.search(r"WHERE \{\s*(\{ )?VALUES \?key", query)
        assert not re.search(r"SERVICE|hint:|REGEX|CONTAINS|GRAPH", query)


def test_every_group_of_every_query_starts_from_the_keys():
    """QLever evaluates a group on its own, so one without the keys would scan all of Wikidata."""
    asked = [queries.SEARCH, queries.OFFICES_OF_KIND, queries.OFFICES_OF_ENTITY]
    asked += [queries.describe(["P31"], ["P39"], ["P169"]), Route("P39", True, through="P108").query()]
    for query in asked:
        body = query.text(["Q1"]).partition("WHERE {")[2]
        groups = re.sub(r"VALUES \?key \{.*?\}", "KEYS", body).split("{")[1:]
        assert len(groups) == len(query.branches) and all(each.startswith(" KEYS ?") for each in groups)


def test_a_real_reply_of_the_service_is_read(shared):
    body = (shared / "data/wikidata/samples/sparql-results.json").read_bytes()
    with stub(lambda _: (200, JSON, body)) as server:
        rows = endpoint.Endpoint(server.url).select("SELECT * {}")
    assert [set(row) for row in rows] == [set(row) for row in json.loads(body)["results"]["bindings"]] != []
