"""Wikidata's statements about who held what, each as one property records it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from tfwin_kb.rdf.vocabulary import PREFIXES, QUALIFIERS
from tfwin_kb.time.dates import DAY, YEAR, Date
from tfwin_kb.wikidata import queries
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.items import labels_in, qid_of
from tfwin_kb.wikidata.source import Row

ACTING = "Q4676846"
# An office or a country has some dozens of holders; a team may have had thousands of players.
SHORT_LISTS, LONG_LISTS = 100, 12


@dataclass(frozen=True)
class Route:
    """A property, and whether it points at the item that is asked about."""

    property: str
    incoming: bool
    batch: int = SHORT_LISTS


@dataclass(frozen=True)
class Record:
    statement: str  # its id, as Wikibase writes it
    route: Route
    about: str  # the item that was asked about
    holder: str  # the item at the statement's other end
    labels: tuple[str, ...]  # the holder's
    start: Date | None  # None also where it is unknown, or vaguer than a year
    end: Date | None
    missing: tuple[str, ...]  # the date qualifiers that it does not have at all
    endless: bool  # it says that there is no end
    preferred: bool
    deprecated: bool
    roles: frozenset[str]  # what its qualifiers say that the holder was


def read(wanted: Mapping[Route, Collection[str]]) -> Inquiry[list[Record]]:
    """The statements along each route for its items. Those whose holder is unknown are left out."""
    asked = {route: queries.statements(route.property, route.incoming, route.batch) for route in wanted}
    answers = yield {query: wanted[route] for route, query in asked.items()}
    records = []
    for route, query in asked.items():
        for about in sorted(wanted[route]):
            by_statement = defaultdict(list)
            for row in answers[query][about]:
                if holder := qid_of(row.get("merged") or row.get("other", "")):
                    by_statement[row.get("statement", ""), holder].append(row)
            records += [_record(route, about, *key, by_statement[key]) for key in sorted(by_statement)]
    return records


def _record(route: Route, about: str, iri: str, holder: str, rows: list[Row]) -> Record:
    def values(*columns: str) -> set[str]:
        return {row[column] for row in rows for column in columns if column in row}

    no_value = {kind.removeprefix(PREFIXES["wdno"]) for kind in values("type")}
    ranks = {rank.removeprefix(PREFIXES["wikibase"]) for rank in values("rank")}
    stated = no_value | {QUALIFIERS[edge] for edge in ("start", "end") if values(edge)}
    return Record(
        statement=iri.rpartition("/")[2].replace("-", "$", 1),
        route=route,
        about=about,
        holder=holder,
        labels=tuple(labels_in(rows, "label")),
        start=min(_dates(rows, "start"), default=None),
        end=max(_dates(rows, "end"), default=None),
        missing=tuple(QUALIFIERS[edge] for edge in ("start", "end") if QUALIFIERS[edge] not in stated),
        endless=QUALIFIERS["end"] in no_value,
        preferred="PreferredRank" in ranks,
        deprecated="DeprecatedRank" in ranks,
        roles=frozenset(map(qid_of, values("nature", "role", "position"))) - {""},
    )


def _dates(rows: Iterable[Row], edge: str) -> Iterable[Date]:
    dates = (_date(row.get(f"{edge}Time") or row.get(edge, ""), row.get(f"{edge}Precision")) for row in rows)
    return filter(None, dates)


@lru_cache(maxsize=2**14)
def _date(time: str, stated_precision: str | None) -> Date | None:
    try:
        # Without its value node, 1 January is far more often a year than a day.
        precision = int(stated_precision or (YEAR if "-01-01T" in time else DAY))
        date = Date.from_time_value(time.lstrip("+"), precision)
    except ValueError:  # an unknown value
        return None
    return date if precision >= YEAR and date.is_in_calendar else None
