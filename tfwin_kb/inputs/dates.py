"""Columns of dates, as ISO text. `time` reads each cell; this decides the order of day and month."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import pandas as pd
import pyarrow as pa

from tfwin_kb.inputs.rows import Rows, categorical
from tfwin_kb.inputs.sheet import Roles, Sheet, Tally, shown
from tfwin_kb.time.cells import NO_END, ORDERS, read_plain
from tfwin_kb.time.columns import without_time_of_day
from tfwin_kb.time.dates import Date
from tfwin_kb.time.grammar import DateError

Orders = dict[str, str]  # the orders that a sheet's dates prove, with an example of each


@dataclass
class DateReader:
    """Reads the date columns of one sheet. They all put day and month in the same order."""

    sheet: Sheet
    roles: Roles
    date_roles: Sequence[str]
    given_order: str | None
    shown: Orders | None = None  # the sheet is searched for them at the first date that could be either

    def read(self, rows: Rows, role: str, cells: pd.Series | None = None) -> pd.Series:
        """Empty where there is no date, and where the cell is faulty."""
        cells = rows.column(role) if cells is None else cells
        codes, spellings = without_time_of_day(pa.array(cells.cat.categories, pa.string()))
        # Timestamps seldom repeat, so each day is read once, and quoted as it was first written.
        written = dict(zip(codes[::-1].tolist(), cells.cat.categories[::-1].tolist(), strict=True))
        quoted = {spelling: written[code] for code, spelling in enumerate(spellings)}

        def parse(spelling: str) -> str:
            try:
                return "" if role == "end" and spelling in NO_END else self._iso(spelling)
            except DateError as error:
                raise DateError(f"{shown(quoted[spelling])} {error}") from None

        return rows.parsed(role, parse, "", categorical(codes[cells.cat.codes], spellings))

    def _iso(self, spelling: str) -> str:
        readings = _readings(spelling)
        if len(readings) == 2 and readings["dmy"] == readings["mdy"]:
            return readings["dmy"]
        if self.given_order and self.given_order not in readings:
            raise DateError(f"is no date in the order {self.given_order}, which was asked for")
        if self.given_order or len(readings) == 1:
            return readings[self.given_order or min(readings)]
        self.shown = self._search() if self.shown is None else self.shown
        if len(self.shown) == 1:
            return readings[min(self.shown)]
        either = f"may be {' or '.join(readings.values())}"
        if self.shown:
            examples = " and ".join(map(shown, self.shown.values()))
            raise DateError(f"{either}, as the file has both {examples}; write its dates as 2005-03-04")
        raise DateError(f"{either}; say which with --date-order dmy or --date-order mdy")

    def _search(self) -> Orders:
        examples: Orders = {}
        for batch in self.sheet.batches(self.roles, Tally(), prose="text" in self.roles):
            for role in self.date_roles:
                for spelling in without_time_of_day(Rows(self.sheet, batch).cells(role))[1]:
                    with suppress(DateError):  # it is named when its own row is read
                        if len(readings := _readings(spelling)) == 1:
                            examples.setdefault(min(readings), spelling)
        return examples


@lru_cache(maxsize=2**16)
def _readings(spelling: str) -> dict[str, str]:
    """The date in each order of day and month that gives one. There is at least one."""
    with suppress(ValueError):
        if Date.from_iso(spelling).year:  # the usual case
            return dict.fromkeys(ORDERS, spelling)
    readings = {}
    for order in ORDERS:
        with suppress(DateError):
            readings[order] = str(read_plain(spelling, order) or "")
    return readings or {ORDERS[0]: str(read_plain(spelling, ORDERS[0]))}  # which raises the cause
