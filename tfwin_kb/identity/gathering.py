"""From tables to sightings."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from tfwin_kb import entity_types, tables
from tfwin_kb.groups import numbered
from tfwin_kb.identity import roles
from tfwin_kb.identity.categories import respelled
from tfwin_kb.identity.sightings import Sightings, Source
from tfwin_kb.mapping import Attribute
from tfwin_kb.patterns import FROM_DATELINE
from tfwin_kb.text.columns import Trait
from tfwin_kb.time import columns as time_columns

_TEXTS = ("entity_type", "value_type", "entity", "value", "role", "alias")
_NUMBERS = {
    "year": "int16",
    "recalled_year": "int32",
    "day": "int32",
    "weight": "int64",
    "document": "int32",
    "traits": "int16",
}
_FLAGS = ("present", "real", "dates_an_edge", "is_one_of_many", "is_aside", "is_former", "is_over")
_SCHEMA = dict.fromkeys(_TEXTS, "category") | _NUMBERS | dict.fromkeys(_FLAGS, "bool") | {"source": "int8"}
_MIDDLE_MONTH, _MIDDLE_DAY = 7, 15


def gather(
    read: pd.DataFrame, given: pd.DataFrame, facts: pd.DataFrame, attributes: Sequence[Attribute]
) -> tuple[Sightings, np.ndarray]:
    """The rows of the three tables, in that order, and which of them had their two sides exchanged."""
    rows = tables.concat([_of_documents(read), _of_files(given), _of_facts(facts, attributes)], _SCHEMA)
    own = [kind for each in attributes for kind in each.types]
    type_names, (entity_type, value_type) = _numbered(rows["entity_type"], rows["value_type"])
    types = [entity_types.of(name, own) for name in type_names]
    names, (entity, value, alias) = _numbered(rows["entity"], rows["value"], rows["alias"])
    role_names, (role, office) = _numbered(rows["role"], respelled(rows["role"], roles.office_of))
    is_person = np.array([each.is_person for each in types])
    turned = is_person[entity_type] & ~is_person[value_type]
    for one, other in ((entity, value), (entity_type, value_type)):
        one[turned], other[turned] = other[turned], one[turned]
    plain = {name: rows.pop(name).to_numpy(copy=True) for name in (*_NUMBERS, *_FLAGS, "source")}
    del rows
    seen = Sightings(
        names, types, role_names, entity_type, value_type, entity, value, role, office, alias, **plain
    )
    quoted = slice(len(read))
    repeats = (seen.document, entity_type, entity, value, role, seen.traits, seen.present, seen.real)
    seen.weight[numbered(*(column[quoted] for column in repeats))[1]] = 1
    return seen, turned


def _of_documents(rows: pd.DataFrame) -> pd.DataFrame:
    pattern = rows["read_pattern"]
    published = time_columns.parse(rows["published"].cat.categories.tolist())
    dates = rows["published"].cat.codes.to_numpy()
    year, day = published[0].astype("int16")[dates], _middle_days(*published)[dates]
    datelined = _where(pattern, lambda each: FROM_DATELINE in each.split(" "))
    return _said(rows, pattern, year, day).assign(
        entity_type=respelled(rows["read_types"], lambda each: each.partition(" ")[0]),
        value_type=respelled(rows["read_types"], lambda each: each.partition(" ")[2]),
        entity=respelled(rows["read_entity"], lambda _: "", datelined),
        value=rows["read_value"],
        alias=rows.get("read_alias", ""),
        is_one_of_many=_where(pattern, roles.is_one_of_many),
        is_former=_where(pattern, roles.is_former),
        is_over=_where(pattern, roles.is_over),
        recalled_year=rows["year"].where(rows["context"] == "past", 0),
        is_aside=_where(pattern, roles.is_aside),
        document=pd.factorize(rows["fingerprint"], sort=True)[0].astype("int32"),
        traits=rows["traits"],
        source=np.int8(Source.DOCUMENT),
    )


def _of_files(rows: pd.DataFrame) -> pd.DataFrame:
    date = [rows[part].to_numpy() for part in ("year", "month", "day")]
    said = _said(rows, rows["pattern"], date[0], _middle_days(*date))
    return said.assign(
        **{name: rows[name] for name in ("entity_type", "value_type", "entity", "value")},
        weight=rows["count"],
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
    return pd.DataFrame(
        {
            "role": role,
            "year": year,
            "day": day,
            "present": real & at_the_time & ~_where(pattern, roles.is_of_another_time),
            "real": real,
            "dates_an_edge": rows["edge"] != "",
        },
        rows.index,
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
        weight=1,
        document=-1,
        traits=Trait.TIED,
        source=Source.FACT,
    )


def _middle_days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    month, day = np.where(month, month, _MIDDLE_MONTH), np.where(day, day, _MIDDLE_DAY)
    return time_columns.day_numbers(year, month, day).astype("int32")


def _where(column: pd.Series, test: Callable[[str], bool]) -> np.ndarray:
    return np.array(list(map(test, column.cat.categories.tolist())), bool)[column.cat.codes]


def _numbered(*columns: pd.Series) -> tuple[list[str], list[np.ndarray]]:
    """The sorted texts of some categorical columns, from the empty one, and each column as their numbers."""
    parts = [column.cat.categories for column in columns]
    numbers, texts = pd.factorize(pd.Index([""], dtype="str").append(parts), sort=True)
    starts = np.cumsum([1, *map(len, parts)])
    narrow = numbers.astype("int32")
    return texts.tolist(), [
        narrow[start:][column.cat.codes.to_numpy()] for column, start in zip(columns, starts, strict=False)
    ]
