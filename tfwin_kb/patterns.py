"""The one spelling of a pattern.

A pattern is lower-case words and typed mentions with a space between them. The entity's and the value's
mentions are upper-case, and any other mention is lower-case: `$year $COUNTRY president $PERSON`. Where entity
and value have the same type, the value's ends in 2: `$PERSON married $PERSON2`. So the text alone says which
mention is which.
"""

from collections.abc import Sequence

from tfwin_kb import entity_types

# These stand after the entity's slot in a pattern whose sentence does not name the entity.
FROM_DATELINE, FROM_DOCUMENT, FROM_CORPUS = "[dateline]", "[document]", "[corpus]"
FROM_ARCHIVE = "[archive]"


def type_name(token: str) -> str:
    """`$LOCATION.COUNTRY`, `$country` and `COUNTRY` all give `COUNTRY`."""
    return entity_types.canonical(token.removeprefix("$").rpartition(".")[2].upper())


def is_mention(token: str) -> bool:
    return token.startswith("$") and token[1:2].isalpha()


def slots(entity_type: str, value_type: str) -> tuple[str, str]:
    """The tokens that stand for the entity and for the value."""
    return f"${entity_type}", f"${value_type}{'2' if value_type == entity_type else ''}"


def spell(tokens: Sequence[str], entity_position: int, value_position: int) -> str:
    """The pattern of some tokens, two of which are the entity's and the value's mentions."""
    spelled = [(f"${type_name(token)}" if is_mention(token) else token).lower() for token in tokens]
    spelled[entity_position], spelled[value_position] = slots(
        type_name(tokens[entity_position]), type_name(tokens[value_position])
    )
    return " ".join(spelled)


def positions(pattern: str, entity_type: str, value_type: str) -> tuple[int, int]:
    """Where the entity and the value stand among a pattern's tokens."""
    tokens = pattern.split(" ")
    entity_slot, value_slot = slots(entity_type, value_type)
    return tokens.index(entity_slot), tokens.index(value_slot)
