"""Example questions, made from a graph's own terms."""

from collections.abc import Mapping

from pyoxigraph import Store

from tfwin_kb.english.grammar import plural
from tfwin_kb.mapping import Attribute
from tfwin_kb.questions.replying import queries
from tfwin_kb.rdf.store import select
from tfwin_kb.rdf.vocabulary import prefixes

_ATTRIBUTES = 3


def examples(store: Store, attributes: Mapping[str, Attribute], base: str) -> list[str]:
    """A few questions that this graph can answer."""
    found: list[str] = []
    for attribute in list(attributes.values())[:_ATTRIBUTES]:
        some = select(
            store,
            f"SELECT ?term {{ ?term tfwin:attribute {queries.node(base, attribute)} }} LIMIT 20",
            prefixes(base),
        )
        rows = select(store, queries.sample(base, attribute, [row["term"] for row in some]), prefixes(base))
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
