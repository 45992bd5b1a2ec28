"""Example questions, made from a graph's own terms."""

from tfwin_kb.english.grammar import plural
from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.meaning import ENTITY
from tfwin_kb.time.dates import Date

_ATTRIBUTES = 3


def suggestions(graph: Graph) -> list[str]:
    """A few questions that this graph can answer, about the offices of which it knows most."""
    # Dated terms count, and those with a stated start twice, unless they are doubtful.
    merit = f"sum((flags & {rows.DATED} > 0) + (flags & {rows.HAS_START | rows.DOUBTFUL} = {rows.HAS_START}))"
    best: dict[str, int] = {}
    for name, entity, _ in graph.select(
        f"attribute, entity, {merit}", graph.attributes.values(), {}, "1 GROUP BY 2, 1 ORDER BY 3 DESC, 1, 2"
    ):
        best.setdefault(name, entity)
    found: list[str] = []
    for name, entity in list(best.items())[:_ATTRIBUTES]:
        attribute = graph.attributes[name]
        own = graph.rows([attribute], {ENTITY: [entity]})
        if not own:  # the mirror image of a marriage
            continue
        row = max(own, key=lambda row: (row.flags & rows.DATED, not row.flags & rows.DOUBTFUL, row.years))
        asking, value = "Who" if attribute.value_type.is_person else "What", graph.label(row.value)
        position = f"{attribute.noun} of {graph.label(entity)}"
        when = f" in {Date.from_day(row.known.narrowest.middle).year}" if row.flags & rows.DATED else ""
        questions = [
            f"{asking} was {position}{when}?",
            f"When was {value} {position}?",
            f"How many {plural(attribute.noun)} has {graph.label(entity)} had?",
            f"Was {value} {position}{when}?",
        ]
        found += questions[: 1 if found else None]
    return found
