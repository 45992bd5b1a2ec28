"""How soon a decision shows in the explorer, on the newswire with every office."""

import random
import re
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path

import psutil
import requests

from benchmarks.harness import COMMAND, scratch, shared_folder
from tfwin_kb import KnowledgeBase
from tfwin_kb.assembly.versions import newest

_ROUNDS = 3


def main(shared: Path) -> None:
    with scratch() as folder:
        measure(KnowledgeBase.build(shared / "data/news/newswire-2006-2013.jsonl.gz", out=folder / "kb").path)


def measure(path: Path) -> None:
    """Each decision is sent as the review queue's form sends it, and timed until the queue is back."""
    terms = KnowledgeBase.open(path).terms
    print(f"{len(terms):,} terms")
    rivals = terms[terms.duplicated(["attribute", "entity"], keep=False)].drop_duplicates("value")
    offices = [own.to_dict("records") for _, own in rivals.groupby(["attribute", "entity"]) if len(own) > 1]
    seconds, command = defaultdict(list), [*COMMAND, "serve", path, "--edit", "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        requests.Session() as session,
    ):
        session.trust_env = False  # no proxy stands between us and loopback
        address, process = server.stdout.readline().split()[-1], psutil.Process(server.pid)

        def decide(kind: str, **form: str) -> str:
            began, used = time.perf_counter(), sum(process.cpu_times()[:2])
            page = session.post(f"{address}edit", form | {"token": token, "back": "/review"})
            seconds[kind].append((time.perf_counter() - began, sum(process.cpu_times()[:2]) - used))
            if not re.search(r"(Saved|Undone): .*terms? changed|Undone|Saved: (link|accept|same)", page.text):
                raise SystemExit(f"the {kind} did not show")
            return page.url.rpartition("=")[2]

        try:
            token = re.search(r'name="token" value="([^"]+)"', session.get(f"{address}review").text)[1]
            waits = []
            chosen = iter(random.Random(0).sample(offices, 4 * _ROUNDS))
            for _ in range(_ROUNDS):
                decide(
                    "undo",
                    action="undo",
                    number=decide("reject", action="reject", term=next(chosen)[0]["term"]),
                )
                term = next(chosen)[0]
                decide(
                    "accept with a date",
                    action="accept",
                    term=term["term"],
                    start=term["held_from"] or "2000",
                )
                decide("link", action="link", term=next(chosen)[0]["term"], role="value", qid="Q42424242")
                one, other, *_ = next(chosen)
                decide("same", action="same", name=one["value"], other=other["value"])
                began = time.perf_counter()
                while newest(path).has_new_edits():
                    time.sleep(0.5)
                waits.append(time.perf_counter() - began)
        finally:
            server.terminate()
    for kind, own in seconds.items():
        wall, cpu = zip(*own, strict=True)
        took = f"median {statistics.median(wall):.2f} s, longest {max(wall):.2f} s"
        print(f"{kind}: {took}; the server's CPU at most {max(cpu):.2f} s")
    print(f"until a round's decisions are all inferred: median {statistics.median(waits):.0f} s")


if __name__ == "__main__":
    main(shared_folder())
