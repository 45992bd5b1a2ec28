"""A whole `build` of the newswire, beside the floor: only parsing its JSON and splitting its words."""

import statistics
import sys
from pathlib import Path

from benchmarks import harness
from benchmarks.copies import NEWSWIRE

_FLOOR = """
import gzip, json, sys
for line in gzip.open(sys.argv[1], "rt", encoding="utf-8"):
    json.loads(line)["text"].split()
"""
_ROUNDS = 5


def main(shared: Path) -> None:
    corpus = shared / NEWSWIRE
    print(f"Whole processes, median of {_ROUNDS}. Each build is compared with the floor before and after it.")
    for sought in ("capital", "prime_minister", "president", "ceo", ""):
        floors, builds = [_floor(corpus)], []
        for _ in range(_ROUNDS):  # in turns, since the speed of a virtual core drifts
            builds.append(_build(corpus, ["--attribute", sought] if sought else [], jobs=1))
            floors.append(_floor(corpus))
        ratios = [each.cpu / statistics.mean(floors[at : at + 2]) for at, each in enumerate(builds)]
        cpu, peak = statistics.median(each.cpu for each in builds), max(each.megabytes for each in builds)
        print(
            f"  {sought or 'every office':<15} {cpu:5.1f} s of CPU on one core, {peak} MB: "
            f"{statistics.median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f}) "
            f"the floor of {statistics.median(floors):.2f} s"
        )
    one = statistics.median(each.seconds for each in builds)
    two = statistics.median(_build(corpus, [], jobs=2).seconds for _ in range(_ROUNDS))
    print(f"  every office on two cores: {two:.1f} s, against {one:.1f} s on one")


def _floor(corpus: Path) -> float:
    return harness.cost([sys.executable, "-c", _FLOOR, corpus], runs=1).cpu


def _build(corpus: Path, options: list[str], jobs: int) -> harness.Cost:
    with harness.scratch() as folder:
        command = [*harness.COMMAND, "build", corpus, *options, "--jobs", jobs, "--out", folder / "kb"]
        return harness.cost(command, runs=1)


if __name__ == "__main__":
    main(harness.shared_folder())
