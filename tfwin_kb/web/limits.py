"""What one request may cost, and the error of a request that is turned down."""

from dataclasses import dataclass
from http import HTTPStatus

from tfwin_kb.errors import QueryError, QuestionError, TfwinError
from tfwin_kb.limits import MEGABYTE


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    memory_bytes: int = 1000 * MEGABYTE  # beyond what the open graph takes
    result_bytes: int = 250 * MEGABYTE
    request_bytes: int = MEGABYTE
    workers: int = 12  # queries that run at once; more wait their turn


class RequestError(TfwinError):
    """A request is turned down or stopped, with this HTTP status."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message

    def __str__(self) -> str:
        return self.message


def status_of(error: Exception) -> HTTPStatus:
    if isinstance(error, RequestError):
        return error.status
    if isinstance(error, QueryError | QuestionError):
        return HTTPStatus.BAD_REQUEST
    # The fault is in the folder, such as a mistake in links.csv, and lasts until someone mends it.
    return HTTPStatus.SERVICE_UNAVAILABLE
