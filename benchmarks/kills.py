"""Kill `build`, `add` and `validate` at random moments, and see that the knowledge base stays whole."""

import random
import shutil
import subprocess
import time
from collections import Counter
from pathlib import Path

from benchmarks.harness import COMMAND, invented_facts, scratch, shared_folder
from tfwin_kb import KnowledgeBase, demo

_KILLS = 60
_EDIT = "attribute,role,entity,value,year,qid,suggested_qid\npresident,entity,Chile,,,Q999,\n"


def main(shared: Path) -> None:
    chance, outcomes = random.Random(0), Counter[tuple[str, str, str]]()
    with scratch() as folder:
        start, work = folder / "start", folder / "kb"
        # Enough facts that writing takes a good part of each run.
        inputs = [demo.NEWS, invented_facts(folder / "facts.txt", 8000)]
        KnowledgeBase.build(inputs, "president", start)
        (start / "links.csv").write_text(_EDIT)
        old = _state(start)
        more = shared / "data/tfwin/groundtruth_president.txt"
        commands = {
            "build": ["build", *inputs, more, "--attribute", "president", "--out", work],
            "add": ["add", work, more],
            "validate": ["validate", work, "--wikidata", demo.REFERENCE],
        }
        for name, arguments in commands.items():
            seconds, _ = _run(start, work, arguments, None)
            new = _state(work)
            killed = 0
            while killed < _KILLS // len(commands):
                # Every other kill aims at the end of the run, where the writing is.
                _, was_killed = _run(start, work, arguments, seconds * chance.uniform(0.7 * (killed % 2), 1))
                if was_killed:
                    killed += 1
                    writing = (
                        "while writing"
                        if {".draft", ".committed"} & {entry.name for entry in work.iterdir()}
                        else "elsewhere"
                    )
                    outcomes[name, writing, {old: "old", new: "new"}.get(_state(work), "BROKEN")] += 1
            subprocess.run([*COMMAND, *arguments], check=True, capture_output=True)
            outcomes[name, "run again", "new" if _state(work) == new else "BROKEN"] += 1
    for (name, moment, outcome), count in sorted(outcomes.items()):
        print(f"{name}, {moment}: {count} {outcome}")
    if any(outcome == "BROKEN" for _, _, outcome in outcomes):
        raise SystemExit("a knowledge base was not whole")


def _run(start: Path, work: Path, arguments: list, kill_after: float | None) -> tuple[float, bool]:
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(start, work)
    began = time.perf_counter()
    try:
        subprocess.run([*COMMAND, *arguments], check=True, capture_output=True, timeout=kill_after)
    except subprocess.TimeoutExpired:  # it has sent SIGKILL
        return time.perf_counter() - began, True
    return time.perf_counter() - began, False


def _state(path: Path) -> tuple[object, ...]:
    """The graph, the terms, the links and a query's answer. The edited link must be in force."""
    kb = KnowledgeBase.open(path)
    if not kb.query("ASK { ?office wdt:P1001 wd:Q999 }") or "Q999" not in (path / "links.csv").read_text():
        raise SystemExit("an edited link was lost")
    count = str(kb.query("SELECT (COUNT(*) AS ?triples) { ?s ?p ?o }"))
    return (
        kb.export("turtle"),
        kb.export("csv"),
        (path / "links.csv").read_text(),
        len(kb.observations),
        count,
    )


if __name__ == "__main__":
    main(shared_folder())
