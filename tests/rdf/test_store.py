import pytest

from tests.support import kb_of
from tfwin_kb.rdf import store

ROWS = [(f"Land{n}", f"Ann Lee{n}", "1990", "1995") for n in range(80)]
CHANGED = [("Land0", "Ann Lee0", "1990", "1994-05"), ("Land1", 'Bo "B" Berg', "", ""), *ROWS[3:]]


@pytest.fixture(scope="module")
def versions():
    return [kb_of(rows).snapshot().turtle() for rows in (ROWS, CHANGED)]


def triples(graph):
    return set(graph)


def test_after_a_small_change_only_that_is_loaded(versions, tmp_path):
    old, new = versions
    first = store.cached(lambda: old, tmp_path / "graph-1")
    assert store._update(tmp_path / "latest", new, tmp_path / "trial")
    assert triples(store.cached(lambda: new, tmp_path / "graph-2")) == triples(store.in_memory(new))
    assert triples(store.cached(lambda: old, tmp_path / "graph-3")) == triples(store.in_memory(old))
    assert triples(first) == triples(store.in_memory(old))


@pytest.mark.parametrize("damaged", ["graph.ttl.z", "store/CURRENT"])
def test_a_damaged_copy_of_the_last_store_does_no_harm(versions, tmp_path, damaged):
    old, new = versions
    store.cached(lambda: old, tmp_path / "graph-1")
    (tmp_path / "latest" / damaged).unlink()
    (tmp_path / "latest" / damaged).write_bytes(b"x")
    assert triples(store.cached(lambda: new, tmp_path / "graph-2")) == triples(store.in_memory(new))
    assert (tmp_path / "graph-2/store").is_dir()
