"""What a user can say about the input where it does not speak for itself."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tfwin_kb.errors import TfwinError
from tfwin_kb.settings import SIGNALS
from tfwin_kb.time.cells import ORDERS

DOCUMENT_COLUMNS = ("id", "date", "title", "url", "text")
COLUMN_ROLES = (
    *(*DOCUMENT_COLUMNS, "summary", "year", "month", "day"),
    *("entity", "value", "start", "end", "term", "office", "attribute", "confidence", "pattern", "count"),
)


@dataclass(frozen=True)
class ReadOptions:
    signal: str | None = None  # of observations whose file name and columns do not say it
    columns: Mapping[str, str] = field(default_factory=dict)  # the column's name for a role
    date_order: str | None = None  # how to read 03/04/2005
    encoding: str | None = None  # of text files that are not UTF-8
    entity: str | None = None  # of a table of facts that has no column for it
    usual_columns: Mapping[str, str] = field(
        default_factory=dict
    )  # like `columns`, but no file need have them

    def __post_init__(self) -> None:
        given: list[tuple[str, str | None, Sequence[str]]]
        given = [("signal", self.signal, SIGNALS), ("date order", self.date_order, ORDERS)]
        given += [("column role", role, COLUMN_ROLES) for role in self.chosen_columns]
        for name, choice, choices in given:
            if choice is not None and choice not in choices:
                raise TfwinError(f"there is no {name} {choice!r}; choose from {', '.join(choices)}")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise TfwinError(f"there is no encoding {self.encoding!r}; try windows-1252 or utf-16") from None

    @property
    def chosen_columns(self) -> dict[str, str]:
        return {**self.usual_columns, **self.columns}
