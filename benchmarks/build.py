"""A whole `build` of the newswire, beside the floor: only parsing its JSON and splitting its words."""

import resource
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import harness

_NEWSWIRE = "data/news/newswire-2006-2013.jsonl.gz"
_RUNS = 3
_FLOOR = """
import gzip, json, sys
for line in gzip.open(sys.argv[1], "rt", encoding="utf-8"):
    json.loads(line)["text"].split()
"""


class _Run(NamedTuple):
    cpu: float
    wall: float
    megabytes: int


def main(shared: Path) -> None:
    corpus = shared / _NEWSWIRE
    floor = statistics.median(_run([sys.executable, "-c", _FLOOR, corpus]).cpu for _ in range(_RUNS))
    print(f"Whole processes, median of {_RUNS}. Memory is the peak of the largest process.")
    print(f"  the floor: {floor:.2f} s of CPU")
    for name, options in (("one attribute", ["--attribute", "president"]), ("every office", [])):
        one, two = (_build(corpus, [*options, "--jobs", str(jobs)]) for jobs in (1, 2))
        print(f"  {name}")
        print(
            f"    one core: {one.cpu:.1f} s of CPU, {one.cpu / floor:.1f} times the floor, {one.megabytes} MB"
        )
        print(f"    two cores: {two.wall:.1f} s, {one.wall / two.wall:.2f} times as fast, {two.megabytes} MB")


def _build(corpus: Path, options: Sequence[str]) -> _Run:
    with harness.scratch() as folder:
        command = [*harness.COMMAND, "build", corpus, *options, "--out"]
        cpu, wall, megabytes = zip(*(_run([*command, folder / str(n)]) for n in range(_RUNS)), strict=True)
    return _Run(statistics.median(cpu), statistics.median(wall), max(megabytes))


def _run(command: Sequence[object]) -> _Run:
    before = _cpu_of_children()
    wall, _, megabytes = harness.cost(command, runs=1)
    return _Run(_cpu_of_children() - before, wall, megabytes)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main(harness.shared_folder())
