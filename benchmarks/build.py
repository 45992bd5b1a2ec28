"""A whole `build` of the newswire, beside the floor: only parsing its JSON and splitting its words."""

import shutil
import sys
from pathlib import Path

from benchmarks import harness
from benchmarks.copies import NEWSWIRE

_FLOOR = """
import gzip, json, sys
for line in gzip.open(sys.argv[1], "rt", encoding="utf-8"):
    json.loads(line)["text"].split()
"""


def main(shared: Path) -> None:
    corpus = shared / NEWSWIRE
    print("Whole processes, median of three. The floor is timed again before each row.")
    for sought in ("capital", "prime_minister", "president", "ceo", ""):
        floor = harness.cost([sys.executable, "-c", _FLOOR, corpus]).cpu
        one = _build(corpus, ["--attribute", sought] if sought else [], jobs=1)
        print(
            f"  {sought or 'every office':<15} {one.cpu:5.1f} s of CPU on one core, "
            f"{one.cpu / floor:4.1f} times the floor of {floor:.2f} s, {one.megabytes} MB"
        )
    two = _build(corpus, [], jobs=2)
    print(f"  every office on two cores: {two.seconds:.1f} s, against {one.seconds:.1f} s on one")


def _build(corpus: Path, options: list[str], jobs: int) -> harness.Cost:
    with harness.scratch() as folder:
        command = [*harness.COMMAND, "build", corpus, *options, "--jobs", jobs, "--out", folder / "kb"]
        return harness.cost(command, before=lambda: shutil.rmtree(folder / "kb", ignore_errors=True))


if __name__ == "__main__":
    main(harness.shared_folder())
