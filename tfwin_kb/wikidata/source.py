"""What a source gives: rows of text, or the reason why it cannot."""

from typing import Protocol

from tfwin_kb.errors import ServiceError

Row = dict[str, str]


class TooHeavyError(ServiceError):
    """The source could not answer in full, but may answer for fewer keys."""

    def __init__(self, cause: str, timed_out: bool = True) -> None:
        super().__init__(cause)
        self.timed_out = timed_out


class TurnedAwayError(ServiceError):
    """The service is there, and does not want this client's requests now. No other is asked in its place."""


class Source(Protocol):
    """An endpoint or an RDF file. The same queries run on either."""

    name: str  # safe to show and to store
    identity: str  # differs whenever the answers may
    requests: int

    def select(self, query: str) -> list[Row]: ...
