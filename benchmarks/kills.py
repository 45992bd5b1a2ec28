"""Kill whatever writes, at random moments: the knowledge base must stay whole and lose no decision."""

import os
import random
import re
import shutil
import signal
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import requests

from benchmarks.harness import COMMAND, invented_facts, scratch, shared_folder
from tfwin_kb import KnowledgeBase, demo

_KILLS = {"build": 5, "validate": 5, "add": 15, "correct": 15, "serve --edit": 20}
_LONGEST_SESSION = 6  # decisions that the server is given time for


def main(shared: Path) -> None:
    chance, outcomes = random.Random(0), Counter[tuple[str, str, str]]()
    with scratch() as folder:
        start, work = folder / "start", folder / "kb"
        # Enough facts that writing takes a good part of each run.
        inputs = [demo.NEWS, invented_facts(folder / "facts.txt", 8000)]
        kb = KnowledgeBase.build(inputs, "president", start)
        kb.link("president", "entity", "Chile", qid="Q999")
        kb.reject("Chile", "Lagos")
        more = shared / "data/tfwin/groundtruth_president.txt"
        commands = {
            "build": ["build", *inputs, more, "--attribute", "president", "--out", work],
            "validate": ["validate", work, "--wikidata", demo.REFERENCE],
            "add": ["add", work, more],
            "correct": ["correct", work, "accept", "Mexico", "Fox", "--start", "2000-12-01"],
        }
        for name, arguments in commands.items():
            outcomes.update(
                (name, *each) for each in _kill_command(start, work, arguments, _KILLS[name], chance)
            )
        outcomes.update(("serve --edit", *each) for each in _kill_server(start, work, chance))
    for (name, moment, outcome), count in sorted(outcomes.items()):
        print(f"{name}, {moment}: {count} {outcome}")
    if any(outcome == "BROKEN" for _, _, outcome in outcomes):
        raise SystemExit("a knowledge base was not whole")


def _kill_command(
    start: Path, work: Path, arguments: list, kills: int, chance: random.Random
) -> Iterator[tuple[str, str]]:
    old = _state(start)
    seconds, _ = _run(start, work, arguments, None)
    new, killed = _state(work), 0
    while killed < kills:
        # Every other kill aims at the end of the run, where the writing is.
        took, was_killed = _run(start, work, arguments, seconds * chance.uniform(0.7 * (killed % 2), 1))
        if was_killed:
            killed += 1
            yield _moment(work), {old: "old", new: "new"}.get(_state(work), "BROKEN")
        else:
            seconds = took
    subprocess.run([*COMMAND, *arguments], check=True, capture_output=True)
    yield "run again", "new" if _state(work) == new else "BROKEN"


def _run(start: Path, work: Path, arguments: list, kill_after: float | None) -> tuple[float, bool]:
    _copy(start, work)
    began = time.perf_counter()
    try:
        subprocess.run([*COMMAND, *arguments], check=True, capture_output=True, timeout=kill_after)
    except subprocess.TimeoutExpired:  # it has sent SIGKILL
        return time.perf_counter() - began, True
    return time.perf_counter() - began, False


def _kill_server(start: Path, work: Path, chance: random.Random) -> Iterator[tuple[str, str]]:
    """Terms are rejected one after another, as the explorer's form does it, until the server dies."""
    terms = KnowledgeBase.open(start).terms
    rejected = terms["term"][terms["confidence"].isna()].tolist()[:200]
    for _ in range(_KILLS["serve --edit"]):
        _copy(start, work)
        answered = _reject_until_killed(work, rejected, chance.uniform(0, _LONGEST_SESSION))
        moment = _moment(work)
        _state(work)
        gone = set(rejected) - set(KnowledgeBase.open(work).terms["term"])
        # The decision that was under way may have been saved too.
        is_kept = gone in (set(rejected[:answered]), set(rejected[: answered + 1]))
        yield moment, "with every answered decision" if is_kept else "BROKEN"


def _reject_until_killed(work: Path, terms: list[str], turns: float) -> int:
    """How many decisions were answered. After the first, the server lives for about `turns` more."""
    command = [*COMMAND, "serve", work, "--edit", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as server:

        def kill() -> None:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)

        answered, session = 0, requests.Session()
        session.trust_env = False  # no proxy stands between us and loopback
        try:
            address = server.stdout.readline().split()[-1]
            token = re.search(r'name="token" value="([^"]+)"', session.get(f"{address}review").text)[1]
            for term in terms:
                began, form = time.perf_counter(), {"token": token, "action": "reject", "term": term}
                session.post(f"{address}edit", form, allow_redirects=False).raise_for_status()
                answered += 1
                if answered == 1:
                    threading.Timer(turns * (time.perf_counter() - began), kill).start()
        except requests.ConnectionError:
            pass
        finally:
            kill()
    return answered


def _copy(start: Path, work: Path) -> None:
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(start, work)


def _moment(work: Path) -> str:
    return (
        "while writing" if {".draft", ".committed"} & {each.name for each in work.iterdir()} else "elsewhere"
    )


def _state(path: Path) -> tuple[object, ...]:
    """The graph, the terms, the sheets and a query's answer. What was decided earlier must be in force."""
    kb = KnowledgeBase.open(path)
    if not kb.query("ASK { ?office wdt:P1001 wd:Q999 }") or "Q999" not in (path / "links.csv").read_text():
        raise SystemExit("an edited link was lost")
    terms = kb.terms
    if terms["value"][terms["entity"] == "Chile"].str.contains("Ricardo Lagos").any():
        raise SystemExit("a rejection was lost")
    [counted] = kb.query("SELECT (COUNT(*) AS ?statements) { ?s a wikibase:Statement }")
    if counted["statements"] != len(terms):
        raise SystemExit("the store and the tables differ")
    sheets = [(path / name).read_bytes() for name in ("links.csv", "corrections.csv")]
    return kb.export("turtle"), kb.export("csv"), *sheets, len(kb.observations)


if __name__ == "__main__":
    main(shared_folder())
