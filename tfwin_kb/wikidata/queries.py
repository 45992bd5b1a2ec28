"""Every query that Wikidata is asked.

Each is plain SPARQL 1.1: a UNION of branches, and every branch starts from the list of keys, which are items
or exact names. There is no OPTIONAL and no nested group, since QLever evaluates a group without the keys
around it. No branch scans labels or follows a property backwards from a country.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tfwin_kb.rdf.vocabulary import GREGORIAN, NATURE_OF_STATEMENT, PREFIXES, QUALIFIERS, literal

ROW_LIMIT = 200_000
LANGUAGES = ("en", "mul")
LATEST_DATE = "P1326"  # the older way to give the latest end
TIME_QUALIFIERS = (*QUALIFIERS.values(), LATEST_DATE)
# What the value was: nature of statement, sourcing circumstances, either side's role, position held.
ROLE_QUALIFIERS = (NATURE_OF_STATEMENT, "P1480", "P2868", "P3831", "P39")

# Only a statement with an id of Wikidata's counts. A store may hold others beside them, such as ours.
_OF_WIKIDATA = f"FILTER(STRSTARTS(STR(?statement), {literal(PREFIXES['wds'])}))"
_NOT_DEPRECATED = "?statement wikibase:rank ?rank . FILTER(?rank != wikibase:DeprecatedRank)"
_NAMED = f"FILTER(LANG(?value) IN ({', '.join(map(literal, LANGUAGES))})) BIND(LANG(?value) AS ?language)"


class Branch(NamedTuple):
    pattern: str
    shared: str = ""  # a triple of the pattern that a graph of ours, pushed to the same store, may also give

    def with_graph(self) -> "Branch":
        """The same, with the name of each graph that gives the shared triple."""
        return Branch(self.pattern.replace(self.shared, f"GRAPH ?graph {{ {self.shared} }}"))


@dataclass(frozen=True)
class Query:
    """A question that is asked for many keys at once. Each row of its answer names its key."""

    topic: str
    stage: int  # a query waits until those of earlier stages are answered, so that it gathers more keys
    variables: str
    branches: tuple[Branch, ...]
    batch: int  # keys in one request
    by_name: bool = False

    def text(self, keys: Sequence[str], with_graphs: bool = False) -> str:
        if self.by_name:
            terms = " ".join(literal(key, language) for key in keys for language in LANGUAGES)
        else:
            terms = " ".join(f"wd:{key}" for key in keys)
        twins = [each.with_graph() for each in self.branches if each.shared and with_graphs]
        patterns = [each.pattern for each in (*self.branches, *twins)]
        used = sorted(PREFIXES.keys() & {"wd", *re.findall(r"\b([a-z]+):", " ".join(patterns))})
        return (
            "".join(f"PREFIX {prefix}: <{PREFIXES[prefix]}>\n" for prefix in used)
            + f"SELECT ?key {self.variables}{' ?graph' * bool(twins)} WHERE {{\n"
            + "\nUNION ".join(f"{{ VALUES ?key {{ {terms} }} {pattern} }}" for pattern in patterns)
            + f"\n}} LIMIT {ROW_LIMIT}"
        )


def _giving(fact: str, pattern: str, shared: str = "") -> Branch:
    return Branch(f'{pattern} BIND("{fact}" AS ?fact)', shared)


def _any_of(predicates: Iterable[str]) -> str:
    """Keeps the triples whose `?predicate` is one of these, and names it as the fact."""
    return f"FILTER(?predicate IN ({', '.join(predicates)})) BIND(STR(?predicate) AS ?fact)"


def _names(fact: str, triple: str, before: str = "") -> Branch:
    return _giving(fact, f"{before}{triple} {_NAMED}", triple)


_BEARERS = ("?item rdfs:label ?key .", "?item skos:altLabel ?key .")
SEARCH = Query(
    "Searching names",
    0,
    "?item ?class",
    (
        *(Branch(triple, triple) for triple in _BEARERS),
        *(Branch(f"{triple} ?item wdt:P31 ?class .") for triple in _BEARERS),
    ),
    batch=750,
    by_name=True,
)

# The offices of one kind, such as every country's finance minister, each with its place.
_PLACE = "?item wdt:P1001 ?place ."
OFFICES_OF_KIND = Query(
    "Finding offices",
    1,
    "?item ?place",
    tuple(Branch(f"?item wdt:{name} ?key . {_PLACE}", _PLACE) for name in ("P279", "P31")),
    batch=200,
)

# The offices of one state, city or body, each with its kind. Mayors are too many to start from the kind.
_OF_KEY = "?item wdt:P1001 ?key ."
OFFICES_OF_ENTITY = Query(
    "Finding offices",
    1,
    "?item ?kind",
    (
        Branch("?item wdt:P2389 ?key ."),
        Branch("?item wdt:P2389 ?key . ?item wdt:P279 ?kind ."),
        Branch(f"{_OF_KEY} ?item wdt:P279 ?kind .", _OF_KEY),
    ),
    batch=200,
)


def describe(best: Collection[str], ever: Collection[str], incoming: Collection[str]) -> Query:
    """Items' names, the best values of some properties, and all but the deprecated values of others.

    The items that point at one through a property of `incoming` come as the fact `^P169`.
    """
    direct, valid = "?key ?predicate ?value .", f"{_NOT_DEPRECATED} {_OF_WIKIDATA}"
    predicates = ["owl:sameAs", "wikibase:sitelinks", *(f"wdt:{name}" for name in sorted(best))]
    branches = (
        _names("label", "?key rdfs:label ?value ."),
        _names("alias", "?key skos:altLabel ?value ."),
        Branch(f"{direct} {_any_of(predicates)}", direct),
        *(
            _giving(name, f"?key p:{name} ?statement . ?statement ps:{name} ?value . {valid}")
            for name in sorted(ever)
        ),
        *(
            _giving(f"^{name}", f"?statement ps:{name} ?key . ?value p:{name} ?statement . {valid}")
            for name in sorted(incoming)
        ),
    )
    return Query("Reading items", 2, "?fact ?value ?language", branches, batch=750)


@cache
def statements(topic: str, link: str, batch: int) -> Query:
    """All that is read of the statements, of every rank, that `link` leads to: a row for each fact.

    `link` goes from `?key` through `?statement` to the `?other` item.
    """
    found = f"{link} {_OF_WIKIDATA} "
    simple = ["wikibase:rank", "ps:P39"]
    simple += [f"pq:{name}" for name in (*TIME_QUALIFIERS, *ROLE_QUALIFIERS)]
    full = _any_of(f"pqv:{name}" for name in TIME_QUALIFIERS)
    time = f"{found}?statement ?predicate ?node . ?node wikibase:timeValue ?value"
    no_values = ", ".join(f"wdno:{QUALIFIERS[side]}" for side in ("start", "end"))
    branches = (
        Branch(f"{found}?statement ?predicate ?value . {_any_of(simple)}"),
        _giving("no value", f"{found}?statement a ?value . FILTER(?value IN ({no_values}))"),
        Branch(f"{time} ; wikibase:timePrecision ?precision . {full}"),
        Branch(f"{time} ; wikibase:timeCalendarModel ?calendar . FILTER(?calendar != wd:{GREGORIAN}) {full}"),
        _giving("sameAs", f"{found}?other owl:sameAs ?value ."),
        _names("label", "?other rdfs:label ?value .", found),
    )
    return Query(topic, 3, "?statement ?other ?fact ?value ?precision ?calendar ?language", branches, batch)
