"""`corrections.csv`: people's decisions, one to a row, as they wrote them."""

import hashlib
import io
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.english.grammar import joined
from tfwin_kb.errors import InputError
from tfwin_kb.spreadsheet import write_csv
from tfwin_kb.tables import ACCEPT, REJECT
from tfwin_kb.terminal import printable
from tfwin_kb.time.cells import ORDERS, read_date
from tfwin_kb.time.spans import Span

SAME, APART = "same", "apart"
# The cells that each action needs, and those that it may have.
_CELLS = {
    REJECT: (("entity", "value"), ("attribute", "year")),
    ACCEPT: (("entity", "value"), ("attribute", "year", "start", "end")),
    SAME: (("name", "other_name"), ()),
    APART: (("name", "other_name"), ()),
}
_YEAR = re.compile(r"(-?[0-9]{1,4})(?:[.,]0+)?")  # a spreadsheet may add the fraction


@dataclass(frozen=True)
class Correction:
    action: str
    attribute: str = ""
    entity: str = ""
    value: str = ""
    year: int = 0  # a year of the term that is meant; 0 for any
    start: str = ""
    end: str = ""
    name: str = ""
    other_name: str = ""
    note: str = ""

    @classmethod
    def from_cells(cls, cells: Mapping[Any, Any], order: str | None = None) -> Self:
        """Check what was typed. Raises ValueError with the cause."""
        typed = {name: " ".join(str(cells.get(name) or "").split()) for name in _COLUMNS}
        action = typed["action"].lower()
        if action not in _CELLS:
            raise ValueError(f"the action is {typed['action']!r}; it must be {joined(list(_CELLS), 'or')}")
        if not (year := _YEAR.fullmatch(typed["year"] or "0")):
            raise ValueError(f"the year is {typed['year']!r}; it must be empty or a year such as 1990")
        dates = {edge: _date(edge, typed[edge], order) for edge in ("start", "end")}
        checked: dict[str, Any] = typed | dates | {"action": action, "year": int(year[1])}
        needed, allowed = _CELLS[action]
        if missing := [name for name in needed if not checked[name]]:
            raise ValueError(f"{action} needs {joined([f'the {name}' for name in missing])}")
        if idle := [name for name in _COLUMNS[1:-1] if checked[name] and name not in (*needed, *allowed)]:
            raise ValueError(f"{action} takes no {joined(idle, 'or')}, but {joined([*needed, *allowed])}")
        correction = cls(**checked)
        if correction.span.is_empty:
            raise ValueError(f"the end, {correction.end}, is before the start, {correction.start}")
        if correction.name and correction.name == correction.other_name:
            raise ValueError(f"{action} needs two different names")
        return correction

    @property
    def id(self) -> str:
        """It depends on the decision alone, so it outlives the moving of rows and a new note."""
        return hashlib.blake2b(repr(astuple(replace(self, note=""))).encode(), digest_size=4).hexdigest()

    @property
    def is_about_names(self) -> bool:
        return self.action in (SAME, APART)

    @property
    def span(self) -> Span:
        return Span.between(self.start, self.end)

    def __str__(self) -> str:
        if self.is_about_names:
            return printable(f"{self.action} {self.name} and {self.other_name}")
        office = f"{self.attribute} of {self.entity}" if self.attribute else self.entity
        times = [f"{word} {time}" for word, time in (("from", self.start), ("to", self.end)) if time]
        when = times or ([f"in {self.year}"] if self.year else [])
        return printable(" ".join([f"{self.action} {self.value}, {office}", *when]))


_COLUMNS = [each.name for each in fields(Correction)]
CORRECTIONS: tables.Schema = {
    "id": "str",
    **{name: "int16" if name == "year" else "str" for name in _COLUMNS},
    "matched": "bool",  # its attribute and its names are in the knowledge base
    "terms": "str",  # the ids of the terms that it accepts, with spaces between them
}


def read(path: Path, known: Collection[str] = ()) -> list[Correction]:
    """A spreadsheet writes dates back in its own order of day and month. The rows show which: by a date that
    has only one reading, or else by being the decisions whose ids are `known`."""
    from tfwin_kb.inputs.table import read_rows

    rows = read_rows(path, dict.fromkeys(_COLUMNS, ()), ["action"]).to_dict("records")
    readings = []
    for order in ORDERS:
        with suppress(ValueError):
            readings.append([Correction.from_cells(row, order) for row in rows])
    agreeing = [sum(each.id in known for each in reading) for reading in readings]
    if len(set(agreeing)) == len(readings) > 0:
        return readings[agreeing.index(max(agreeing))]
    corrections = []
    for row in rows:
        try:
            corrections.append(Correction.from_cells(row))
        except ValueError as error:
            raise InputError(path, str(error), row["line"]) from None
    return corrections


def to_csv(corrections: Iterable[Correction]) -> bytes:
    rows = as_table(corrections)[_COLUMNS]
    file = io.BytesIO()
    write_csv(rows.assign(year=rows["year"].astype("str").replace("0", "")), file, bom=True)
    return file.getvalue()


def as_table(corrections: Iterable[Correction]) -> pd.DataFrame:
    return tables.conform(pd.DataFrame([asdict(each) | {"id": each.id} for each in corrections]), CORRECTIONS)


def from_table(table: pd.DataFrame) -> list[Correction]:
    return [Correction(*row) for row in zip(*(table[name].tolist() for name in _COLUMNS), strict=True)]


def _date(edge: str, typed: str, order: str | None) -> str:
    try:
        return str(read_date(typed, order) or "") if typed else ""
    except ValueError as error:
        raise ValueError(f"the {edge} cannot be read: {error}") from None
