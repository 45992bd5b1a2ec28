"""Dates in queries, as Wikidata's service reads them: loosely spelled, and subtracted to give days.

In standard SPARQL each of these is a type error, and a type error in a FILTER drops the row in silence.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from pyoxigraph import Literal, NamedNode

from tfwin_kb.errors import QueryError
from tfwin_kb.rdf.query_text import Token, closings
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.time.dates import Date

_XSD = PREFIXES["xsd"]
DATE, DATE_TIME = f"{_XSD}date", f"{_XSD}dateTime"
_DURATIONS = (f"{_XSD}duration", f"{_XSD}dayTimeDuration")
_AS_DAYS, _AS_TIME = (NamedNode(PREFIXES["tfwin"] + name) for name in ("asDays", "asTime"))
_LOOSE = re.compile(
    r"\s*\+?(?P<year>-?\d{1,4})(?:-(?P<month>\d\d?)(?:-(?P<day>\d\d?))?)?"
    r"(?:T(?P<clock>\d\d:\d\d)(?P<seconds>:\d\d(?:\.\d+)?)?)?(?P<zone>Z|[-+]\d\d:\d\d)?\s*",
    re.ASCII,
)
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?")
_PARTS_OF_A_DAY = (1, 24, 24 * 60, 24 * 60 * 60)
PORTABLE = '"2010-01-31T00:00:00Z"^^xsd:dateTime'
COMPARISONS = ("=", "!=", "<", ">", "<=", ">=")
_LOOSER_THAN_MINUS = (*COMPARISONS, ",", ";", "&&", "||", "AS", "IN", "NOT", "DISTINCT")


def with_full_dates(tokens: list[Token]) -> list[Token]:
    """Write every date as a whole xsd:dateTime with a zone, which is what the graph holds."""
    tokens, pairs = list(tokens), closings(tokens)
    casts_to_date = any(tokens[place - 1].iri == DATE for place in pairs if tokens[place].is_a("("))
    for place, token in enumerate(tokens):
        if token.is_a("STRDT") and (end := pairs.get(place + 1)) and tokens[end - 1].iri in (DATE, DATE_TIME):
            tokens[place] = token.written_as(f"{_AS_TIME}(STRDT")
            tokens[end] = tokens[end].written_as("))")
        elif token.iri == DATE_TIME and place + 1 in pairs and not tokens[place - 1].is_a("^^"):
            tokens[place] = token.written_as(str(_AS_TIME))
        elif token.iri in (DATE, DATE_TIME) and place > 1 and tokens[place - 1].is_a("^^"):
            given = tokens[place - 2]
            if not (full := _full_time(given.text.strip("\"'"))):
                raise QueryError(f"line {given.line}: {given.text} is not a date; write {PORTABLE}")
            if token.iri == DATE and casts_to_date:  # the query compares days with days
                full = f"{full.partition('T')[0]}Z"
            else:
                tokens[place] = token.written_as(f"<{DATE_TIME}>")
            tokens[place - 2] = given.written_as(f'"{full}"')
    return tokens


def with_days(tokens: list[Token]) -> list[Token]:
    """Make the difference of two dates a number of days, unless the query compares it with a duration."""
    if any(tokens[n].iri in _DURATIONS and tokens[n - 3].is_a(*COMPARISONS) for n in range(3, len(tokens))):
        return tokens
    opened: dict[int, int] = defaultdict(int)
    closed: dict[int, int] = defaultdict(int)
    pairs = closings(tokens)
    for opening, closing in pairs.items():
        first, is_subtracting, place = opening + 1, False, opening + 1
        while place <= closing and tokens[opening].is_a("("):
            token = tokens[place]
            is_binary = token.is_a("+", "-") and place > first and not tokens[place - 1].is_a(*"+-*/")
            is_last = place == closing or token.is_a(*_LOOSER_THAN_MINUS)
            if is_subtracting and (is_binary or is_last):
                opened[first] += 1
                closed[place] += 1
            if is_binary or is_last:
                is_subtracting = token.is_a("-") and _may_be_a_date(tokens[place + 1])
            first = place + 1 if is_last else first
            place = pairs.get(place, place) + 1
    return [
        each
        for place, token in enumerate(tokens)
        for each in (
            *[token.written_as(")")] * closed[place],
            *[token.written_as(f"{_AS_DAYS}(")] * opened[place],
            token,
        )
    ]


def _may_be_a_date(first: Token) -> bool:
    return first.kind != "number" and not first.is_a("YEAR", "MONTH", "DAY")


def _full_time(text: str) -> str | None:
    found = _LOOSE.fullmatch(text)
    date = found and Date(*(int(found[part] or 0) for part in ("year", "month", "day")))
    if not (found and date and date.is_in_calendar):
        return None
    return f"{date.first_day()}T{found['clock'] or '00:00'}{found['seconds'] or ':00'}{found['zone'] or 'Z'}"


def _as_time(node: Any) -> Literal | None:
    full = _full_time(node.value) if isinstance(node, Literal) else None
    return Literal(full, datatype=NamedNode(DATE_TIME)) if full else None


def _as_days(node: Any) -> Any:
    is_duration = isinstance(node, Literal) and node.datatype.value in _DURATIONS
    if not (is_duration and (found := _DURATION.fullmatch(node.value))):
        return node
    days = sum(
        float(part or 0) / many for part, many in zip(found.groups()[1:], _PARTS_OF_A_DAY, strict=True)
    )
    return Literal(f"{found[1]}{days:.6f}", datatype=NamedNode(f"{_XSD}decimal"))


FUNCTIONS: dict[NamedNode, Callable[..., Any]] = {_AS_TIME: _as_time, _AS_DAYS: _as_days}
