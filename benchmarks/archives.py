"""Every office in many copies of the newswire: time, memory, two cores, a cluster and `add`.

`python -m benchmarks.archives [SHARED] [STEP...]` runs some of the steps. `billion` runs only if it is named.
"""

import filecmp
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil
from isal import igzip

from benchmarks import copies, harness
from tfwin_kb import KnowledgeBase

STEPS = ("cores", "cluster", "add", "names")
_COPIES_IN_A_BILLION = 47


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: int  # the peak of the sum over its processes. Pages that they share count for each

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu:.1f} s of CPU, {self.megabytes:,} MB"


def main(shared: Path, steps: Sequence[str] = STEPS) -> None:
    with harness.scratch() as folder:
        files = copies.make(shared, folder, 11)
        one, ten = _build(files[:1], folder / "one"), _build(files[:10], folder / "ten")
        print(f"one copy: {one}\nten copies: {ten}, {ten.megabytes / one.megabytes:.2f} times the memory")
        if "cores" in steps:
            for _ in range(3):  # in turns, since the speed of a virtual core drifts
                alone, both = (_unwatched(files[:10], folder / f"jobs-{jobs}", jobs) for jobs in (1, 2))
                print(f"  on one core {alone:.1f} s, on two {both:.1f} s: {alone / both:.2f} times as fast")
            print(f"    {_compared(folder / 'jobs-1', folder / 'jobs-2')}")
        if "cluster" in steps:
            _on_a_cluster(files[:10], folder / "cluster")
            print(f"    {_compared(folder / 'cluster', folder / 'ten')}")
        if "add" in steps:
            with igzip.open(files[10]) as file:
                (folder / "new.jsonl").write_bytes(b"".join(list(islice(file, 36_000, None))[-10:]))
            added = _run("add", folder / "ten", folder / "new.jsonl")
            print(f"  add of ten documents: {added}; {added.seconds / ten.seconds:.0%} of the build's time")
        for step, count in (("names", 10), ("billion", _COPIES_IN_A_BILLION)):
            if step in steps:
                run = _build(copies.make(shared, folder, count, new_names=True), folder / step)
                growth = _names(folder / step) / _names(folder / "one")
                print(f"{count} copies with {growth:.1f} times the names: {run}")


def _unwatched(files: Sequence[Path], out: Path, jobs: int) -> float:
    """The seconds of a build. Watching its memory would take time from a build that uses every core."""
    command = [*harness.COMMAND, "build", *files, "--out", out, "--jobs", jobs]
    return harness.cost(command, runs=1, before=lambda: shutil.rmtree(out, ignore_errors=True)).seconds


def _names(built: Path) -> int:
    rows = KnowledgeBase.open(built).snapshot().table("observations")
    return rows["entity"].nunique() + rows["value"].nunique()


def _on_a_cluster(files: Sequence[Path], out: Path) -> None:
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(threads_per_worker=1, **local) as cluster:
        victim, spent = psutil.Process(cluster.workers[0].pid), list[float]()

        def kill_after_some_parts() -> None:
            while len(list(out.glob(".unfinished/*.parquet"))) < 40:
                time.sleep(0.5)
            spent.append(sum(victim.cpu_times()[:2]))
            victim.kill()

        threading.Thread(target=kill_after_some_parts, daemon=True).start()
        client = _build(files, out, "--scheduler", cluster.scheduler_address)
        assert not victim.is_running()
        spent += [sum(psutil.Process(each.pid).cpu_times()[:2]) for each in cluster.workers.values()]
    share = client.cpu / (client.cpu + sum(spent))
    print(f"  on Dask, with a worker killed: the client takes {client}, {share:.1%} of the CPU work")


def _compared(one: Path, other: Path) -> str:
    names = [str(each.relative_to(one)) for each in one.rglob("*") if each.is_file()]
    differing = [name for name in names if not filecmp.cmp(one / name, other / name, shallow=False)]
    return f"these differ: {', '.join(differing)}" if differing else f"all {len(names)} files are the same"


def _build(files: Sequence[Path], out: Path, *options: object) -> Run:
    return _run("build", *files, "--out", out, *options)


def _run(*arguments: object) -> Run:
    command, peak, started = [*harness.COMMAND, *map(str, arguments)], 0, time.perf_counter()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.status() != psutil.STATUS_ZOMBIE:  # until it is waited for, its times can be read
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
        time.sleep(0.1)
    run = Run(time.perf_counter() - started, sum(process.cpu_times()[:4]), peak // 10**6)
    if process.wait():
        raise RuntimeError(f"{command} failed")
    return run


if __name__ == "__main__":
    main(harness.shared_folder(), sys.argv[2:] or STEPS)
