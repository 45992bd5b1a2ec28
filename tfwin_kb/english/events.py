"""The verbs and nouns that start and end a term."""

from functools import cache
from typing import NamedTuple

from tfwin_kb.english.vocabulary import phrases

# The edge of each event.
EVENTS = {
    "sworn_in": "start",  # which may also open a further mandate of the same term
    "takes_office": "start",  # becomes, succeeds, "since", "effective"
    "appointed": "start",  # named or confirmed by whoever decides; the start usually follows soon
    "elected": "start",  # wins a vote; the start may follow months later
    "leaves": "end",  # leaves office, is succeeded, "until"
    "resigns": "end",  # may stay on as a caretaker
    "removed": "end",  # ousted, dismissed, overthrown
    "dies": "end",
}
# How a phrase takes the one whose term starts or ends: "X resigns", "fires X", "X's resignation".
FRAMES = DOES, UNDERGOES, NOUN = "does", "undergoes", "noun"


class Handover(NamedTuple):
    text: str
    event: str  # one of EVENTS
    frame: str
    form: str  # of the verb; empty for a noun

    @property
    def edge(self) -> str:
        return edge_of(self.event)


def edge_of(event: str) -> str:
    return EVENTS.get(event, "")


@cache
def handovers() -> tuple[Handover, ...]:
    """Every phrase, in every inflection. A text stands twice where two forms are alike: "resigned"."""
    return tuple(
        Handover(text, event, frame, form)
        for event in EVENTS
        for frame in FRAMES
        for text, form in phrases(event, frame)
    )
