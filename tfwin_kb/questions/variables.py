"""The pieces of a query: groups of patterns, a term's variables, and comparisons of dates.

A date is compared as ISO text at its own precision, so that "2006" agrees with "2006-11-30".
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from tfwin_kb.questions.meaning import END, HELD, START, TERM
from tfwin_kb.rdf.vocabulary import QUALIFIERS

# Which dates stand for an uncertain boundary: the best estimate, the widest reading or the narrowest.
ESTIMATED, POSSIBLE, CERTAIN = "estimated", "possible", "certain"
# Twelve months of 31 days: whole numbers, so that equal lengths tie.
DAYS_IN_YEAR = 372

_DATES = {re.sub("_(.)", lambda part: part[1].upper(), name): each for name, each in QUALIFIERS.items()}
# Oxigraph looks an OPTIONAL up only if it is one triple. It answers a longer one by reading every term,
# which is ten times as quick where every term is wanted anyway.
_DATE_OF_ALL = """\
OPTIONAL {{ {term} pqv:{qualifier}
  [ wikibase:timeValue {date}Time ; wikibase:timePrecision {date}Precision ] }}"""
_DATE_OF_FEW = """\
OPTIONAL {{ {term} pq:{qualifier} {date}Time }}
OPTIONAL {{ {term} pqv:{qualifier} {date}Node \
OPTIONAL {{ {date}Node wikibase:timePrecision {date}Precision }} }}"""
_ISO_TEXT = "\nBIND(SUBSTR(STR({date}Time), 1, 3 * {date}Precision - 23) AS {date})"
_DERIVED = {
    "since": "COALESCE({start}, {startLatest}, {end}, {endEarliest})",
    "until": "COALESCE({end}, {endEarliest}, {start}, {startLatest})",
    "days": (
        f"{DAYS_IN_YEAR} * (xsd:integer(SUBSTR({{until}}, 1, 4)) - xsd:integer(SUBSTR({{since}}, 1, 4)))\n"
        "  + COALESCE(31 * (xsd:integer(SUBSTR({until}, 6, 2)) - xsd:integer(SUBSTR({since}, 6, 2))), 0)\n"
        "  + COALESCE(xsd:integer(SUBSTR({until}, 9, 2)) - xsd:integer(SUBSTR({since}, 9, 2)), 0)"
    ),
}
_EARLIEST, _LATEST = 'COALESCE({startEarliest}, {start}, "0000")', 'COALESCE({endLatest}, {end}, "9999")'
_SPANS = {
    (HELD, ESTIMATED): ("{since}", "{until}"),
    (START, ESTIMATED): ("{start}", "{start}"),
    (END, ESTIMATED): ("{end}", "{end}"),
    (HELD, POSSIBLE): (_EARLIEST, _LATEST),
    (START, POSSIBLE): (_EARLIEST, 'COALESCE({startLatest}, {start}, {until}, "9999")'),
    (END, POSSIBLE): ('COALESCE({endEarliest}, {end}, {since}, "0000")', _LATEST),
    (HELD, CERTAIN): ("COALESCE({startLatest}, {since})", "COALESCE({endEarliest}, {until})"),
}


def block(head: str, lines: Iterable[str], tail: str = "") -> str:
    body = "\n".join(f"  {line}" for each in lines for line in each.split("\n"))
    return f"{head} {{\n{body}\n}}{tail}"


def subquery(columns: str, lines: Iterable[str], tail: str = "") -> str:
    return block(f"{{ SELECT {columns} WHERE", lines, f" {tail} }}" if tail else " }")


def _filter(tests: Iterable[str]) -> str:
    return "FILTER(" + "\n  && ".join(tests) + ")"


@dataclass
class Group:
    """The patterns of one term. Each other term is a subquery, which an engine works out only once."""

    triples: list[str] = field(default_factory=list)
    dates: dict[str, str] = field(default_factory=dict)
    others: list["Group"] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)

    def require(self, *tests: str) -> None:
        if tests:
            self.conditions.append(_filter(tests))

    def forbid(self, comment: str, other: "Term", *tests: str, tail: str = "") -> None:
        """Keep the rows for which no such other term passes the tests.

        NOT EXISTS would say the same, but Oxigraph reads the whole graph for each row of one.
        """
        lines = [subquery("*", other.group.lines(), tail), _filter(tests)]
        self.conditions += [f"# {comment}", block("OPTIONAL", lines), f"FILTER(!BOUND({other[TERM]}))"]

    def lines(self) -> list[str]:
        others = [subquery("*", other.lines()) for other in self.others]
        return [*self.triples, *self.dates.values(), *others, *self.conditions]


class Term:
    """The variables of one term. Asking for a date adds the pattern that binds it."""

    def __init__(self, group: Group, suffix: str, shared: dict[str, str]) -> None:
        self.group, self.suffix, self.shared = group, suffix, shared
        self.anchors: list[Term] = []

    def __getitem__(self, name: str) -> str:
        variable = self.shared.get(name, f"?{name}{self.suffix}")
        if name in _DATES and variable not in self.group.dates:
            look_up = _DATE_OF_FEW if self.group.triples[0].startswith("VALUES") else _DATE_OF_ALL
            self.group.dates[variable] = (look_up + _ISO_TEXT).format(
                term=self[TERM], qualifier=_DATES[name], date=variable
            )
        elif name in _DERIVED:
            expression = self.fill(_DERIVED[name])
            self.group.dates.setdefault(variable, f"BIND({expression} AS {variable})")
        return variable

    def fill(self, template: str) -> str:
        return template.format_map(self)

    def span(self, edge: str, mode: str = ESTIMATED) -> tuple[str, str]:
        first, last = _SPANS[edge, mode]
        return self.fill(first), self.fill(last)


def not_after(first: str, second: str) -> str:
    return f"({first} <= {second} || STRSTARTS({first}, {second}))"


def before(first: str, second: str) -> str:
    return f"({first} < {second} && !STRSTARTS({second}, {first}))"


def precedes(one: Term, other: Term, is_exclusive: bool) -> str:
    """Of two terms that start in one year and cannot overlap, the one that ends first came first."""
    earlier = before(one["since"], other["since"])
    if not is_exclusive:
        return earlier
    ends_first = before(one[END], f'COALESCE({other[END]}, "9999")')
    starts_no_later = not_after(one["since"], other["since"])
    return f"({earlier}\n  || {starts_no_later} && BOUND({one[END]})\n    && {ends_first})"


def outlasts(one: Term, other: Term) -> str:
    is_open = f"!BOUND({one[END]}) && BOUND({other[END]}) && {not_after(other['since'], one['since'])}"
    return (
        f"({before(other['until'], one['until'])}\n  || {not_after(other['until'], one['until'])}"
        f"\n    && ({before(other['since'], one['since'])}\n      || {is_open}))"
    )
