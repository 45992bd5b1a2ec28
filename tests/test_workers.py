import logging
import os
import signal
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from tfwin_kb import InputError, ServiceError, workers
from tfwin_kb.workers import Workers, hired

forking = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the pool has threads")


def say(number):
    logging.getLogger("tfwin_kb.test").warning("item %d", number)
    return number * 2


def die(_item):
    os.kill(os.getpid(), signal.SIGKILL)


def fail_or_hang(number):
    if number == 0:
        raise InputError("news.csv", "it is empty", 3)
    time.sleep(3600)


@pytest.mark.parametrize("platform", [sys.platform, "darwin"])
def test_results_and_messages_come_back_once_each(platform, monkeypatch, caplog):
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform=platform))
    assert list(Workers(2).map(say, range(7))) == [0, 2, 4, 6, 8, 10, 12]
    assert sorted(caplog.messages) == [f"item {number}" for number in range(7)]


def test_only_a_few_items_are_in_flight():
    taken = []
    items = (taken.append(number) or "x" for number in range(100))
    ahead = [len(taken) - done for done, _ in enumerate(Workers(2).map(len, items))]
    assert len(ahead) == 100 and max(ahead) < 10


@forking
def test_an_error_does_not_wait_for_the_other_workers():
    with pytest.raises(InputError, match=r"news\.csv, line 3: it is empty"):
        list(Workers(2).map(fail_or_hang, range(3)))


@forking
def test_forked_workers_cut_their_own_items_from_what_cannot_be_sent():
    table = memoryview(b"abc")
    found = list(Workers(2).map_from(lambda key: (table[key], os.getpid()), list, range(3)))
    assert bytes(cell for cell, _ in found) == b"abc" and os.getpid() not in dict(found).values()


@forking
def test_a_dead_process_is_reported():
    with pytest.raises(ServiceError, match="died"):
        list(Workers(2).map(die, range(4)))


def test_a_script_needs_no_main_guard_and_its_workers_end_when_it_is_killed(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os\nfrom tfwin_kb.workers import Workers\n"
        "for length in Workers(2).map(len, ['ab'] * 9):\n"
        "    print(length, flush=True)\n    os.kill(os.getpid(), 9)\n"
    )
    # The pipe stays open for as long as any worker lives.
    done = subprocess.run([sys.executable, script], capture_output=True, timeout=60, check=False)
    assert (done.returncode, done.stdout) == (-9, b"2\n")


def test_an_absent_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with (
            pytest.raises(ServiceError, match=f"cannot reach the Dask scheduler at {address}"),
            hired(scheduler=address),
        ):
            pass
