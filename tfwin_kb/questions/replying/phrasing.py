"""Terms, and descriptions of terms, in English."""

from collections.abc import Mapping, Sequence
from typing import Any

from tfwin_kb.english.grammar import counted, joined, ordinal
from tfwin_kb.mapping import Attribute
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.rows import TermRow
from tfwin_kb.questions.meaning import (
    CHANGE,
    END,
    HELD,
    START,
    TERM,
    Measure,
    Order,
    Relation,
    Terms,
    has_many_at_once,
)
from tfwin_kb.time.dates import Date
from tfwin_kb.time.periods import spoken
from tfwin_kb.time.spans import Span

SPOKEN = 6  # things that a sentence lists
_EDGES = {HELD: "", START: "starting ", END: "ending ", CHANGE: "changing "}
_CAUSES = {"": "", "dies": "who died in office", "removed": "who was removed", "resigns": "who resigned"}
_LINKS = {
    "during": "during",
    "before": "before",
    "after": "after",
    "previous": "just before",
    "next": "just after",
}
_TESTS = {">": "more than ", ">=": "at least ", "<": "less than ", "<=": "at most ", "=": ""}
_COUNTED = {"years": "year", "term": "term", "spell": "separate term", "value": "holder", "entity": "place"}


def some(phrases: Sequence[str], separator: str = "", total: int | None = None) -> str:
    """The first few, and how many more. With `total`, only those few need be given."""
    more = (len(phrases) if total is None else total) - SPOKEN
    shown = [*phrases[:SPOKEN], *[f"{more:,} more"] * (more > 0)]
    return separator.join(shown) if separator else joined(shown)


def dates(term: Mapping[str, Any], row: TermRow, attribute: Attribute) -> str:
    """All that the graph says of when a term ran. What is only an estimate is called one."""
    if not row.flags & rows.DATED:
        over = f", over by {term['end_latest']}" if term["end_latest"] else ", and no longer" * term["ended"]
        return f"at an unknown time{over}"
    first = term["start_latest"] or term["held_from"]
    last = term["end_earliest"] or (term["held_until"] if row.flags & rows.INFERRED else None)
    if term[START]:
        text = f"from {term[START]}"
    elif limits := between(term, row, START):
        text = f"from a date {limits}"
    else:
        text = f"from {first} or earlier" if first and first != term[END] else "from an unknown date"
    if term[END]:
        text += f" to {term[END]}"
    elif limits := between(term, row, END):
        text += f" to a date {limits}"
    elif last and row.flags & rows.INFERRED:
        text += f", {last_seen(last, attribute)}" + " and since gone" * term["ended"]
    elif term["ended"]:
        text += " to an unknown date" + f" after {last}" * bool(last)
    else:
        text += f" to at least {last}" if last else ", with no known end"
    if row.flags & rows.GUESSED:
        return f"{text}, by estimate"
    estimates = [
        f"{verb} {year}"
        for verb, edge, seen in (("start in", START, first), ("last until", END, last))
        if (year := estimate(term, edge)) and seen and year != Date.from_iso(seen).year
    ]
    return text + f", estimated to {joined(estimates)}" * bool(estimates)


def last_seen(date: str, attribute: Attribute) -> str:
    is_post = attribute.value_type.is_person and not (attribute.symmetric or has_many_at_once(attribute))
    return f"last seen {'in office ' * is_post}{spoken(date)}"


def estimate(term: Mapping[str, Any], edge: str) -> int | None:
    """The likeliest year of a start or an end that is not stated."""
    return None if term[edge] else term["first_year" if edge == START else "last_year"]


def between(term: Mapping[str, Any], row: TermRow, edge: str) -> str:
    """The two limits of a start or an end, if it has both. One may come from the neighbouring term."""
    span = row.known.start if edge == START else row.known.end
    if not (span.has_start and span.has_end and row.flags & (rows.DATED if edge == START else rows.ENDED)):
        return ""
    given = [term[f"{edge}_earliest"], term[f"{edge}_latest"]]
    is_given = [bool(text) and Span.of(text)[side] == span[side] for side, text in enumerate(given)]
    first, last = (given[side] if is_given[side] else Date.from_day(span[side]) for side in (0, 1))
    return spoken(first) if str(first) == str(last) else f"between {first} and {last}"


def length(years: float, is_open: bool) -> str:
    whole, months = divmod(round(years * 12), 12)
    parts = [counted(number, unit) for number, unit in ((whole, "year"), (months, "month")) if number]
    return "at least " * is_open + (joined(parts) or f"less than a {'month' if years else 'year'}")


def described(terms: Terms) -> str:
    """How a question was understood: "the first president of Mexico after 1990"."""
    nouns = list(dict.fromkeys(attribute.noun for attribute in terms.attributes))
    noun = terms.role or (joined(nouns, "or") if len(nouns) <= SPOKEN else "office holder")
    entities, values = ([item.label for item in items] for items in (terms.entities, terms.values))
    order = terms.choice if isinstance(terms.choice, Order) else None
    parts = [
        f"{joined(values, 'or')} as" if values else "",
        _order(order) if order and order.among != TERM else "",
        {True: "former", False: "open-ended", None: ""}[terms.has_ended if not terms.choice else None],
        "acting" * terms.is_acting,
        noun,
        f"of {joined(entities)}" if entities else "",
        _CAUSES[terms.end_cause],
        *(_EDGES[timing.edge] + timing.text for timing in terms.timings),
        joined([_relation(each, terms) for each in terms.relations]),
        f"({_order(order)} term)" if order and order.among == TERM else "",
        _measure(terms.choice) if isinstance(terms.choice, Measure) else "",
    ]
    return " ".join(filter(None, parts))


def _relation(relation: Relation, terms: Terms) -> str:
    other = relation.anchor
    is_plain = other.values and other == other.bare() and other.attributes == terms.attributes
    if is_plain and not terms.values and relation.kind != "during" and relation.anchor_edge == HELD:
        return f"{_EDGES[relation.edge]}{_LINKS[relation.kind]} {other.values[0].label}"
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
