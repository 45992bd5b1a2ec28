"""Rows of the tables, one at a time."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import pandas as pd

from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span

Row = Mapping[Any, Any]


def records(frame: pd.DataFrame) -> list[Row]:
    """The rows as dicts, several times as fast as `to_dict` on columns of text."""
    names = list(frame.columns)
    return [dict(zip(names, row, strict=True)) for row in frame.to_numpy(object).tolist()]


def estimated(row: Row) -> Span:
    """The years of a term or a candidate. One without time may lie anywhere."""
    return _years(row["first_year"], row["last_year"])


@cache
def _years(first: int, last: int) -> Span:
    return Span.between(Date(first), Date(last)) if first else Span()
