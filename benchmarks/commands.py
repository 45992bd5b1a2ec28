"""Every command as a process, its call in the Python API, and the pages, on a tenth of the newswire and all.

Both knowledge bases have every office. Each thing is timed once, but for a page's later requests.
"""

import gzip
import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from benchmarks.endpoint import addresses, timed
from benchmarks.harness import COMMAND, cost, scratch, shared_folder
from tests.servers import oxigraph
from tests.web.serving import serving
from tfwin_kb import KnowledgeBase, demo
from tfwin_kb.terminal import table

_QUERY = "SELECT ?name { ?person rdfs:label ?name ; p:P39 [ pq:P580 ?start ] FILTER (YEAR(?start) = 2009) }"
_PAGES = {
    "home": ("/", "", ""),
    "search": ("/search", "q", "{value_label}"),
    "offices": ("/offices", "", ""),
    "terms": ("/terms", "attribute", "{attribute}"),
    "entity": ("/entity", "id", "{entity}"),
    "holder": ("/value", "id", "{value}"),
    "term": ("/term/{term}", "entity", "{entity}"),
    "review": ("/review", "", ""),
    "patterns": ("/patterns", "attribute", "{attribute}"),
    "question": ("/question", "question", "Who was president of France in 2009?"),
    "SPARQL": ("/query", "query", _QUERY.replace("{", "{{").replace("}", "}}")),
}
Row = tuple[str, tuple[object, ...]]


def main(shared: Path) -> None:
    whole = shared / "data/news/newswire-2006-2013.jsonl.gz"
    with scratch() as folder:
        with gzip.open(whole) as lines, (tenth := folder / "tenth.jsonl").open("wb") as file:
            file.writelines(islice(lines, 0, None, 10))
        paths = {folder / "small": tenth, folder / "large": whole}
        built = [{"build": (*cost([*COMMAND, "build", paths[path], "--out", path], 1), "")} for path in paths]
        print("Terms:", *(len(KnowledgeBase.open(path).terms) for path in paths))
        small, large = (
            first | dict(commands(shared, path)) for first, path in zip(built, paths, strict=True)
        )
        small["--help"], small["demo"] = (cost([*COMMAND, name], 3) for name in ("--help", "demo"))
        print(_side_by_side(["s", "CPU s", "MB", "API s"], small, large), end="\n\n")
        print(_side_by_side(["first, ms", "later, ms"], *(dict(pages(path)) for path in paths)))


def _side_by_side(columns: list[str], small: dict, large: dict) -> str:
    def cells(row: tuple) -> tuple:
        return (*row, *[""] * (len(columns) - len(row)))

    header = ["", f"small: {columns[0]}", *columns[1:], f"large: {columns[0]}", *columns[1:]]
    return table(header, [(name, *cells(row), *cells(large.get(name, ()))) for name, row in small.items()])


def commands(shared: Path, path: Path) -> Iterator[Row]:
    """Whatever changes a knowledge base or its caches starts from a fresh copy."""
    spare, wikidata = path.with_name("spare"), shared / "data/wikidata/slice.ttl.gz"

    def fresh_copy() -> None:
        shutil.rmtree(spare, ignore_errors=True)
        shutil.copytree(path, spare, ignore=shutil.ignore_patterns(".cache"))

    def both(name: str, rest: list, call: Callable[[KnowledgeBase], object], changes: bool = False) -> tuple:
        target, before = (spare, fresh_copy) if changes else (path, int)
        process = cost([*COMMAND, name, target, *rest], 1, before)
        before()
        started = time.perf_counter()
        call(KnowledgeBase.open(target))
        return *process, time.perf_counter() - started

    terms = KnowledgeBase.open(path).terms
    term = terms[(terms["attribute"] == "president") & (terms["entity"] == "France")].iloc[-1]
    entity, value, question = term["entity"], term["value"], f"When was {term['value']} president of France?"
    yield "offices", both("offices", [], lambda kb: kb.offices())
    yield "review", both("review", [], lambda kb: str(kb.review()))
    yield "explain", both("explain", [entity], lambda kb: str(kb.explain(entity)))
    yield "patterns", both("patterns", ["--attribute", "president"], lambda kb: kb.reliabilities("president"))
    yield "ask, making its index", both("ask", [question], lambda kb: kb.ask(question), changes=True)
    KnowledgeBase.open(path).ask(question)
    yield "ask", both("ask", [question], lambda kb: kb.ask(question))
    yield "query, making the store", (*cost([*COMMAND, "query", path, _QUERY], 1), "")
    yield "query", both("query", [_QUERY], lambda kb: kb.query(_QUERY))
    yield "check", both("check", [], lambda kb: kb.check())
    for name in ("turtle", "ntriples", "jsonld", "csv"):
        yield f"export {name}", both("export", ["--format", name], lambda kb, name=name: kb.export(name))
    truth = shared / "data/truth/presidents-2003-2021.tsv"
    options = [truth, "--attribute", "president"]
    yield "evaluate", both("evaluate", options, lambda kb: kb.evaluate(truth, "president"))
    with oxigraph() as server:
        yield "push", (*cost([*COMMAND, "push", path, server.store_url], 1), "")
    rejection = ["reject", entity, value, "--attribute", "president"]
    yield (
        "correct",
        both("correct", rejection, lambda kb: kb.reject(entity, value, "president"), changes=True),
    )
    yield "add", both("add", [demo.NEWS], lambda kb: kb.add(demo.NEWS), changes=True)
    options = ["--wikidata", wikidata, "--report", path.with_name("report.html")]
    yield "validate", both("validate", options, lambda kb: (kb.validate(wikidata), kb.report()), changes=True)


def pages(path: Path) -> Iterator[Row]:
    """Each page's first request to a new server, and the median of ten more about random terms."""
    terms = KnowledgeBase.open(path).terms.sample(11, random_state=0)
    with serving(path) as server:
        for name, page in _PAGES.items():
            milliseconds, statuses = zip(*timed(server.url, addresses(page, terms)), strict=True)
            assert set(statuses) == {200}, (name, statuses)
            yield name, (round(milliseconds[0]), round(statistics.median(milliseconds[1:])))


if __name__ == "__main__":
    main(shared_folder())
