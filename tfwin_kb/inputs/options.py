"""What a user can say about the input where it does not speak for itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tfwin_kb.errors import TfwinError
from tfwin_kb.settings import SIGNALS

DATE_ORDERS = ("dmy", "mdy")
DOCUMENT_ROLES = ("id", "date", "title", "url", "text")


@dataclass(frozen=True)
class ReadOptions:
    signal: str | None = None  # of observations whose file name and columns do not say it
    columns: Mapping[str, str] = field(default_factory=dict)  # a document's column by its role
    date_order: str | None = None  # how to read 03/04/2005

    def __post_init__(self) -> None:
        given: list[tuple[str, str | None, tuple[str, ...]]]
        given = [("signal", self.signal, SIGNALS), ("date order", self.date_order, DATE_ORDERS)]
        given += [("column role", role, DOCUMENT_ROLES) for role in self.columns]
        for name, choice, choices in given:
            if choice is not None and choice not in choices:
                raise TfwinError(f"there is no {name} {choice!r}; choose from {', '.join(choices)}")
