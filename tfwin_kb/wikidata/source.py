"""What a source gives: rows of text, or the news that the question was too big."""

from typing import Protocol

from tfwin_kb.errors import ServiceError

Row = dict[str, str]


class TooHeavyError(ServiceError):
    """The source could not answer in full, but may answer for fewer keys."""

    def __init__(self, cause: str, timed_out: bool = True) -> None:
        super().__init__(cause)
        self.timed_out = timed_out


class Source(Protocol):
    """An endpoint or an RDF file. The same queries run on either."""

    name: str  # safe to show and to store
    identity: str  # differs whenever the answers may
    requests: int

    def select(self, query: str) -> list[Row]: ...
