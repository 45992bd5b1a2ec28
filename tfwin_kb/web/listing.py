"""Long tables, a page at a time, and the filters over terms. Their whole state is in the address."""

import math
from dataclasses import dataclass
from urllib.parse import urlencode

import pandas as pd
from starlette.requests import Request


@dataclass(frozen=True)
class Page:
    rows: pd.DataFrame
    number: int
    last: int
    total: int


@dataclass(frozen=True)
class Listing:
    """Terms under the chosen attribute and verdict, with the count that each other choice would give."""

    page: Page
    attributes: dict[str, int]
    verdicts: dict[str, int]


def page_of(request: Request, rows: pd.DataFrame, size: int) -> Page:
    last, asked = max(math.ceil(len(rows) / size), 1), request.query_params.get("page", "")[:9]
    number = min(max(int(asked), 1), last) if asked.isdecimal() else 1
    return Page(rows.iloc[(number - 1) * size : number * size], number, last, len(rows))


def list_terms(request: Request, terms: pd.DataFrame, size: int) -> Listing:
    counts = []
    for column in ("attribute", "verdict"):
        counts.append(counts_of(terms[column]))
        if chosen := request.query_params.get(column):
            terms = terms[terms[column] == chosen]
    return Listing(page_of(request, terms, size), *counts)


def counts_of(column: pd.Series) -> dict[str, int]:
    return {str(name): count for name, count in column.value_counts().sort_index().items()}


def address_with(request: Request, **changes: object) -> str:
    """This page's address with some parameters changed. Any change but a turn leads to the first page."""
    parameters = {**request.query_params, "page": "", **changes}
    return f"?{urlencode({name: value for name, value in parameters.items() if value})}"
