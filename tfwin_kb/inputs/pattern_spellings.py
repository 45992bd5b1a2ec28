"""Patterns as files write them, brought to the one spelling of `tfwin_kb.patterns`."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from tfwin_kb import entity_types, patterns
from tfwin_kb.inputs.rows import Rows, categorical
from tfwin_kb.inputs.sheet import shown

_TOKEN = re.compile(r"\S+", re.ASCII)  # a no-break space stays inside its token, as in TFWIN's files
_LAST_POSITION = 1023


def read_patterns(rows: Rows) -> dict[str, pd.Categorical]:
    """The columns pattern, entity_type and value_type. Each distinct pattern is spelled once."""
    written, sides = rows.column("pattern").names(), ("entity", "value")
    if "entity position" in rows or "value position" in rows:
        keys = [rows.column(f"{side} position").whole_numbers(0, _LAST_POSITION) for side in sides]
        types = None
    else:
        columns = [rows.column(f"{side}_type") for side in sides]
        keys, types = [each.codes for each in columns], [each.values.to_pylist() for each in columns]
    codes, firsts = _distinct_rows(written.codes, *keys)
    texts = written.values.take(written.codes[firsts]).to_pylist()
    spelled, causes = [], {}
    for row, text, entity, value in zip(
        firsts, texts, *(each[firsts].tolist() for each in keys), strict=True
    ):
        tokens = _TOKEN.findall(text)
        try:
            places = _find_slots(tokens, types[0][entity], types[1][value]) if types else (entity, value)
            spelled.append(_spell(tokens, *places))
        except ValueError as error:
            causes[codes[row]] = f"in the pattern {shown(text)}, {error}"
            spelled.append(("", "", ""))
    if causes:
        rows.refuse(np.isin(codes, list(causes)), lambda row: causes[codes[row]])
    return {
        role: categorical(codes, pa.array([each[place] for each in spelled], pa.string()))
        for place, role in enumerate(("pattern", "entity_type", "value_type"))
    }


def _distinct_rows(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row of some small numbers, the same for equal rows; and each number's first row."""
    codes, _ = pd.factorize(np.ravel_multi_index(columns, [int(each.max(initial=0)) + 1 for each in columns]))
    return codes, np.flatnonzero(~pd.Index(codes).duplicated())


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
