"""From tables to sightings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tfwin_kb import english, entity_types, keys, tables
from tfwin_kb.groups import first_rows, starts_run
from tfwin_kb.identity import roles
from tfwin_kb.identity.categories import codes_of, respelled, respelled_in, where, with_any_word
from tfwin_kb.identity.sightings import Sightings, Source
from tfwin_kb.mapping import Attribute
from tfwin_kb.patterns import FROM_DATELINE
from tfwin_kb.text.columns import Trait
from tfwin_kb.time import columns as time_columns

_TEXTS = ("entity_type", "value_type", "entity", "value", "role", "alias")
_NUMBERS = {
    "year": "int16",
    "recalled_year": "int16",
    "day": "int32",
    "document": "int32",
    "traits": "int16",
}
_FLAGS = ("present", "real", "dates_an_edge", "is_one_of_many", "is_aside", "is_former", "is_over")
_SCHEMA = dict.fromkeys(_TEXTS, "category") | _NUMBERS | dict.fromkeys(_FLAGS, "bool") | {"source": "int8"}
_MIDDLE_MONTH, _MIDDLE_DAY = 7, 15


def gather(
    read: pd.DataFrame, given: pd.DataFrame, facts: pd.DataFrame, attributes: Sequence[Attribute]
) -> Sightings:
    """The rows of the three tables, in that order. Those of documents are in the order of their texts."""
    rows = tables.concat([_of_documents(read), _of_files(given), _of_facts(facts, attributes)], _SCHEMA)
    own = [kind for each in attributes for kind in each.types]
    type_names, (entity_type, value_type) = _numbered(rows["entity_type"], rows["value_type"])
    types = [entity_types.of(name, own) for name in type_names]
    # The steps add names, so their numbers need room.
    names, (entity, value, alias) = _numbered(rows["entity"], rows["value"], rows["alias"], kind="int32")
    role_names, (role, office) = _numbered(rows["role"], respelled(rows["role"], roles.office_of))
    is_person = np.array([each.is_person for each in types])
    turned = is_person.take(entity_type) & ~is_person.take(value_type)
    plain = {name: rows.pop(name).to_numpy(copy=True) for name in (*_NUMBERS, *_FLAGS, "source")}
    del rows
    plain |= {"weight": _weights(len(read), given["count"].to_numpy(), len(facts)), "turned": turned}
    seen = Sightings(
        names, types, role_names, entity_type, value_type, entity, value, role, office, alias, **plain
    )
    repeats = (seen.document, entity_type, entity, value, role, seen.traits, seen.present, seen.real)
    seen.weight[first_rows(keys.mixed(*(column[: len(read)] for column in repeats)))] = 1
    return seen


def _weights(readings: int, counts: np.ndarray, facts: int) -> np.ndarray:
    """None yet for a reading, its count for a file's row, and 1 for a fact."""
    weights = np.zeros(readings + len(counts) + facts, np.min_scalar_type(-abs(counts).max(initial=1) - 1))
    weights[readings:] = np.append(counts, np.ones(facts, "int8"))
    return weights


def _of_documents(rows: pd.DataFrame) -> pd.DataFrame:
    pattern = rows["read_pattern"]
    published = time_columns.parse(rows["published"].cat.categories.tolist())
    dates = codes_of(rows["published"])
    year, day = published[0].astype("int16").take(dates), _middle_days(*published).take(dates)
    datelined, is_former, is_over = with_any_word(
        pattern, {FROM_DATELINE}, english.words("past"), english.words("past", "then")
    )
    return _said(rows, pattern, year, day).assign(
        entity_type=respelled(rows["read_types"], lambda each: each.partition(" ")[0]),
        value_type=respelled(rows["read_types"], lambda each: each.partition(" ")[2]),
        entity=respelled_in(datelined, rows["read_entity"], lambda _: ""),
        value=rows["read_value"],
        alias=rows.get("read_alias", ""),
        is_one_of_many=where(pattern, roles.is_one_of_many),
        is_former=is_former,
        is_over=is_over,
        recalled_year=rows["year"].to_numpy() * (rows["context"] == "past").to_numpy(),
        is_aside=where(pattern, roles.is_aside),
        document=np.cumsum(starts_run(rows["fingerprint"].to_numpy()), dtype="int32") - 1,
        traits=rows["traits"],
        source=np.int8(Source.DOCUMENT),
    )


def _of_files(rows: pd.DataFrame) -> pd.DataFrame:
    date = [rows[part].to_numpy() for part in ("year", "month", "day")]
    said = _said(rows, rows["pattern"], date[0], _middle_days(*date))
    return said.assign(
        **{name: rows[name] for name in ("entity_type", "value_type", "entity", "value")},
        document=-1,
        traits=np.where(said["role"] != "", Trait.TIED, 0),
        source=Source.FILE,
    )


def _said(rows: pd.DataFrame, pattern: pd.Series, year: np.ndarray, day: np.ndarray) -> pd.DataFrame:
    """What documents' and files' rows have in common."""
    role = rows["role"]
    if (role == "").all():
        role = respelled(pattern, roles.role_in)
    real = (rows["context"] != "unreal").to_numpy()
    at_the_time = ((rows["year"] == year) & (rows["context"] != "past")).to_numpy()
    # These put the role before or after the time of writing.
    (at_another_time,) = with_any_word(pattern, english.words("past", "dead", "then", "coming", "seeking"))
    return pd.DataFrame(
        {
            "role": role,
            "year": year,
            "day": day,
            "present": real & at_the_time & ~at_another_time,
            "real": real,
            "dates_an_edge": rows["edge"] != "",
        },
        rows.index,
        copy=False,
    )


def _of_facts(facts: pd.DataFrame, attributes: Sequence[Attribute]) -> pd.DataFrame:
    """A fact is seen once, at its start. One of an attribute that is not sought has no types."""
    facts = tables.conform(facts, dict.fromkeys(("attribute", "entity", "value", "start", "end"), "str"))
    year, month, day = time_columns.parse(facts["start"].mask(facts["start"] == "", facts["end"]))
    of_attribute = {
        "entity_type": {each.name: each.entity for each in attributes},
        "value_type": {each.name: each.value for each in attributes},
        "role": {each.name: roles.role_in(each.seeds[0]) for each in attributes},
    }
    return facts[["entity", "value"]].assign(
        **{name: facts["attribute"].map(known).fillna("") for name, known in of_attribute.items()},
        year=year,
        day=_middle_days(year, month, day),
        present=True,
        real=True,
        document=-1,
        traits=Trait.TIED,
        source=Source.FACT,
    )


def _middle_days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    month, day = np.where(month, month, _MIDDLE_MONTH), np.where(day, day, _MIDDLE_DAY)
    return time_columns.day_numbers(year, month, day).astype("int32")


def _numbered(*columns: pd.Series, kind: str = "") -> tuple[list[str], list[np.ndarray]]:
    """The sorted texts of some categorical columns, from the empty one, and each column as their numbers."""
    parts = [column.cat.categories for column in columns]
    texts, numbers = tables.sorted_texts(*map(tables.as_arrow, ([""], *parts)))
    starts = np.cumsum([1, *map(len, parts)])
    narrow = numbers.astype(kind or numbers.dtype)
    return texts.categories.tolist(), [
        narrow[start:].take(codes_of(column)) for column, start in zip(columns, starts, strict=False)
    ]
