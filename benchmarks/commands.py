"""Every command as a process, and the same work through the Python API, small and at ten times the size."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from benchmarks.harness import COMMAND, cost, enlarged, scratch, shared_folder
from tests.servers import oxigraph
from tfwin_kb import KnowledgeBase, demo
from tfwin_kb.terminal import table

_QUERY = "SELECT ?name { ?person rdfs:label ?name ; p:P39 [ pq:P580 ?start ] FILTER (YEAR(?start) = 2000) }"
_PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1], sep='\\t', quoting=3)"


def main(shared: Path) -> None:
    with scratch() as folder:
        sizes = [dict(_sized(shared, folder / str(copies), copies)) for copies in (1, 10)]
        rows = [(name, *small, *sizes[1][name]) for name, small in sizes[0].items()]
        print(table(["", "1x: command s", "MB", "API s", "10x: command s", "MB", "API s"], rows), end="\n\n")
        hundred = ["build", enlarged(shared, folder, 100), "--attribute", "president", "--out", folder / "kb"]
        rows = [
            ("--help", *cost([*COMMAND, "--help"], runs=9), ""),
            ("demo", *cost([*COMMAND, "demo"]), ""),
            (
                "build, 100 copies",
                *cost([*COMMAND, *hundred], runs=1),
                len(KnowledgeBase.open(folder / "kb").terms),
            ),
        ]
        print(table(["", "s", "MB", "terms"], rows))


def _sized(shared: Path, folder: Path, copies: int) -> Iterator[tuple[str, tuple[object, ...]]]:
    """The rows for `copies` times the authors' observations. Validation has the slice's terms to check."""
    folder.mkdir()
    observations, path, spare = enlarged(shared, folder, copies), folder / "kb", folder / "spare"
    wikidata = shared / "data/wikidata/slice.ttl.gz"

    def both(
        arguments: list[object], call: Callable[[], object], before: Callable[[], object] = int
    ) -> tuple:
        process = cost([*COMMAND, *arguments], before=before)
        before()
        started = time.perf_counter()
        call()
        return *process, time.perf_counter() - started

    def fresh_copy() -> None:
        shutil.rmtree(spare, ignore_errors=True)
        shutil.copytree(path, spare, ignore=shutil.ignore_patterns(".cache"))

    yield "pandas.read_csv, the floor", (*cost([sys.executable, "-c", _PANDAS, observations]), "")
    for method in ("tfwin", "truepie", "timeline"):
        yield (
            f"build --method {method}",
            both(
                ["build", observations, "--attribute", "president", "--method", method, "--out", path],
                lambda method=method: KnowledgeBase.build(observations, "president", path, method=method),
            ),
        )
    kb = KnowledgeBase.open(path)
    yield "terms", (len(kb.terms), "", "")
    term = kb.terms.iloc[0]
    entity, question = term["entity"], f"When was {term['value_label']} president of {term['entity_label']}?"
    yield "add", both(["add", spare, demo.NEWS], lambda: KnowledgeBase.open(spare).add(demo.NEWS), fresh_copy)
    yield "check", both(["check", path], kb.check)
    for name in ("turtle", "ntriples", "jsonld", "csv", "tfwin"):
        yield (
            f"export --format {name}",
            both(["export", path, "--format", name], lambda name=name: kb.export(name)),
        )
    first = both(["query", spare, _QUERY], lambda: KnowledgeBase.open(spare).query(_QUERY), fresh_copy)
    yield "query, making the store", first
    kb.ask(question)
    yield "query", both(["query", path, _QUERY], lambda: kb.query(_QUERY))
    yield "ask", both(["ask", path, question], lambda: kb.ask(question))
    yield "explain", both(["explain", path, entity], lambda: str(kb.explain(entity)))
    yield "patterns", both(["patterns", path], kb.reliabilities)
    kb.export("tfwin", truth := folder / "truth.tsv")
    yield "evaluate", both(["evaluate", path, truth], lambda: kb.evaluate(truth))
    with oxigraph() as server:
        yield "push", both(["push", path, server.store_url], lambda: kb.push(server.store_url))

    held = pd.read_csv(shared / "data/wikidata/positions-held.csv", dtype=str).dropna(subset="start")
    held = held.rename(columns={"country_label": "entity", "person_label": "value"})
    held = held[(held["role"] != "foreign_minister") & ~(held["end"] < held["start"])]
    facts = held[["entity", "value", "start", "end"]].head(200 * copies)
    KnowledgeBase.build(facts, "president", path, replace=True)
    yield (
        "validate a file, 200 terms at 1x",
        both(
            ["validate", spare, "--wikidata", wikidata, "--report", folder / "report.html"],
            lambda: (kb := KnowledgeBase.open(spare), kb.validate(wikidata), kb.report()),
            fresh_copy,
        ),
    )


if __name__ == "__main__":
    main(shared_folder())
