"""Patterns as files write them, brought to the one spelling of `tfwin_kb.patterns`."""

import re

import numpy as np
import pandas as pd

from tfwin_kb import entity_types, patterns
from tfwin_kb.inputs.rows import Rows, as_name, categorical
from tfwin_kb.inputs.sheet import shown

_TOKEN = re.compile(r"\S+", re.ASCII)  # a no-break space stays inside its token, as in TFWIN's files
_LAST_POSITION = 1023


def read_patterns(rows: Rows) -> dict[str, pd.Series]:
    """The columns pattern, entity_type and value_type. Each distinct pattern is spelled once."""
    sides, is_placed = ("entity", "value"), "entity position" in rows or "value position" in rows
    written = pd.DataFrame({"pattern": rows.parsed("pattern", lambda cell: as_name(cell) and cell)})
    for side in sides:
        written[side] = (
            rows.whole_numbers(f"{side} position", 0, _LAST_POSITION)
            if is_placed
            else rows.column(f"{side}_type")
        )
    codes = written.groupby(list(written), sort=False).ngroup().to_numpy()
    spelled, causes = [], {}
    for code, (text, *slots) in enumerate(written[~pd.Index(codes).duplicated()].to_numpy().tolist()):
        tokens = _TOKEN.findall(text)
        try:
            spelled.append(_spell(tokens, *(slots if is_placed else _find_slots(tokens, *slots))))
        except ValueError as error:
            causes[code] = f"in the pattern {shown(text)}, {error}"
            spelled.append(("", "", ""))
    rows.refuse(np.isin(codes, list(causes)), lambda row: causes[codes[row]])
    columns = zip(*spelled or [("", "", "")], strict=True)
    return {
        role: categorical(codes, cells)
        for role, cells in zip(("pattern", "entity_type", "value_type"), columns, strict=True)
    }


def _spell(tokens: list[str], entity: int, value: int) -> tuple[str, str, str]:
    for side, position in (("entity", entity), ("value", value)):
        token = tokens[position] if position < len(tokens) else ""
        if not (patterns.is_mention(token) and patterns.type_name(token)):
            raise ValueError(f"the {side} position {position}, counted from 0, is no mention such as $PERSON")
    if entity == value:
        raise ValueError(f"the entity and the value both have the position {entity}")
    entity_type = patterns.type_name(tokens[entity])
    if patterns.type_name(tokens[value]) == f"{entity_type}2":  # already spelled
        tokens[value] = tokens[entity]
    return patterns.spell(tokens, entity, value), entity_type, patterns.type_name(tokens[value])


def _find_slots(tokens: list[str], entity_type: str, value_type: str) -> tuple[int, int]:
    """The positions of the entity and the value, from their types or else from the pattern alone."""
    mentions = {
        place: patterns.type_name(token) for place, token in enumerate(tokens) if patterns.is_mention(token)
    }
    if len(mentions) > 2:  # the lower-case ones are bystanders
        mentions = {place: kind for place, kind in mentions.items() if tokens[place].isupper()}
    if len(mentions) != 2:
        raise ValueError("there must be exactly two upper-case mentions, such as $COUNTRY and $PERSON")
    entity_type, value_type = patterns.type_name(entity_type), patterns.type_name(value_type)
    fitting = []
    for entity, value in (list(mentions), reversed(mentions)):
        found = mentions[entity], mentions[value]
        if found[0] == f"{found[1]}2":
            continue
        found = (found[0], found[0]) if found[1] == f"{found[0]}2" else found
        if entity_type in ("", found[0]) and value_type in ("", found[1]):
            fitting.append((entity, value))
    if not fitting:
        raise ValueError(f"the mentions are not of the types {entity_type!r} and {value_type!r}")
    if len(fitting) > 1 and not (entity_type or value_type):
        # A person is the value in TFWIN's data and in every attribute between a person and something else.
        fitting = [each for each in fitting if mentions[each[1]] == entity_types.person().name]
    if len(fitting) != 1:
        raise ValueError(
            "nothing says which mention is the entity; add the columns entity_type and value_type, "
            "and between equal types end the value's mention in 2"
        )
    return fitting[0]
