"""What the benchmarks share: timing whole processes, and making inputs of any size."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

# Without bytecode, each timed process would compile pandas anew, which no ordinary installation does.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

COMMAND = [str(Path(sys.executable).with_name("tfwin-kb"))]
# A child starts with its parent's peak memory, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    cpu: float  # seconds, over all its processes
    megabytes: int  # the peak of the largest process


def cost(command: Sequence[object], runs: int = 3, before: Callable[[], object] | None = None) -> Cost:
    """The median time of a whole process. `before` runs ahead of each try, untimed."""
    costs = []
    for _ in range(runs):
        if before:
            before()
        done = subprocess.run([sys.executable, "-S", "-c", _MEASURE, *map(str, command)], capture_output=True)
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stderr.decode()}")
        seconds, cpu, kilobytes = done.stdout.split()
        costs.append(Cost(float(seconds), float(cpu), int(kilobytes) // 1024))
    walls, cpus, peaks = zip(*costs, strict=True)
    return Cost(statistics.median(walls), statistics.median(cpus), max(peaks))


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tfwin-kb-benchmark-") as folder:
        yield Path(folder)


def shared_folder() -> Path:
    """The real data's folder: the first argument, or ../shared."""
    return Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2] / "shared"


def invented_facts(path: Path, count: int) -> Path:
    """A fact file of invented countries with twenty successive holders each."""
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4))

    with path.open("w") as file:
        for row in range(count):
            if row % 20 == 0:
                country, year = word() + "nia", chance.randrange(1850, 1900)
            length = chance.randint(1, 6)
            file.write(f"{country}\t{year}\t{year + length - 1}\t{word()}_{word()}\n")
            year += length
    return path
