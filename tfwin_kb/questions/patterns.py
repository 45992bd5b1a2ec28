"""Descriptions of terms as SPARQL graph patterns.

A date is compared as ISO text at its own precision, so that "2006" agrees with "2006-11-30".
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from tfwin_kb.mapping import ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.meaning import (
    ATTRIBUTE,
    END,
    ENTITY,
    HELD,
    START,
    TERM,
    VALUE,
    Item,
    Measure,
    Order,
    Period,
    Relation,
    Terms,
    is_symmetric,
    opposite,
)
from tfwin_kb.rdf.vocabulary import PREFIXES, QUALIFIERS

# Which dates stand for an uncertain boundary: the best estimate, the widest reading or the narrowest.
ESTIMATED, POSSIBLE, CERTAIN = "estimated", "possible", "certain"
_DATES = {re.sub("_(.)", lambda part: part[1].upper(), name): each for name, each in QUALIFIERS.items()}
_DERIVED = {
    "since": "COALESCE({start}, {end}, {endEarliest})",
    "until": "COALESCE({end}, {endEarliest}, {start})",
}
_SPANS = {
    (HELD, ESTIMATED): ("{since}", "{until}"),
    (START, ESTIMATED): ("{start}", "{start}"),
    (END, ESTIMATED): ("{end}", "{end}"),
    (HELD, POSSIBLE): ('COALESCE({startEarliest}, {start}, "0000")', 'COALESCE({endLatest}, {end}, "9999")'),
    (START, POSSIBLE): (
        'COALESCE({startEarliest}, {start}, "0000")',
        'COALESCE({startLatest}, {start}, {until}, "9999")',
    ),
    (END, POSSIBLE): (
        'COALESCE({endEarliest}, {end}, {start}, "0000")',
        'COALESCE({endLatest}, {end}, "9999")',
    ),
    (HELD, CERTAIN): ("COALESCE({startLatest}, {since})", "COALESCE({endEarliest}, {until})"),
}
# Twelve months of 31 days: whole numbers, so that equal lengths tie.
DAYS_IN_YEAR = 372
_LENGTH = (
    "372 * (xsd:integer(SUBSTR({until}, 1, 4)) - xsd:integer(SUBSTR({since}, 1, 4)))\n"
    "  + COALESCE(31 * (xsd:integer(SUBSTR({until}, 6, 2)) - xsd:integer(SUBSTR({since}, 6, 2))), 0)\n"
    "  + COALESCE(xsd:integer(SUBSTR({until}, 9, 2)) - xsd:integer(SUBSTR({since}, 9, 2)), 0)"
)


def not_after(first: str, second: str) -> str:
    return f"({first} <= {second} || STRSTARTS({first}, {second}))"


def before(first: str, second: str) -> str:
    return f"({first} < {second} && !STRSTARTS({second}, {first}))"


def block(head: str, lines: Iterable[str], tail: str = "") -> str:
    body = "\n".join(f"  {line}" for each in lines for line in each.split("\n"))
    return f"{head} {{\n{body}\n}}{tail}".lstrip()


def subquery(columns: str, lines: Iterable[str], tail: str) -> str:
    return block("", [block(f"SELECT {columns} WHERE", lines, f"\n{tail}")])


@dataclass
class Group:
    """One group of patterns. Its triples stand together, so that an engine can start from the rarest."""

    triples: list[str] = field(default_factory=list)
    dates: dict[str, str] = field(default_factory=dict)
    filters: list[str] = field(default_factory=list)

    def require(self, *conditions: str) -> None:
        self.filters.append("FILTER(" + "\n  && ".join(conditions) + ")")

    def forbid(self, comment: str, other: "Group") -> None:
        self.filters.append(f"# {comment}\n" + block("FILTER NOT EXISTS", other.lines()))

    def lines(self) -> list[str]:
        return [*self.triples, *self.dates.values(), *self.filters]


class Term:
    """The variables of one term. Asking for a date adds the pattern that binds it."""

    def __init__(self, group: Group, suffix: str, shared: dict[str, str]) -> None:
        self.group, self.suffix, self.shared = group, suffix, shared
        self.anchors: list[Term] = []

    def __getitem__(self, name: str) -> str:
        variable = self.shared.get(name, f"?{name}{self.suffix}")
        if name in _DATES and variable not in self.group.dates:
            time, precision = f"{variable}Time", f"{variable}Precision"
            self.group.dates[variable] = (
                f"OPTIONAL {{ {self[TERM]} pqv:{_DATES[name]} "
                f"[ wikibase:timeValue {time} ; wikibase:timePrecision {precision} ] }}\n"
                f"BIND(SUBSTR(STR({time}), 1, 3 * {precision} - 23) AS {variable})"
            )
        elif name in _DERIVED or name == "days":
            expression = self.fill(_DERIVED.get(name, _LENGTH))
            self.group.dates.setdefault(variable, f"BIND({expression} AS {variable})")
        return variable

    def fill(self, template: str) -> str:
        return template.format_map(self)

    def span(self, edge: str, mode: str = ESTIMATED) -> tuple[str, str]:
        first, last = _SPANS[edge, mode]
        return self.fill(first), self.fill(last)


class Writer:
    """Writes the patterns of one query, with a new suffix for each term's variables."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._suffixes = (str(number) if number > 1 else "" for number in count(1))

    def match(
        self,
        terms: Terms,
        group: Group,
        shared: dict[str, str] | None = None,
        mode: str = ESTIMATED,
        suffix: str | None = None,
    ) -> Term:
        """Add the patterns of these terms. `shared` gives the variables that they have in common with others."""
        term = Term(group, next(self._suffixes) if suffix is None else suffix, shared or {})
        for side in (ENTITY, VALUE):
            if terms.named(side):
                group.triples.append(_values(term[side], terms.named(side)))
        shapes = dict.fromkeys(shape for attribute in terms.attributes for shape in _shapes(attribute, term))
        group.triples.append(
            next(iter(shapes)) if len(shapes) == 1 else "\nUNION ".join(f"{{ {each} }}" for each in shapes)
        )
        group.triples.append(term.fill("{term} tfwin:attribute {attribute} ."))
        names = ", ".join(self._attribute(each) for each in terms.attributes)
        group.require(f"{term[ATTRIBUTE]} IN ({names})")
        for period in terms.periods:
            _period(term, period, mode)
        if terms.has_ended is not None:
            group.require(f"{'' if terms.has_ended else '!'}BOUND({term[END]})")
        for relation in terms.relations:
            self._relation(terms, term, relation, mode)
        if isinstance(terms.choice, Order):
            self._order(terms, term, terms.choice)
        elif terms.choice:
            self._measure(term, terms.choice)
        return term

    def without_repeats(self, terms: Terms, term: Term) -> None:
        """Leave out a term that lies within another of its pair, as one mandate may within a whole tenure."""
        group = Group()
        other = self._fellow(terms.bare(), term, group, (ENTITY, VALUE, ATTRIBUTE))
        group.require(
            f"{other['since']} <= {term['since']} && {term['until']} <= {other['until']}",
            f"({other['since']} < {term['since']} || {term['until']} < {other['until']} || STR({other[TERM]}) < STR({term[TERM]}))",
        )
        term.group.forbid("No longer term of the same pair holds this one.", group)

    def _fellow(
        self, terms: Terms, term: Term, group: Group, shared: Sequence[str], mode: str = ESTIMATED
    ) -> Term:
        """Match terms that have these parts in common with `term`."""
        other = self.match(terms, group, {part: term[part] for part in shared if part != ATTRIBUTE}, mode)
        if ATTRIBUTE in shared and len(terms.attributes) > 1:
            group.require(f"{other[ATTRIBUTE]} = {term[ATTRIBUTE]}")
        return other

    def _attribute(self, attribute: Attribute) -> str:
        is_plain = re.fullmatch(r"\w+", attribute.name, re.ASCII)
        return f"attribute:{attribute.name}" if is_plain else f"<{self.graph.attribute_iri(attribute)}>"

    def _relation(self, terms: Terms, term: Term, relation: Relation, mode: str) -> None:
        group = term.group
        anchor = self._fellow(
            relation.anchor, term, group, relation.shared, mode if relation.kind == "during" else ESTIMATED
        )
        term.anchors.append(anchor)
        differing = ENTITY if VALUE in relation.shared else VALUE
        if ATTRIBUTE in relation.shared or (
            relation.shared and terms.attributes == relation.anchor.attributes
        ):
            group.require(f"{term[differing]} != {anchor[differing]}")
        else:
            group.require(f"{term[TERM]} != {anchor[TERM]}")
        if relation.kind == "during":
            (first, last), other = term.span(relation.edge, mode), anchor.span(relation.anchor_edge, mode)
            since, until = (f"SUBSTR({each}, 1, 4)" if relation.by_year else each for each in other)
            group.require(not_after(first, until), not_after(since, last))
            return
        earlier, later = (term, anchor) if relation.kind in ("before", "previous") else (anchor, term)
        is_exclusive = bool(relation.shared) and (
            VALUE in relation.shared or terms.obeys(ONE_VALUE_AT_A_TIME)
        )
        if relation.edge == relation.anchor_edge == HELD:
            group.require(_precedes(earlier, later, is_exclusive))
        else:
            (first, last), point = term.span(relation.edge), anchor.span(relation.anchor_edge)[0]
            group.require(before(first, point) if relation.kind == "before" else before(point, last))
        if relation.kind in ("next", "previous"):
            between = Group()
            other = self._fellow(Terms(terms.attributes), term, between, relation.shared)
            between.require(_precedes(earlier, other, is_exclusive), _precedes(other, later, is_exclusive))
            group.forbid("No term comes between the two.", between)

    def _order(self, terms: Terms, term: Term, order: Order) -> None:
        is_contest = (
            len(terms.values) > 1
            or order.among != VALUE
            or not (terms.entities or terms.values or terms.relations)
        )
        shared = () if is_contest else (ENTITY, ATTRIBUTE)
        is_exclusive = terms.obeys(ONE_VALUE_AT_A_TIME) and not is_contest or order.among != VALUE

        def outranks(one: Term, other: Term) -> str:
            if order.edge != HELD:
                pair = (one[order.edge], other[order.edge])
                return before(*(pair if order.kind == "first" else pair[::-1]))
            return _precedes(one, other, is_exclusive) if order.kind == "first" else _outlasts(one, other)

        group = Group()
        if order.rank == 1:
            rival = self._fellow(order.rivals, term, group, shared)
            if order.kind == "current":  # a term without dates stands only where no other has any
                group.require(
                    f"BOUND({rival['since']})", f"(!BOUND({term['since']}) || {outranks(rival, term)})"
                )
            else:
                group.require(outranks(rival, term))
                term.group.require(f"BOUND({term['since' if order.edge == HELD else order.edge]})")
            term.group.forbid(f"No other comes {'earlier' if order.kind == 'first' else 'later'}.", group)
            return
        own = self.match(order.rivals, group, suffix=term.suffix)
        rival = self._fellow(order.rivals, own, group, shared)
        group.require(f"BOUND({own['since']})", f"({rival[TERM]} = {own[TERM]} || {outranks(rival, own)})")
        tests = [f"COUNT(DISTINCT {rival[order.among]}) {'<=' if order.up_to else '='} {order.rank}"]
        if order.among != TERM:  # a holder is ranked once, by the first of her terms
            tests.append(f"SUM(IF({rival[order.among]} = {own[order.among]}, 1, 0)) = 1")
        term.group.filters.append(
            subquery(own[TERM], group.lines(), f"GROUP BY {own[TERM]} HAVING({' && '.join(tests)})")
        )

    def _measure(self, term: Term, measure: Measure) -> None:
        total = term["total"]
        totals = self._totals(measure, total, term.suffix)
        if measure.test in ("most", "least"):
            best = term["best"]
            direction = "DESC" if measure.test == "most" else "ASC"
            ranking = f"ORDER BY {direction}({best}) LIMIT 1" + f" OFFSET {measure.number - 1}" * (
                measure.number > 1
            )
            lines = [
                totals,
                subquery(f"DISTINCT {best}", [self._totals(measure, best, None)], ranking),
                f"FILTER({total} = {best})",
            ]
        else:
            amount = (
                f"ROUND({total} / {DAYS_IN_YEAR})" if measure.test == "=" else f"{total} / {DAYS_IN_YEAR}"
            )
            lines = [
                totals,
                f"FILTER({amount if measure.quantity == 'years' else total} {measure.test} {measure.number})",
            ]
        term.group.triples[:0] = lines

    def _totals(self, measure: Measure, total: str, suffix: str | None) -> str:
        group = Group()
        own = self.match(measure.rivals, group, suffix=suffix)
        if measure.quantity in ("years", TERM) and TERM not in measure.per:
            self.without_repeats(measure.rivals, own)
        keys = " ".join(own[part] for part in (*measure.per, ATTRIBUTE))
        tail = f"GROUP BY {keys}"
        if measure.quantity != "years":
            return subquery(
                f"{keys} (COUNT(DISTINCT {own[measure.quantity]}) AS {total})", group.lines(), tail
            )
        group.require(f"BOUND({own[START]})")
        if measure.test in ("least", "<", "<=", "="):  # a term that may still run has no known length
            tail += f" HAVING(COUNT({own[END]}) = COUNT(*))"
        return subquery(f"{keys} (SUM({own['days']}) AS {total})", group.lines(), tail)


def _values(variable: str, items: Sequence[Item]) -> str:
    iris = [f"<{item.iri}>" for item in items]
    nodes = " ".join(re.sub(rf"<{re.escape(PREFIXES['wd'])}(Q\d+)>", r"wd:\1", iri) for iri in iris)
    # Only letters reach the comment: SPARQL reads escapes before it reads comments.
    labels = ", ".join(re.sub(r"[^\w .'-]+", " ", item.label) for item in items)
    return f"VALUES {variable} {{ {nodes} }}  # {labels}"


def _shapes(attribute: Attribute, term: Term) -> list[str]:
    claim, subject = attribute.wikidata.property, attribute.wikidata.subject
    if attribute.is_office:
        return [term.fill("{office} wdt:P1001 {entity} . {term} ps:P39 {office} . {value} p:P39 {term} .")]
    sides = (subject, opposite(subject)) if is_symmetric(attribute) else (subject,)
    return [
        f"{term[side]} p:{claim} {term[TERM]} . {term[TERM]} ps:{claim} {term[opposite(side)]} ."
        for side in sides
    ]


def _period(term: Term, period: Period, mode: str) -> None:
    since, until = term.span(period.edge, mode)
    first, last = (
        (period.last, period.first) if period.preposition == "throughout" else (period.first, period.last)
    )
    conditions = [not_after(since, f'"{last}"')] if last else []
    term.group.require(*conditions, *([not_after(f'"{first}"', until)] if first else []))


def _precedes(one: Term, other: Term, is_exclusive: bool) -> str:
    """Of two terms that start in one year and cannot overlap, the one that ends first came first."""
    earlier = before(one["since"], other["since"])
    if not is_exclusive:
        return earlier
    ends_first = before(one[END], f'COALESCE({other[END]}, "9999")')
    return f"({earlier}\n  || {not_after(one['since'], other['since'])} && BOUND({one[END]}) && {ends_first})"


def _outlasts(one: Term, other: Term) -> str:
    is_open = f"!BOUND({one[END]}) && BOUND({other[END]}) && {not_after(other['since'], one['since'])}"
    return (
        f"({before(other['until'], one['until'])}\n  || {not_after(other['until'], one['until'])}"
        f"\n  && ({before(other['since'], one['since'])}\n    || {is_open}))"
    )
