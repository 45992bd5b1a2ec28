"""Descriptions of terms as SPARQL graph patterns."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from tfwin_kb.mapping import ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.meaning import (
    ATTRIBUTE,
    END,
    ENTITY,
    HELD,
    TERM,
    VALUE,
    Item,
    Measure,
    Order,
    Relation,
    Terms,
    is_symmetric,
    opposite,
)
from tfwin_kb.questions.variables import (
    DAYS_IN_YEAR,
    ESTIMATED,
    Group,
    Term,
    before,
    block,
    not_after,
    outlasts,
    precedes,
    subquery,
)
from tfwin_kb.rdf.vocabulary import PREFIXES, QUALIFIERS

_MOST_INLINED = 30
_MOST_DATES = 400  # a year's days and months


class Writer:
    """Writes the patterns of one query, with a new suffix for each term's variables."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._suffixes = (str(number) if number > 1 else "" for number in count(1))

    def match(self, terms: Terms, group: Group | None = None, mode: str = ESTIMATED) -> Term:
        """Add the patterns of these terms to a group, or to a new one."""
        return self._describe(terms, Term(group or Group(), next(self._suffixes), {}), mode)

    def without_repeats(self, terms: Terms, term: Term) -> None:
        """Leave out a term that lies within another of its pair, as one mandate may within a whole tenure."""
        repeated = term.fill(" GROUP BY {entity} {value} HAVING(COUNT(DISTINCT {term}) > 1) LIMIT 1")
        if not self.graph.select(block(f"SELECT {term[VALUE]} WHERE", term.group.triples, repeated)):
            return  # the query is easier to read without
        other, same = self._rival(terms.bare(), term, (ENTITY, VALUE, ATTRIBUTE))
        since, until = ((other[name], term[name]) for name in ("since", "until"))
        term.group.forbid(
            "No longer term of the same pair holds this one.",
            other,
            *same,
            f"{' <= '.join(since)} && {' >= '.join(until)}",
            f"({' < '.join(since)} || {' > '.join(until)} || STR({other[TERM]}) < STR({term[TERM]}))",
        )

    def _new_term(self, shared: dict[str, str] | None = None) -> Term:
        return Term(Group(), next(self._suffixes), shared or {})

    def _describe(self, terms: Terms, term: Term, mode: str = ESTIMATED) -> Term:
        group, named = term.group, terms
        for relation in terms.relations[:1]:  # "X's successor" is of X's entity
            anchor = Writer(self.graph).match(relation.anchor)
            named = self._narrowed(replace(terms, relations=()), anchor, relation.shared)
        group.triples += [
            _values(term[side], named.named(side)) for side in (ENTITY, VALUE) if named.named(side)
        ]
        if not group.triples and mode == ESTIMATED:
            group.triples += self._by_boundary(terms, term)
        shapes = list(dict.fromkeys(shape for each in terms.attributes for shape in _shapes(each, term)))
        group.triples.append("\nUNION ".join(f"{{ {each} }}" for each in shapes) if shapes[1:] else shapes[0])
        # With the attribute in the triple itself, an engine may start there, and read every term.
        group.triples.append(term.fill("{term} tfwin:attribute {attribute} ."))
        group.require(f"{term[ATTRIBUTE]} IN ({', '.join(map(self._attribute, terms.attributes))})")
        if terms.has_ended is not None:
            group.require(f"{'' if terms.has_ended else '!'}BOUND({term[END]})")
        for relation in terms.relations:
            self._relation(terms, term, relation, mode)
        for period in terms.periods:
            (since, until), (first, last) = self._span(term, period.edge, mode), period.limits()
            tests = [not_after(since, f'"{last}"')] if last else []
            group.require(*tests, *([not_after(f'"{first}"', until)] if first else []))
        if isinstance(terms.choice, Order):
            self._order(terms, term, terms.choice)
        elif terms.choice:
            self._measure(term, terms.choice)
        return term

    def _by_boundary(self, terms: Terms, term: Term) -> list[str]:
        """Where no name narrows the search, start from the few dates on which a term could begin or end."""
        for period in terms.periods:
            first, last = period.limits()
            if period.edge != HELD and first and last:
                years = f"FILTER({first.year} <= YEAR(?time) && YEAR(?time) <= {last.year})"
                rows = self.graph.select(
                    f"SELECT ?date {{ ?date wikibase:timeValue ?time {years} }} ORDER BY ?date"
                )
                if 0 < len(rows) <= _MOST_DATES:
                    dates, node = [f"<{row['date']}>" for row in rows], term["boundary"]
                    qualifier = QUALIFIERS[period.edge]
                    return [block(f"VALUES {node}", dates), f"{term[TERM]} pqv:{qualifier} {node} ."]
        return []

    def _span(self, term: Term, edge: str, mode: str) -> tuple[str, str]:
        since, until = term.span(edge, mode)
        if (edge, mode) != (HELD, ESTIMATED):
            return since, until
        columns = " ".join(f"({term[part]} AS ?open_{part})" for part in (TERM, ENTITY, VALUE, ATTRIBUTE))
        unended = term.fill("{term} pq:P580|pq:P8555 [] FILTER NOT EXISTS {{ {term} pq:P582 [] }}")
        rows = self.graph.select(block(f"SELECT DISTINCT {columns} WHERE", [*term.group.triples, unended]))
        rows = [{name.removeprefix("open_"): node for name, node in row.items()} for row in rows]
        ends = sorted({f'(<{row[TERM]}> "{end}")' for row in rows if (end := self.graph.presumed_end(row))})
        if not ends:
            return since, until
        term.group.dates[term["presumedEnd"]] = (
            "# An open term is presumed to run until the next one starts, or until this year.\n"
            + block(term.fill("OPTIONAL {{ VALUES ({term} {presumedEnd})"), ends, " }")
        )
        return since, f"COALESCE({term['presumedEnd']}, {until})"

    def beside(self, terms: Terms, term: Term, shared: Sequence[str], mode: str = ESTIMATED) -> Term:
        """Join `term` with others that have these parts in common with it."""
        other, same = self._rival(terms, term, shared, mode)
        term.group.others.append(other.group)
        term.group.require(*same)
        return other

    def _rival(
        self, terms: Terms, term: Term, shared: Sequence[str], mode: str = ESTIMATED
    ) -> tuple[Term, list[str]]:
        """Another term, in a group of its own, and the test for what no variable can share."""
        variables = {part: term[part] for part in shared if part != ATTRIBUTE}
        other = self._new_term(variables)
        self._describe(self._narrowed(terms, term, shared), other, mode)
        needs_test = ATTRIBUTE in shared and len(terms.attributes) > 1
        return other, [f"{other[ATTRIBUTE]} = {term[ATTRIBUTE]}"] * needs_test

    def _narrowed(self, terms: Terms, term: Term, shared: Sequence[str]) -> Terms:
        """Name the few items that a subquery can share with `term`, so that it need not read every term."""
        side = next((part for part in shared if part in (ENTITY, VALUE)), None)
        if not side or terms.entities or terms.values or terms.relations:
            return terms
        rows = self.graph.select(
            block(f"SELECT DISTINCT {term[side]} WHERE", term.group.triples, f" LIMIT {_MOST_INLINED}")
        )
        if len(rows) == _MOST_INLINED:
            return terms
        # Where nothing can be shared, any item will do.
        iris = sorted(iri for row in rows for iri in row.values()) or [PREFIXES["tfwin"] + "none"]
        return terms.naming(side, tuple(map(self.graph.item, iris)))

    def _attribute(self, attribute: Attribute) -> str:
        is_plain = re.fullmatch(r"\w+", attribute.name, re.ASCII)
        return f"attribute:{attribute.name}" if is_plain else f"<{self.graph.attribute_iri(attribute)}>"

    def _relation(self, terms: Terms, term: Term, relation: Relation, mode: str) -> None:
        group, is_overlap = term.group, relation.kind == "during"
        anchor = self.beside(relation.anchor, term, relation.shared, mode if is_overlap else ESTIMATED)
        term.anchors.append(anchor)
        differing = TERM
        if relation.shared and (
            ATTRIBUTE in relation.shared or terms.attributes == relation.anchor.attributes
        ):
            differing = opposite(relation.shared[0])
        group.require(f"{term[differing]} != {anchor[differing]}")
        if is_overlap:
            first, last = self._span(term, relation.edge, mode)
            dates = self._span(anchor, relation.anchor_edge, mode)
            since, until = (f"SUBSTR({each}, 1, 4)" if relation.by_year else each for each in dates)
            group.require(not_after(first, until), not_after(since, last))
            return
        earlier, later = (term, anchor) if relation.kind in ("before", "previous") else (anchor, term)
        is_exclusive = VALUE in relation.shared or (
            ENTITY in relation.shared and terms.obeys(ONE_VALUE_AT_A_TIME)
        )
        if relation.edge == relation.anchor_edge == HELD:
            group.require(precedes(earlier, later, is_exclusive))
        else:
            (first, last), point = term.span(relation.edge), anchor.span(relation.anchor_edge)[0]
            group.require(before(first, point) if relation.kind == "before" else before(point, last))
        if relation.kind in ("next", "previous"):
            other, same = self._rival(Terms(terms.attributes), term, relation.shared)
            tests = precedes(earlier, other, is_exclusive), precedes(other, later, is_exclusive)
            group.forbid("No term comes between the two.", other, *same, *tests)

    def _order(self, terms: Terms, term: Term, order: Order) -> None:
        # Holders compete within each entity, unless the question sets them against each other.
        is_within = (
            order.among == VALUE
            and len(terms.values) < 2
            and bool(terms.entities or terms.values or terms.relations)
        )
        shared = (ENTITY, ATTRIBUTE) if is_within else ()
        is_line = order.edge == HELD and (
            order.among != VALUE or (is_within and terms.obeys(ONE_VALUE_AT_A_TIME))
        )
        date = "since" if order.edge == HELD else order.edge

        def outranks(one: Term, other: Term) -> str:
            if is_line:
                return precedes(one, other, True) if order.kind == "first" else outlasts(one, other)
            return before(one[date], other[date]) if order.kind == "first" else before(other[date], one[date])

        if order.rank > 1:
            own = self._describe(self._narrowed(order.rivals, term, shared), Term(Group(), term.suffix, {}))
            rival, same = self._rival(order.rivals, own, shared)
            ahead = " && ".join(
                [*same, f"BOUND({own[date]})", f"({rival[TERM]} = {own[TERM]} || {outranks(rival, own)})"]
            )
            tests = [f"COUNT(DISTINCT {rival[order.among]}) {'<=' if order.up_to else '='} {order.rank}"]
            if order.among != TERM:  # a holder is ranked once, by one of her terms
                tests.append(f"SUM(IF({rival[order.among]} = {own[order.among]}, 1, 0)) = 1")
            lines = [subquery("*", own.group.lines()), subquery("*", rival.group.lines()), f"FILTER({ahead})"]
            term.group.conditions.append(
                subquery(own[TERM], lines, f"GROUP BY {own[TERM]} HAVING({' && '.join(tests)})")
            )
            return
        rival, same = self._rival(order.rivals, term, shared)
        rival.group.require(f"BOUND({rival[date]})")
        test, tail = outranks(rival, term), ""
        if order.kind == "current":  # a term without dates stands only where no other has any
            test = f"(!BOUND({term[date]}) || {test})"
        else:
            term.group.require(f"BOUND({term[date]})")
        if not is_line and (not shared or len(terms.entities) == len(terms.attributes) == 1):
            # A team may have thousands of players, and the best of the rivals is enough.
            key = f'CONCAT({rival[date]}, "~")' if order.kind == "first" else f"DESC({rival[date]})"
            tail = f"ORDER BY {key} LIMIT 1"
        term.group.forbid(
            f"No other comes {'earlier' if order.kind == 'first' else 'later'}.",
            rival,
            *same,
            test,
            tail=tail,
        )

    def _measure(self, term: Term, measure: Measure) -> None:
        total, best = term["total"], term["best"]
        if measure.per != (VALUE,):
            measure = replace(measure, rivals=self._narrowed(measure.rivals, term, (ENTITY,)))
        chosen = Group([self._totals(measure, total, Term(Group(), term.suffix, term.shared))])
        if measure.than:
            limit = replace(measure, rivals=measure.than, test="=")
            totals = self._totals(limit, best, self._new_term())
            chosen.triples.append(subquery(f"(MAX({best}) AS {term['limit']})", [totals]))
            chosen.require(f"{total} {measure.test} {term['limit']}")
        elif measure.test in ("most", "least"):
            ranking = f"ORDER BY {'DESC' if measure.test == 'most' else 'ASC'}({best}) LIMIT 1"
            ranking += f" OFFSET {measure.number - 1}" * (measure.number > 1)
            totals = self._totals(measure, best, self._new_term())
            chosen.triples.append(subquery(f"DISTINCT {best}", [totals], ranking))
            chosen.require(f"{total} = {best}")
        else:
            years = f"ROUND({total} / {DAYS_IN_YEAR})" if measure.test == "=" else f"{total} / {DAYS_IN_YEAR}"
            chosen.require(
                f"{years if measure.quantity == 'years' else total} {measure.test} {measure.number}"
            )
        term.group.others.append(chosen)

    def _totals(self, measure: Measure, total: str, own: Term) -> str:
        self._describe(measure.rivals, own)
        if measure.quantity in ("years", TERM) and TERM not in measure.per:
            self.without_repeats(measure.rivals, own)
        keys = " ".join(own[part] for part in (*measure.per, ATTRIBUTE))
        tail, amount = f"GROUP BY {keys}", f"COUNT(DISTINCT {own[measure.quantity]})"
        if measure.quantity == "years":
            amount = f"SUM({own['days']})"
            own.group.require(own.fill("BOUND({start}) || BOUND({startLatest})"))
            if measure.test in ("least", "<", "<=", "="):  # an open term has no known length
                tail += own.fill(" HAVING(COUNT({start}) = COUNT(*) && COUNT({end}) = COUNT(*))")
        return subquery(f"{keys} ({amount} AS {total})", own.group.lines(), tail)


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
