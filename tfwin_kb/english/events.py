"""The verbs and nouns that start and end a term."""

from functools import cache
from typing import NamedTuple

from tfwin_kb.english.vocabulary import phrases

STARTING = ("sworn_in", "takes_office", "appointed", "elected")
ENDING = ("leaves", "resigns", "removed", "dies")
# How a phrase takes the one whose term starts or ends: "X resigns", "fires X", "X's resignation".
FRAMES = DOES, UNDERGOES, NOUN = "does", "undergoes", "noun"


class Handover(NamedTuple):
    text: str
    event: str  # one of STARTING or ENDING
    frame: str
    form: str  # of the verb; empty for a noun

    @property
    def edge(self) -> str:
        return edge_of(self.event)


def edge_of(event: str) -> str:
    return "start" if event in STARTING else "end" if event in ENDING else ""


@cache
def handovers() -> tuple[Handover, ...]:
    """Every phrase, in every inflection. A text stands twice where two forms are alike: "resigned"."""
    return tuple(
        Handover(text, event, frame, form)
        for event in STARTING + ENDING
        for frame in FRAMES
        for text, form in phrases(event, frame)
    )
