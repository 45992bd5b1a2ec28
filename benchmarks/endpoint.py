"""The server with 50,000 terms: latency over HTTP, alone, with eight clients and beside a runaway query.

The peer is Oxigraph's own server, on the same graph.
"""

import statistics
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pandas as pd
import psutil

from benchmarks.harness import COMMAND, invented_facts, scratch, shared_folder
from tests.servers import oxigraph
from tests.web.serving import serving
from tfwin_kb import KnowledgeBase
from tfwin_kb.terminal import table

TERMS, REQUESTS = 50_000, 100
QUERY = """\
PREFIX p: <http://www.wikidata.org/prop/> PREFIX ps: <http://www.wikidata.org/prop/statement/>
PREFIX pq: <http://www.wikidata.org/prop/qualifier/> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
SELECT ?name ?start ?end WHERE {{
  ?office rdfs:label "{office_label}"@en . ?term ps:P39 ?office ; pq:P580 ?start ; pq:P582 ?end .
  ?holder p:P39 ?term ; rdfs:label ?name
}} ORDER BY ?start"""
# Each request's path, parameter and value, which are filled from a term.
KINDS = {
    "query": ("/sparql", "query", QUERY),
    "question": ("/ask", "question", "Who was president of {entity_label} in {start}?"),
    "home page": ("/", "", ""),
    "search page": ("/search", "q", "{value_label}"),
    "entity page": ("/entity", "id", "{entity}"),
    "term page": ("/term/{term}", "entity", "{entity}"),
    "verdict filter": ("/terms", "verdict", "not_checked"),
}


def addresses(kind: tuple[str, str, str], terms: pd.DataFrame) -> list[str]:
    page, name, value = kind
    return [
        f"{page.format(**term)}?{urlencode({name: value.format(**term)})}"
        for term in terms.to_dict("records")
    ]


def timed(url: str, addresses: Sequence[str]) -> list[tuple[float, int]]:
    """Each request's milliseconds and status, on one connection."""
    replies = []
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        for address in addresses:
            started = time.perf_counter()
            connection.request("GET", address)
            response = connection.getresponse()
            response.read()
            replies.append((1000 * (time.perf_counter() - started), response.status))
    return replies


def row(
    name: str, url: str, addresses: Sequence[str], clients: int = 1, processes: Sequence[psutil.Process] = ()
) -> list[object]:
    """With the server's `processes`, also their CPU time for a request."""
    before = _cpu(processes)
    with ThreadPoolExecutor(clients) as pool:
        replies = [
            reply for each in pool.map(timed, [url] * clients, [addresses] * clients) for reply in each
        ]
    times = [milliseconds for milliseconds, _ in replies]
    errors = sum(status != 200 for _, status in replies)
    cpu = 1000 * (_cpu(processes) - before) / len(times) or ""
    return [name, clients, statistics.median(times), statistics.quantiles(times, n=20)[-1], cpu, errors]


def _cpu(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in processes)


def main(shared: Path) -> None:
    with scratch() as folder:
        facts, path = invented_facts(folder / "facts.txt", TERMS), folder / "kb"
        subprocess.run([*COMMAND, "build", facts, "--attribute", "president", "--out", path], check=True)
        terms = KnowledgeBase.open(path).terms.sample(REQUESTS, random_state=0)
        asked = {name: addresses(kind, terms) for name, kind in KINDS.items()}
        with serving(path, "--timeout", "600") as server:
            timed(server.url, [each[0] for each in asked.values()])  # makes the store and the catalog
            processes = [psutil.Process(server.process.pid), *server.workers()]
            rows = [row(kind, server.url, each, processes=processes) for kind, each in asked.items()]
            rows += [row(kind, server.url, asked[kind], clients=8) for kind in ("query", "question")]
            processes = [psutil.Process(server.process.pid), *server.workers()]
            megabytes = [process.memory_info().rss >> 20 for process in processes]
            with server.runaway():
                rows.append(row("query, beside a runaway", server.url, asked["query"]))
        with oxigraph(path / "graph.ttl") as peer:
            queries = [address.replace("/sparql", "/query", 1) for address in asked["query"]]
            rows += [
                row("query, on Oxigraph's server", peer.query_url, queries, clients) for clients in (1, 8)
            ]
    print(table(["request", "clients", "median ms", "95% ms", "CPU ms", "errors"], rows))
    print(f"Memory: {megabytes[0]} MB for the server, and {megabytes[1:]} MB for its workers")


if __name__ == "__main__":
    main(shared_folder())
