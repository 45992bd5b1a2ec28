"""The thresholds among which callers choose, and the kinds of name."""

from enum import IntEnum
from typing import Final, Literal

# How the names of a type vary. People have given names, bodies have legal forms, and places have neither.
Style = Literal["person", "body", "place"]
PEOPLE: Final = "person"
BODIES: Final = "body"
PLACES: Final = "place"


class Likeness(IntEnum):
    NONE = 0
    WEAK = 1  # a relative's or a division's name could be as close, so something else has to decide
    STRONG = 2  # the same but for slips, initials, a nickname, further names or a legal form
    EXACT = 3  # the same but for case, accents, punctuation and a title in front
