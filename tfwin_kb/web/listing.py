"""Long tables, a page at a time, and the filters over terms. Their whole state is in the address."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import pandas as pd
from starlette.requests import Request

# The bands of the confidence filter: the lowest confidence of each, and its label.
BANDS = {"low": (0, "below 0.7"), "middle": (0.7, "0.7 to 0.9"), "high": (0.9, "0.9 or more")}
_ORDERS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "doubtful": lambda terms: terms.sort_values("confidence", kind="stable"),
    "sure": lambda terms: terms.sort_values("confidence", ascending=False, kind="stable"),
    "recent": lambda terms: terms.sort_values(["last_year", "first_year"], ascending=False, kind="stable"),
}
_PASSING = ("page", "done", "at", "gone")  # parameters that hold for one view only


@dataclass(frozen=True)
class Page:
    rows: Any  # a part of a table or of a list
    number: int
    last: int
    total: int


@dataclass(frozen=True)
class Listing:
    """Terms under the chosen filters. Each filter has the count that each of its choices would give."""

    page: Page
    attributes: dict[str, int]
    verdicts: dict[str, int]
    bands: dict[str, int]


def page_of(request: Request, rows: pd.DataFrame | Sequence[Any], size: int) -> Page:
    last = max(math.ceil(len(rows) / size), 1)
    number = min(max(whole_number(request, "page"), 1), last)
    return Page(rows[(number - 1) * size : number * size], number, last, len(rows))


def whole_number(request: Request, name: str) -> int:
    """A parameter's value, or 0 if it is none."""
    given = request.query_params.get(name, "")[:9]
    return int(given) if given.removeprefix("-").isdecimal() else 0


def list_terms(request: Request, terms: pd.DataFrame, size: int) -> Listing:
    edges = [*(lowest for lowest, _ in BANDS.values()), math.inf]
    bands = pd.cut(terms["confidence"], edges, right=False, labels=list(BANDS))
    columns = {"attribute": terms["attribute"], "verdict": terms["verdict"], "confidence": bands}
    chosen = {name: columns[name] == value for name in columns if (value := request.query_params.get(name))}

    def passing(ignored: str = "") -> pd.Series:
        return pd.DataFrame(
            {name: mask for name, mask in chosen.items() if name != ignored}, terms.index
        ).all(axis=1)

    shown = _ORDERS.get(request.query_params.get("order", ""), lambda terms: terms)(terms[passing()])
    return Listing(
        page_of(request, shown, size), *(counts_of(columns[name][passing(name)]) for name in columns)
    )


def counts_of(column: pd.Series) -> dict[str, int]:
    """The commonest first."""
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return {str(name): count for name, count in counts.items() if count}


def kept_parameters(request: Request, **changes: object) -> dict[str, object]:
    """This page's parameters with some changed. Any change but a turn leads to the first page."""
    parameters = {**request.query_params, **dict.fromkeys(_PASSING, ""), **changes}
    return {name: value for name, value in parameters.items() if value}


def address_with(request: Request, **changes: object) -> str:
    return f"?{urlencode(kept_parameters(request, **changes))}"
