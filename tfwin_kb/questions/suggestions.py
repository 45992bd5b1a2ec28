"""Example questions, made from a graph's own terms."""

from collections.abc import Mapping

from pyoxigraph import Store

from tfwin_kb.english.grammar import plural
from tfwin_kb.mapping import Attribute
from tfwin_kb.questions import queries
from tfwin_kb.questions.graph import Graph

_ATTRIBUTES = 3


def examples(store: Store, attributes: Mapping[str, Attribute], base: str) -> list[str]:
    """A few questions that this graph can answer."""
    graph = Graph(store, attributes, base)
    found: list[str] = []
    for attribute in list(attributes.values())[:_ATTRIBUTES]:
        rows = graph.select(queries.sample(graph, attribute))
        if not rows:
            continue
        row = max(rows, key=lambda row: ("start" in row, "end" in row, row["valueLabel"]))
        asking = "Who" if attribute.value == "PERSON" else "What"
        position = f"{attribute.noun} of {row['entityLabel']}"
        when = f" in {row['start'][:4]}" if "start" in row else ""
        questions = [
            f"{asking} was {position}{when}?",
            f"When was {row['valueLabel']} {position}?",
            f"How many {plural(attribute.noun)} has {row['entityLabel']} had?",
            f"Was {row['valueLabel']} {position}{when}?",
        ]
        found += questions[: 1 if found else None]
    return found
