"""Terms, and descriptions of terms, in English."""

from collections.abc import Mapping
from typing import Any

from tfwin_kb.english.grammar import counted, joined, ordinal
from tfwin_kb.questions.meaning import END, HELD, START, TERM, Measure, Order, Relation, Terms

_EDGES = {HELD: "", START: "starting ", END: "ending "}
_LINKS = {
    "during": "during",
    "before": "before",
    "after": "after",
    "previous": "just before",
    "next": "next after",
}
_TESTS = {">": "more than ", ">=": "at least ", "<": "less than ", "<=": "at most ", "=": ""}
_COUNTED = {"years": "year", "term": "term", "value": "holder", "entity": "place"}


def dates(term: Mapping[str, Any]) -> str:
    start = term["start"] or (term["start_latest"] and f"{term['start_latest']} or earlier")
    end, seen = term["end"], term["end_earliest"]
    if start and end:
        return f"from {start} to {end}"
    if end:
        return f"until {end}, from an unknown date"
    if seen:
        return f"from {start or 'an unknown date'} to at least {seen}"
    return f"from {start}, with no known end" if start else "at an unknown time"


def length(years: float, is_open: bool) -> str:
    whole, months = divmod(round(years * 12), 12)
    parts = [counted(number, unit) for number, unit in ((whole, "year"), (months, "month")) if number]
    return "at least " * is_open + (joined(parts) or f"less than a {'month' if years else 'year'}")


def described(terms: Terms) -> str:
    """How a question was understood: "the first president of Mexico after 1990"."""
    noun = joined([attribute.noun for attribute in terms.attributes], "or")
    entities, values = ([item.label for item in items] for items in (terms.entities, terms.values))
    order = terms.choice if isinstance(terms.choice, Order) else None
    parts = [
        f"{joined(values, 'or')} as" if values else "",
        _order(order) if order and order.among != TERM else "",
        {True: "former", False: "open-ended", None: ""}[terms.has_ended if not terms.choice else None],
        noun,
        f"of {joined(entities)}" if entities else "",
        *(_EDGES[period.edge] + period.text for period in terms.periods),
        joined([_relation(each) for each in terms.relations]),
        f"({_order(order)} term)" if order and order.among == TERM else "",
        _measure(terms.choice) if isinstance(terms.choice, Measure) else "",
    ]
    return " ".join(filter(None, parts))


def _relation(relation: Relation) -> str:
    anchor = {HELD: "the term of", START: "the start of", END: "the end of"}[relation.anchor_edge]
    link = _LINKS[relation.kind]
    if relation.kind == "during" and relation.anchor_edge != HELD:
        link = "in the year of" if relation.by_year else "at"
    inner = described(relation.anchor)
    return f"{_EDGES[relation.edge]}{link} {anchor} {inner if relation.anchor.values else f'the {inner}'}"


def _order(order: Order) -> str:
    word = "first" if order.kind == "first" else "latest"
    if order.rank == 1:
        return word
    if order.up_to:
        return f"{word} {order.rank}"
    return ordinal(order.rank) + " latest" * (order.kind != "first")


def _measure(measure: Measure) -> str:
    what = _COUNTED[measure.quantity]
    if measure.than:
        return f"for {'longer' if measure.test == '>' else 'less long'} than {described(measure.than)}"
    if measure.test in _TESTS:
        return f"with {_TESTS[measure.test]}{counted(measure.number, what)}"
    rank = f"{ordinal(measure.number)} " * (measure.number > 1)
    scope = " in one term" if TERM in measure.per else ""
    return f"with the {rank}{'most' if measure.test == 'most' else 'fewest'} {what}s{scope}"
