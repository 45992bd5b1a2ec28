import os
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.text.reading import documents, pairs, read
from tfwin_kb import identity, patterns, tables, text
from tfwin_kb.errors import ServiceError, TfwinError
from tfwin_kb.inputs import gather
from tfwin_kb.mapping import Attribute, shipped
from tfwin_kb.text import workers

ATTRIBUTES = [Attribute.load(name) for name in shipped()]
PIECES = (
    "Mexican Mexico U.S. President president of the former Ana Ruiz RUIZ al de W. CEO Acme Inc. "
    "capital Lima wife coach and his , . 's ’ ( ) - -- — as is sworn in resigns elects "
    "succeeding since 1999 May | $PERSON é"
)
texts = st.lists(
    st.tuples(
        st.sampled_from(PIECES.split()) | st.text(max_size=2), st.sampled_from([" "] * 6 + ["", "\n", "\n\n"])
    ),
    max_size=25,
).map(lambda pieces: "".join(word + space for word, space in pieces))


def resolved(batches, **options):
    found = identity.resolve(text.extract(batches, ATTRIBUTES, **options), ATTRIBUTES)
    return tables.in_use(found.observations)


@pytest.fixture(scope="module")
def corpus():
    sentences = [
        "Mexican President Ana Ruiz spoke on Monday.",
        "President Ruiz met the Acme CEO, Eva Soto, in the Peruvian capital Lima.",
        "Rosa Paz is sworn in as President of Chile.",
    ]
    return documents(
        *({"text": f"{sentences[n % 3]} Item {n}.", "date": f"{1990 + n % 20}"} for n in range(120))
    )


@pytest.fixture(scope="module")
def expected(corpus):
    found = resolved([corpus], jobs=1)
    assert len(found) > len(corpus)
    return found


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(workers, "BATCH_BYTES", 700)


@pytest.mark.parametrize("jobs", [1, 2])
def test_jobs_batches_and_order_change_nothing(corpus, expected, small_batches, jobs):
    backwards = corpus.take(list(range(len(corpus)))[::-1])
    found = resolved([backwards[:7], backwards[7:7], backwards[7:]], jobs=jobs)
    pd.testing.assert_frame_equal(found, expected)


def test_threads_give_the_same_where_forking_is_unsafe(corpus, expected, small_batches, monkeypatch):
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="darwin"))
    pd.testing.assert_frame_equal(resolved([corpus], jobs=2), expected)


def test_real_documents_read_the_same_in_any_order(shared):
    names = ("wikinews_2019.csv", "wikipedia-current-events.jsonl.gz")
    table = pa.concat_tables(next(iter(gather([shared / "data/news" / name]).documents)) for name in names)
    forwards = resolved([table], jobs=1)
    assert len(forwards) > 1000
    backwards = resolved([table.take(list(range(len(table)))[::-1])], jobs=1)
    pd.testing.assert_frame_equal(forwards, backwards)


@settings(max_examples=12)
@given(st.lists(texts, min_size=1, max_size=8))
def test_any_text_gives_well_formed_observations(written):
    table = documents(*written)
    found = resolved([table])
    pd.testing.assert_frame_equal(found, resolved([table.take(list(range(len(table)))[::-1])]))
    for row in found.itertuples():
        assert row.entity and row.value and row.sentence
        slots = patterns.slots(row.entity_type, row.value_type)
        assert [row.pattern.split(" ").count(slot) for slot in slots] == [1, 1]


@pytest.mark.parametrize(
    "filler", ["President ", "Ana ", "former ", "a", "1999-", "(", "\n", "U.S. ", "Mexico's ", "中"]
)
def test_a_long_odd_document_is_read(filler):
    found = read(f"{filler * 20_000} said Mexican President Vicente Fox.").query("signal == 'post'")
    assert found["value"].tolist() == ["Vicente Fox"]


def test_no_documents_give_an_empty_table():
    assert list(text.extract([], ATTRIBUTES)) == [*tables.OBSERVATIONS, *text.EXTRA_COLUMNS]
    assert pairs("", " ", ".") == []


def test_only_a_few_batches_are_in_flight():
    taken = []

    def batches():
        for number in range(100):
            taken.append(number)
            yield pa.table({"number": [number]})

    ahead = [len(taken) - done for done, _ in enumerate(workers.run(len, batches(), 2, None))]
    assert len(ahead) == 100
    assert max(ahead) < 10


def test_a_batch_too_large_for_shared_memory_still_arrives():
    batches = [pa.table({"text": ["a" * size]}) for size in (1, 20_000_000, 3, 4)]
    assert list(workers.run(first_length, batches, 2, None)) == [1, 20_000_000, 3, 4]


def first_length(batch):
    return len(batch["text"][0].as_py())


def test_a_script_needs_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import pyarrow as pa\nfrom tfwin_kb.text import workers\n"
        "print(sum(workers.run(len, [pa.table({'a': [1]})] * 9, 2, None)))\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "9\n"


def test_workers_end_when_their_parent_is_killed(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os, pyarrow as pa\nfrom tfwin_kb.text import workers\n"
        "for _ in workers.run(len, [pa.table({'a': [1]})] * 9, 2, None):\n    os.kill(os.getpid(), 9)\n"
    )
    # The pipe stays open for as long as any worker lives.
    assert (
        subprocess.run([sys.executable, script], capture_output=True, timeout=60, check=False).returncode
        == -9
    )


def die(_batch):
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the pool has threads")
def test_a_dead_process_is_reported():
    with pytest.raises(TfwinError, match="died"):
        list(workers.run(die, [pa.table({"a": [1]})] * 4, 2, None))


def test_a_cluster_gives_the_same_although_a_worker_is_killed(corpus, expected, small_batches):
    distributed = pytest.importorskip("distributed")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster:
        killed = []

        def stream():
            yield corpus[:100]
            killed.append(next(iter(cluster.workers.values())).pid)
            os.kill(killed[0], signal.SIGKILL)
            yield corpus[100:]

        found = resolved(stream(), scheduler=cluster.scheduler_address)
        assert killed[0] not in [worker.pid for worker in cluster.workers.values()]
    pd.testing.assert_frame_equal(found, expected)


def test_an_absent_scheduler_is_named(corpus, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ServiceError, match=f"cannot reach the Dask scheduler at {address}"):
            text.extract([corpus], ATTRIBUTES, scheduler=address)
