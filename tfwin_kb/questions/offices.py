"""The customs of offices that questions take for granted: which one leads, and how holders are numbered."""

import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tfwin_kb import english
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import countries
from tfwin_kb.resources import data_lines


def have_mandates(attributes: Iterable[Attribute]) -> bool:
    """Whether the offices are held for a mandate at a time, as those of a country or a city are."""
    return all(each.entity_type.is_place and each.value_type.is_person for each in attributes)


def is_numbered_by_term(attribute: Attribute) -> bool:
    return english.role(attribute.noun) in english.words("numbered_by_term")


def is_deputy(attribute: Attribute) -> bool:
    return attribute.noun.startswith(("vice", "deputy", "lieutenant"))


def leads(attribute: Attribute) -> bool:
    return precedence(attribute, "") < math.inf


def precedence(attribute: Attribute, entity_label: str) -> float:
    """Of an entity's offices, the one with the lowest number leads it. Infinite for one that never does."""
    roles, order = (
        set(map(english.role, attribute.wording.nouns)),
        [each.text for each in english.phrases("leading")],
    )
    if roles & english.words("head_of_government") and countries.canonical(entity_label) in _parliamentary():
        return -1
    return min((order.index(role) for role in roles if role in order), default=math.inf)


@cache
def _parliamentary() -> set[str]:
    lines = data_lines(Path(__file__).with_name("parliamentary.txt"))
    return {countries.canonical(name) or name for line in lines for name in line.split(", ")}
