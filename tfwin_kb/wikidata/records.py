"""Wikidata's statements about who held what, each as one property records it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tfwin_kb.mapping import POSITION_HELD
from tfwin_kb.rdf.vocabulary import PREFIXES, QUALIFIERS
from tfwin_kb.time.dates import DAY, YEAR, Date
from tfwin_kb.wikidata import queries
from tfwin_kb.wikidata.boundaries import Boundary
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.items import labels_in, qid_of
from tfwin_kb.wikidata.source import Row

# Keys in one request. An office or a company has some dozens of values; a team may have had thousands.
SHORT_LISTS, LONG_LISTS = 100, 12

_JULIAN = f"{PREFIXES['wd']}Q1985786"
_CAPACITIES = [
    f"{PREFIXES['ps']}{POSITION_HELD}",
    *(PREFIXES["pq"] + name for name in queries.ROLE_QUALIFIERS),
]

_Facts = Mapping[str, Sequence[Row]]


@dataclass(frozen=True)
class Route:
    """How statements of one property are reached from the item that is asked about."""

    property: str
    incoming: bool  # the statement is another item's, and points at this one
    batch: int = SHORT_LISTS
    through: str = ""  # the qualifier that points at this item, where the statement's own value does not
    having: str = ""  # a qualifier that the statement must have

    def query(self) -> queries.Query:
        if not self.incoming:
            link = f"?key p:{self.property} ?statement . ?statement ps:{self.property} ?other ."
        else:
            pointer = f"pq:{self.through}" if self.through else f"ps:{self.property}"
            link = f"?statement {pointer} ?key . ?other p:{self.property} ?statement ."
        if self.having:
            link += f" ?statement pq:{self.having} ?had ."
        return queries.statements(f"Reading {self.property}", link, self.batch)


@dataclass(frozen=True)
class Record:
    statement: str  # its id, as Wikibase writes it
    route: Route
    about: str  # the item that was asked about
    value: str  # the item at the statement's other end
    labels: tuple[str, ...]  # that item's
    start: Boundary  # without a date also where that is unknown, or vaguer than a year
    end: Boundary
    missing: tuple[str, ...]  # of P580 and P582, those that it does not have at all
    endless: bool  # it says that there is no end
    preferred: bool
    deprecated: bool
    capacities: frozenset[str]  # items that say what the value was: a position, "acting", "assistant coach"


def read(wanted: Mapping[Route, Collection[str]]) -> Inquiry[list[Record]]:
    """The statements along each route for its items. Those whose other end is unknown are left out."""
    asked = {route: route.query() for route in wanted}
    questions: dict[queries.Query, set[str]] = defaultdict(set)
    for route, query in asked.items():
        questions[query].update(wanted[route])
    answers = yield questions
    records = []
    for route, query in asked.items():
        for about in sorted(wanted[route]):
            by_statement: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
            for row in answers[query][about]:
                if row.keys() >= {"statement", "other", "fact", "value"}:
                    by_statement[row["statement"], row["other"]][row["fact"]].append(row)
            records += [_record(route, about, *key, by_statement[key]) for key in sorted(by_statement)]
    return [each for each in records if each.value]


def _record(route: Route, about: str, iri: str, other: str, facts: _Facts) -> Record:
    def values(*names: str) -> set[str]:
        return {row["value"] for name in names for row in facts.get(name, ())}

    no_value = {kind.removeprefix(PREFIXES["wdno"]) for kind in values("no value")}
    ranks = {rank.removeprefix(PREFIXES["wikibase"]) for rank in values(f"{PREFIXES['wikibase']}rank")}
    return Record(
        statement=iri.rpartition("/")[2].replace("-", "$", 1),
        route=route,
        about=about,
        value=qid_of(min(values("sameAs"), default=other)),
        labels=tuple(labels_in(facts.get("label", ()))),
        start=_boundary(facts, "start"),
        end=_boundary(facts, "end"),
        missing=tuple(
            name
            for name in (QUALIFIERS["start"], QUALIFIERS["end"])
            if name not in no_value and not values(PREFIXES["pq"] + name, PREFIXES["pqv"] + name)
        ),
        endless=QUALIFIERS["end"] in no_value,
        preferred="PreferredRank" in ranks,
        deprecated="DeprecatedRank" in ranks,
        capacities=frozenset(map(qid_of, values(*_CAPACITIES))) - {"", about},
    )


def _boundary(facts: _Facts, side: str) -> Boundary:
    """Of several dates for one side, the one that makes the mandate longest."""
    outermost = min if side == "start" else max
    date = outermost(_dates(facts, QUALIFIERS[side]), default=None)
    latest = [QUALIFIERS[f"{side}_latest"], *([queries.LATEST_DATE] if side == "end" else [])]
    is_julian = any(
        row.get("calendar") == _JULIAN for row in facts.get(PREFIXES["pqv"] + QUALIFIERS[side], ())
    )
    # The RDF has converted a Julian day already.
    julian = Date(*date.to_julian()) if date and is_julian else None
    return Boundary(
        date,
        min(_dates(facts, QUALIFIERS[f"{side}_earliest"]), default=None),
        max(_dates(facts, *latest), default=None),
        julian if julian and julian.is_in_calendar else None,
    )


def _dates(facts: _Facts, *qualifiers: str) -> Iterable[Date]:
    for name in qualifiers:
        full = [row for row in facts.get(PREFIXES["pqv"] + name, ()) if "precision" in row]
        for row in full or facts.get(PREFIXES["pq"] + name, ()):
            if date := _date(row["value"], row.get("precision")):
                yield date


@lru_cache(maxsize=2**14)
def _date(time: str, stated_precision: str | None) -> Date | None:
    try:
        # Without its value node, 1 January is far more often a year than a day.
        precision = int(stated_precision or (YEAR if "-01-01T" in time else DAY))
        date = Date.from_time_value(time.lstrip("+"), precision)
    except ValueError:  # an unknown value
        return None
    return date if precision >= YEAR and date.is_in_calendar else None
