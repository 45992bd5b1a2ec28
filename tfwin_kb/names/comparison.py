"""The one answer to "are these two the same?"."""

from collections.abc import Callable

from tfwin_kb.names.bodies import of_bodies, of_places
from tfwin_kb.names.degrees import BODIES, PEOPLE, PLACES, Likeness, Style
from tfwin_kb.names.people import of_people

_COMPARISONS: dict[Style, Callable[[str, str], Likeness]] = {
    PEOPLE: of_people,
    BODIES: of_bodies,
    PLACES: of_places,
}


def likeness(one: str, other: str, style: Style = PEOPLE) -> Likeness:
    """How surely two spellings name the same bearer. Their order does not matter."""
    return _COMPARISONS[style](one, other)
