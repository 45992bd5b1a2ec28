"""Every query that Wikidata is asked.

They are plain SPARQL 1.1, and each starts from a list of keys: items, or exact names. None scans labels or
follows a property backwards from a country, so the work is bounded by the size of the answer.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tfwin_kb.rdf.vocabulary import PREFIXES, literal

ROW_LIMIT = 100_000
LANGUAGES = ("en", "mul")

_KEYS = "VALUES ?key { @KEYS }"
_NAMED = ", ".join(map(literal, LANGUAGES))


@dataclass(frozen=True)
class Query:
    """A question that is asked for many keys at once. Each row of its answer names its key."""

    topic: str
    variables: str
    pattern: str
    batch: int  # keys in one request
    by_name: bool = False

    def text(self, keys: Sequence[str]) -> str:
        used = sorted(set(re.findall(r"\b([a-z]+):", self.pattern)) | {"wd"})
        if self.by_name:
            terms = [literal(key, language) for key in keys for language in LANGUAGES]
        else:
            terms = [f"wd:{key}" for key in keys]
        return (
            "".join(f"PREFIX {prefix}: <{PREFIXES[prefix]}>\n" for prefix in used)
            + f"SELECT ?key {self.variables} WHERE {{{self.pattern.replace('@KEYS', ' '.join(terms))}}}"
            + f" LIMIT {ROW_LIMIT}"
        )


# The class is optional so that no planner starts from the millions of humans.
SEARCH = Query(
    "Searching names",
    "?item ?class",
    f"""
    {{ {_KEYS} ?item rdfs:label ?key }} UNION {{ {_KEYS} ?item skos:altLabel ?key }}
    OPTIONAL {{ ?item wdt:P31 ?class }}
    """,
    batch=750,
    by_name=True,
)

# The offices of one kind, such as every country's finance minister.
KINDS = Query(
    "Finding offices",
    "?item ?place",
    f"""
    {{ {_KEYS} ?item wdt:P279 ?key }} UNION {{ {_KEYS} ?item wdt:P31 ?key }}
    ?item wdt:P1001 ?place
    """,
    batch=20,
)


def describe(best: Collection[str], ever: Collection[str]) -> Query:
    """Items' names, the best values of some properties, and all but the deprecated values of others."""
    named = f"FILTER(LANG(?value) IN ({_NAMED})) BIND(LANG(?value) AS ?language)"
    ranked = "wikibase:rank ?rank FILTER(?rank != wikibase:DeprecatedRank)"
    patterns = [
        ("label", f"?key rdfs:label ?value {named}"),
        ("alias", f"?key skos:altLabel ?value {named}"),
        ("merged", "?key owl:sameAs ?value"),
        ("sitelinks", "?key wikibase:sitelinks ?value"),
        *((name, f"?key wdt:{name} ?value") for name in sorted(best)),
        *((name, f"?key p:{name} ?claim . ?claim ps:{name} ?value ; {ranked}") for name in sorted(ever)),
    ]
    branches = [f'{{ {pattern} BIND("{fact}" AS ?fact) }}' for fact, pattern in patterns]
    return Query("Reading items", "?fact ?value ?language", f" {_KEYS} {' UNION '.join(branches)} ", 750)


def statements(name: str, incoming: bool, batch: int) -> Query:
    """The statements of one property, of every rank, that the keys carry or that point at them."""
    link = f"?statement ps:{name} ?key . ?other p:{name} ?statement"
    if not incoming:
        link = f"?key p:{name} ?statement . ?statement ps:{name} ?other"
    times = "\n".join(
        f"""OPTIONAL {{ ?statement pq:{qualifier} ?{edge} }}
        OPTIONAL {{ ?statement pqv:{qualifier} ?{edge}Node .
          ?{edge}Node wikibase:timeValue ?{edge}Time ; wikibase:timePrecision ?{edge}Precision }}"""
        for edge, qualifier in (("start", "P580"), ("end", "P582"))
    )
    return Query(
        f"Reading {name}",
        "?statement ?other ?merged ?label ?language ?rank ?type ?nature ?role ?position"
        " ?start ?startTime ?startPrecision ?end ?endTime ?endPrecision",
        f"""
        {_KEYS} {link} .
        OPTIONAL {{ ?statement wikibase:rank ?rank }}
        {times}
        OPTIONAL {{ ?statement a ?type FILTER(?type IN (wdno:P580, wdno:P582)) }}
        OPTIONAL {{ ?statement pq:P5102 ?nature }}
        OPTIONAL {{ ?statement pq:P2868 ?role }}
        OPTIONAL {{ ?statement pq:P39 ?position }}
        OPTIONAL {{ ?other owl:sameAs ?merged }}
        OPTIONAL {{ ?other rdfs:label ?label FILTER(LANG(?label) IN ({_NAMED})) }}
        BIND(LANG(?label) AS ?language)
        """,
        batch=batch,
    )
