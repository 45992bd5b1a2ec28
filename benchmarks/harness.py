"""What the benchmarks share: timing whole processes, and making inputs of any size."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

COMMAND = [str(Path(sys.executable).with_name("tfwin-kb"))]


class Cost(NamedTuple):
    seconds: float
    megabytes: int  # the peak of the largest process


def cost(command: Sequence[object], runs: int = 3, before: Callable[[], object] | None = None) -> Cost:
    """The median time of a whole process. `before` runs ahead of each try, untimed."""
    costs = []
    for _ in range(runs):
        if before:
            before()
        with tempfile.TemporaryFile() as errors:
            started = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            costs.append(Cost(time.perf_counter() - started, usage.ru_maxrss // 1024))
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                errors.seek(0)
                raise RuntimeError(f"{command} failed: {errors.read().decode()}")
    return Cost(statistics.median(each.seconds for each in costs), max(each.megabytes for each in costs))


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


def enlarged(shared: Path, folder: Path, copies: int) -> Path:
    """Disjoint copies of the authors' observations of countries and people."""
    path = folder / f"data_text_{copies}.txt"
    source = shared / "data/tfwin/data_text_CP.txt.zip"
    with path.open("wb") as file:
        subprocess.run(
            [sys.executable, shared / "tools/enlarge.py", source, str(copies)], stdout=file, check=True
        )
    return path
