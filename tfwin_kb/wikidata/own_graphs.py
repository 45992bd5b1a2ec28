"""Keeping a knowledge base from confirming itself, where its graph is pushed to the store that is asked.

Our statements are told apart by their ids. But our graph also gives Wikidata's items labels, aliases and
jurisdictions, which look just like Wikidata's own. Those are told apart by the graph that they stand in.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection

from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.wikidata.source import Row, Source

_MARK = f"VALUES ?key {{ <{PREFIXES['tfwin']}Attribute> }} ?attribute a ?key"

logger = logging.getLogger(__name__)


def find(source: Source) -> frozenset[str]:
    """The names of the graphs that tfwin-kb has written."""
    # Wikidata's service refuses a query that names graphs, so it is first asked without them.
    if not source.select(f"SELECT ?attribute WHERE {{ {_MARK} }} LIMIT 1"):
        return frozenset()
    rows = source.select(f"SELECT DISTINCT ?graph WHERE {{ GRAPH ?graph {{ {_MARK} }} }}")
    found = frozenset(row["graph"] for row in rows if "graph" in row)
    if not found:
        logger.warning(
            "%s mixes a graph of tfwin-kb with Wikidata's. Its statements are ignored, but its spellings "
            "may pass for Wikidata's; keep it in a named graph, as push does",
            source.name,
        )
    return found


def without(rows: list[Row], ours: Collection[str]) -> list[Row]:
    """The rows that do not rest on our graphs alone. Those with a `graph` say where the others come from."""
    times: Counter[frozenset[tuple[str, str]]] = Counter()
    graphs = defaultdict(list)
    for row in rows:
        graph = row.pop("graph", None)
        if graph is None:
            times[frozenset(row.items())] += 1
        else:
            graphs[frozenset(row.items())].append(graph)
    # A row that comes more often than the named graphs explain is also in the unnamed one.
    return [
        dict(cells)
        for cells, count in times.items()
        if count > len(graphs[cells]) or any(graph not in ours for graph in graphs[cells])
    ]
