"""The tables through which the stages meet.

Every date in a term is ISO text at its precision. Text that is not known is the empty string, never NaN.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import pandas_dtype, union_categoricals

from tfwin_kb.english import events
from tfwin_kb.mapping import Attribute

Schema = Mapping[str, str]
Texts: TypeAlias = list[str] | pd.Index | pa.Array

_BLANK = pd.CategoricalDtype(pd.Index([""], dtype="str"))

OBSERVATIONS: Schema = {
    "entity_type": "category",
    "value_type": "category",
    "pattern": "category",  # as `patterns.spell` writes it
    "role": "category",  # the title that was read, in its one spelling: "vice president". Empty if not known
    "entity": "category",
    "value": "category",
    "signal": "category",  # "post" or "tag"
    "year": "int16",  # 0: the observation has no time
    "month": "int8",  # 0: not known
    "day": "int8",
    "slack": "int16",  # days by which a vague time ("about three years ago") may be off, either way
    "edge": "category",  # "start" or "end" where the wording reports one at this time
    "event": "category",  # how that start or end comes about: one of EVENTS, or empty
    "context": "category",  # one of CONTEXTS where the words around the pattern change its meaning
    "count": "int64",
    # Known only when the observation comes from a document.
    "document": "category",
    "published": "category",
    "title": "category",
    "url": "category",
    "sentence": "category",
}

EVENTS = events.EVENTS
CONTEXTS = (
    "past",  # the clause tells of another time, or of a statue, a film or a grave
    "unreal",  # supposed, wished for, planned without a date, or denied
    "acting",  # stands in for a while
    "joint",  # shares the office
)

# Why a start or an end is stated.
REPORTED, SUCCESSION, IMPORTED, CORRECTED = "reported", "succession", "imported", "corrected"

TERMS: Schema = {
    "attribute": "str",
    "entity": "str",
    "value": "str",
    "start": "str",  # only where it is right 19 times in 20, at the finest precision for which that holds
    "end": "str",
    "start_basis": "str",  # why the start is stated; empty if it is not
    "end_basis": "str",
    "ended": "bool",  # the term is surely over, whether or not its end is stated
    "start_earliest": "str",  # limits that hold 19 times in 20; empty where they would add nothing
    "start_latest": "str",
    "end_earliest": "str",
    "end_latest": "str",
    "held_from": "str",  # the span in which it surely held; given for every term that has a time
    "held_until": "str",
    "first_year": "int16",  # the best estimate; 0 for a term without time
    "last_year": "int16",
    "acting": "bool",  # the value only stood in
    "joint": "bool",  # the value shared the office, so the term may overlap another
    "end_cause": "str",  # where it is reported: the event "resigns", "removed" or "dies"
    "replaces": "str",  # the value of the term before, where one surely followed the other
    "replaced_by": "str",
    "confidence": "float64",  # that the whole statement is right. NaN for an imported fact that states none
}

# What inference must take as settled: imported facts, and people's corrections.
IMPORT, ACCEPT, REJECT = "import", "accept", "reject"
DECISIONS: Schema = {
    "attribute": "str",
    "entity": "str",
    "value": "str",
    "action": "str",
    "year": "int16",  # a year of the term that is meant; 0 for any
    "start": "str",
    "end": "str",
}

# What linking and validation add to a term. `term` is its stable id.
STATEMENTS: Schema = {
    "term": "str",
    **TERMS,
    "entity_label": "str",
    "value_label": "str",
    "office_label": "str",
    "entity_qid": "str",
    "value_qid": "str",
    "office_qid": "str",
    "verdict": "str",
    "verdict_note": "str",  # the verdict's reason, in words
}

PATTERNS: Schema = {
    "attribute": "str",
    "pattern": "str",
    "signal": "str",
    "count": "int64",
    "pairs": "int64",
    "reliability": "float64",  # -1 to 1: does the time of an observation fall in a term of its pair?
    "precision": "float64",  # 0 to 1: does the pattern name real holders, whatever the time?
    "timing": "str",  # where its time mostly falls (before, start, inside, end, after, unrelated), if known
}

# The pairs that a method weighed, accepted or not.
CANDIDATES: Schema = {
    "attribute": "str",
    "entity": "str",
    "value": "str",
    "first_year": "int16",  # the years that the pair holds or would have held; 0 without time
    "last_year": "int16",
    "score": "float64",  # 0 to 1
    "accepted": "bool",
    "reason": "str",  # why it won or lost, in words
}

# Observed spellings that count for another `value` or, where `value` is empty, for the `entity`.
SPELLINGS: Schema = {"attribute": "str", "entity": "str", "spelling": "str", "value": "str"}

INVARIANTS: Schema = {
    "attribute": "str",
    "invariant": "str",
    "cases": "int64",  # entities, values or years on which it could be tested
    "violation_rate": "float64",
    "p_value": "float64",
    "holds": "bool",  # in the data
    "stated": "bool",  # in the mapping
    "used": "bool",
}

# The observations that a statement cites.
REFERENCES: Schema = {
    "term": "str",
    "pattern": "str",
    "count": "int64",
    "document": "str",
    "published": "str",
    "title": "str",
    "url": "str",
    "sentence": "str",
    "gives_start": "bool",  # the sentence says when the term began
    "gives_end": "bool",
}


def conform(frame: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """The schema's columns, with its types and in its order. Missing ones are filled as not known."""
    return pd.DataFrame({name: _column(frame, name, kind) for name, kind in schema.items()}, copy=False)


def empty(schema: Schema) -> pd.DataFrame:
    return _empty(tuple(schema.items())).copy(deep=False)


@cache
def _empty(columns: tuple[tuple[str, str], ...]) -> pd.DataFrame:
    return conform(pd.DataFrame(), dict(columns))


def concat(frames: Iterable[pd.DataFrame], schema: Schema) -> pd.DataFrame:
    """Stack tables of one schema. Categorical columns stay categorical."""
    parts = [conform(frame, schema) for frame in frames if len(frame)]
    if len(parts) < 2:
        return parts[0] if parts else empty(schema)
    return pd.DataFrame(
        {
            name: union_categoricals([part[name] for part in parts])
            if kind == "category"
            else pd.concat([part[name] for part in parts], ignore_index=True)
            for name, kind in schema.items()
        },
        copy=False,
    )


def in_use(observations: pd.DataFrame) -> pd.DataFrame:
    """Without the rows that have no types: those are kept in case more documents bring them into use."""
    return conform(observations[observations["entity_type"] != ""], OBSERVATIONS)


def of_types(observations: pd.DataFrame, attribute: Attribute) -> pd.Series:
    """Which observations pair an attribute's two types."""
    return (observations["entity_type"] == attribute.entity) & (observations["value_type"] == attribute.value)


def is_among(rows: pd.DataFrame, others: pd.DataFrame, key: list[str]) -> np.ndarray:
    """Which rows agree with one of the others in the key's columns."""
    joined = rows[key].merge(others[key].drop_duplicates(), how="left", indicator=True)
    return (joined["_merge"] == "both").to_numpy()


def tidy_categories(column: pd.Series) -> pd.Series:
    """The same column with its categories sorted and all in use, so that its codes ignore row order."""
    names, codes = column.cat.categories, column.array.codes
    is_used = used_codes(codes, len(names))
    if is_used.all() and names.is_monotonic_increasing:
        return column
    used = np.flatnonzero(is_used)
    used = used[names[used].argsort()]
    renumbered = np.zeros(len(names), np.min_scalar_type(-len(used) - 1))
    renumbered[used] = np.arange(len(used))
    tidy = pd.Categorical.from_codes(renumbered.take(codes), names[used], validate=False)
    return pd.Series(tidy, column.index, copy=False)


def as_arrow(texts: Texts) -> pa.Array:
    found = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.large_string())
    return found.combine_chunks() if isinstance(found, pa.ChunkedArray) else found


def sorted_texts(*texts: pa.Array) -> tuple[pd.CategoricalDtype, np.ndarray]:
    """The distinct texts in order, as categories; and the code of each text that was given."""
    encoded = pa.concat_arrays(texts).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    codes = np.empty(len(order), np.min_scalar_type(-len(order) - 1))
    codes[order] = np.arange(len(order))
    kind = pd.CategoricalDtype(pd.Index(encoded.dictionary.take(order), dtype="str"))
    return kind, codes.take(encoded.indices.to_numpy())


def used_codes(codes: np.ndarray, size: int) -> np.ndarray:
    """Which of so many numbers are among the codes."""
    is_used = np.zeros(size, bool)
    is_used[codes.astype("intp")] = True
    return is_used


def _column(frame: pd.DataFrame, name: str, kind: str) -> Any:
    if name not in frame:
        return _unknown(kind, len(frame))
    column = frame[name]
    return (column if column.dtype.name == kind else column.astype(pandas_dtype(kind))).array


def _unknown(kind: str, length: int) -> object:
    if kind == "category":
        return pd.Categorical.from_codes(np.zeros(length, "int8"), dtype=_BLANK, validate=False)
    if kind == "str":
        return _BLANK.categories.array.take(np.zeros(length, "int64"))
    return np.full(length, np.nan) if kind == "float64" else np.zeros(length, kind)
