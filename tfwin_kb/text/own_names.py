"""A user's gazetteer, from its file to the reader's entries."""

import re
from pathlib import Path

import pandas as pd

from tfwin_kb import patterns, tables
from tfwin_kb.errors import InputError
from tfwin_kb.text.gazetteer import Entry


def read_gazetteer(path: str | Path) -> pd.DataFrame:
    """A table of names, with the columns name, type and aliases. `|` or `;` separates aliases."""
    from tfwin_kb.inputs.table import read_rows

    columns = {"name": ("label",), "type": ("kind", "class"), "aliases": ("alias", "other names", "synonyms")}
    rows = read_rows(Path(path), columns, required=("name", "type"))
    for name, kind, line in zip(rows["name"], rows["type"], rows["line"], strict=True):
        if not re.search(r"\w", name):
            raise InputError(path, "the name is empty", line)
        if not re.fullmatch(r"\$?[A-Za-z][A-Za-z_.]*", kind.strip()):
            raise InputError(path, f"the type is {kind!r}; it must be one word such as STATE", line)
    rows = rows.assign(type=rows["type"].str.strip().map(patterns.type_name))
    return tables.conform(rows, dict.fromkeys(columns, "str"))


def entries_of(gazetteer: pd.DataFrame | None) -> tuple[Entry, ...]:
    if gazetteer is None or not len(gazetteer):
        return ()
    entries = {
        Entry(spelling.strip(), patterns.type_name(kind), name.strip())
        for name, kind, aliases in tables.conform(
            gazetteer, dict.fromkeys(("name", "type", "aliases"), "str")
        )
        .fillna("")
        .itertuples(index=False)
        for spelling in (name, *re.split("[|;]", aliases))
        if spelling.strip()
    }
    return tuple(sorted(entries))
