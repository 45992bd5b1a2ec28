"""Example questions, made from a graph's own terms."""

from collections.abc import Mapping

from pyoxigraph import QuerySolutions, Store

from tfwin_kb.english.grammar import plural
from tfwin_kb.mapping import Attribute
from tfwin_kb.questions import queries
from tfwin_kb.rdf.vocabulary import prefixes

_ATTRIBUTES = 3


def examples(store: Store, attributes: Mapping[str, Attribute], base: str) -> list[str]:
    """A few questions that this graph can answer."""
    found: list[str] = []
    for attribute in list(attributes.values())[:_ATTRIBUTES]:
        some = _select(
            store, base, f"SELECT ?term {{ ?term tfwin:attribute {queries.node(base, attribute)} }} LIMIT 20"
        )
        rows = _select(store, base, queries.sample(base, attribute, [row["term"] for row in some]))
        if not rows:
            continue
        row = max(rows, key=lambda row: ("from" in row or "start" in row, "end" in row, row["valueLabel"]))
        asking = "Who" if attribute.value_type.is_person else "What"
        position = f"{attribute.noun} of {row['entityLabel']}"
        year = (row.get("from") or row.get("start") or "")[:4]
        when = f" in {year}" if year.isdigit() else ""
        questions = [
            f"{asking} was {position}{when}?",
            f"When was {row['valueLabel']} {position}?",
            f"How many {plural(attribute.noun)} has {row['entityLabel']} had?",
            f"Was {row['valueLabel']} {position}{when}?",
        ]
        found += questions[: 1 if found else None]
    return found


def _select(store: Store, base: str, query: str) -> list[dict[str, str]]:
    solutions = store.query(query, prefixes=prefixes(base))
    assert isinstance(solutions, QuerySolutions)
    names = [variable.value for variable in solutions.variables]
    return [{name: row[name].value for name in names if row[name] is not None} for row in solutions]
