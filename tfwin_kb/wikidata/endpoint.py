"""A SPARQL endpoint over HTTP, asked politely and within time limits."""

import gzip
import json
import logging
import os
import re
import time
import zlib
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from typing import Any, NoReturn
from urllib.error import HTTPError

from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException, URITooLong
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from tfwin_kb.errors import ServiceError
from tfwin_kb.wikidata import connection
from tfwin_kb.wikidata.source import Row, TooHeavyError, TurnedAwayError

SECONDS_PER_REQUEST = 65  # the service itself gives up after 60
RETRIES = 3
LONGEST_WAIT = 120  # seconds, over all the retries of one request
WAIT_WHEN_THROTTLED = 60  # what the service asks for when it names no time
LARGEST_REPLY = 2**28

_BUSY = (429, 502, 503)
_GZIP_MARK = b"\x1f\x8b"
_TIME_OUT = re.compile(rb"timed out|TimeoutException|request timeout", re.I)

logger = logging.getLogger(__name__)


class _BusyError(ServiceError):
    """The same request may be answered a little later."""

    def __init__(self, cause: str, wait: float | None = None, throttled: bool = False) -> None:
        super().__init__(cause)
        self.wait, self.throttled = wait, throttled


class Endpoint:
    def __init__(self, url: str) -> None:
        self.name = connection.shown(url)
        self.identity = url
        self.requests = 0
        self._seconds = connection.time_limit(SECONDS_PER_REQUEST)
        self._wrapper = SPARQLWrapper(url, returnFormat=JSON, agent=user_agent(url))
        self._wrapper.setMethod(POST)
        self._wrapper.setOnlyConneg(True)
        self._wrapper.setTimeout(self._seconds)
        self._wrapper.addCustomHttpHeader("Accept-Encoding", "gzip")
        self._patiently = Retrying(
            retry=retry_if_exception_type(_BusyError),
            wait=_wait,
            stop=lambda tries: (
                tries.attempt_number > RETRIES or tries.idle_for + tries.upcoming_sleep > LONGEST_WAIT
            ),
            before_sleep=lambda tries: logger.info(
                "%s: %s; trying again in %.0f s", self.name, _busy(tries), tries.upcoming_sleep
            ),
            retry_error_callback=_out_of_patience,
        )

    def select(self, query: str) -> list[Row]:
        """The whole answer. Raises TooHeavyError where a smaller query may do, and else ServiceError."""
        self._wrapper.setQuery(query)
        return self._patiently(self._ask)

    def _ask(self) -> list[Row]:
        self.requests += 1
        deadline = time.monotonic() + self._seconds
        try:
            with self._wrapper.query().response as response:
                return _rows(response, deadline)
        except EndPointInternalError:
            raise TooHeavyError("it answered HTTP 500, as it does when a query runs out of time") from None
        except URITooLong:
            raise TooHeavyError("it answered HTTP 414", timed_out=False) from None
        except SPARQLWrapperException as error:
            status = getattr(error.__context__, "code", "error")  # SPARQLWrapper's own errors drop it
            raise ServiceError(f"it answered HTTP {status}") from None
        except HTTPError as error:
            with error:
                raise _refusal(error) from None
        except TimeoutError as error:  # one while connecting comes as a URLError instead
            raise TooHeavyError(connection.cause(error, self._seconds)) from None
        except (OSError, HTTPException) as error:
            cause = connection.cause(error, self._seconds)
            dropped = isinstance(connection.root_cause(error), ConnectionResetError | BrokenPipeError)
            raise (_BusyError(cause) if dropped else ServiceError(cause)) from None


def user_agent(url: str) -> str:
    """`name/version (contact)`. Wikidata turns away clients that name nobody to write to."""
    contact = " ".join(os.environ.get(connection.CONTACT, "").split())
    if not contact and f".{connection.host(url)}".endswith(".wikidata.org"):
        raise ServiceError(
            "Wikidata asks every client for a contact: "
            f"set {connection.CONTACT} to your e-mail address or user page"
        )
    return (
        f"{connection.PRODUCT} ({contact.encode('ascii', 'backslashreplace').decode() or 'no contact given'})"
    )


def _rows(response: HTTPResponse, deadline: float) -> list[Row]:
    """Status 200 proves nothing, so the reply is read and parsed to its end before any of it is used."""
    body = bytearray()
    try:
        stream: Any = _Arriving(response, deadline)
        if response.headers.get("Content-Encoding") == "gzip":
            stream = gzip.GzipFile(fileobj=stream)
        while chunk := stream.read(2**16):
            body += chunk
            if len(body) > LARGEST_REPLY:
                raise TooHeavyError(f"its reply is larger than {LARGEST_REPLY >> 20} MB")
        bindings: Any = json.loads(body)["results"]["bindings"]
        if not isinstance(bindings, list):
            raise TypeError
        rows = [{name: _text(term) for name, term in binding.items()} for binding in bindings]
    except (ValueError, LookupError, TypeError, AttributeError, EOFError, HTTPException, zlib.error) as error:
        if isinstance(error, LookupError | TypeError | AttributeError) or body.lstrip()[:1] not in b"{":
            kind = response.headers.get_content_type()
            raise ServiceError(f"its reply ({kind}) is not a SPARQL result in JSON") from None
        raise TooHeavyError("its reply broke off, as it does when a query runs out of time") from None
    # Virtuoso says only in a header that it stopped at its row limit or its time limit.
    if response.headers.get("X-SQL-State") == "S1TAT":
        raise TooHeavyError("the query ran out of time")
    if "X-SPARQL-MaxRows" in response.headers:
        raise TooHeavyError("it cut its reply short", timed_out=False)
    return rows


class _Arriving:
    """A reply that must end in time. A socket's time-out alone never stops one that trickles."""

    def __init__(self, response: HTTPResponse, deadline: float) -> None:
        self._response, self._deadline = response, deadline

    def read(self, size: int) -> bytes:
        if time.monotonic() > self._deadline:
            raise TimeoutError
        return self._response.read1(size)


def _text(term: dict[str, str]) -> str:
    return "_:" if term["type"] == "bnode" else str(term["value"])


def _refusal(error: HTTPError) -> ServiceError:
    status, cause = error.code, f"it answered HTTP {error.code}"
    if status in (408, 504) or (status in _BUSY and _reports_time_out(error)):
        return TooHeavyError(f"{cause}: the query ran out of time")
    if status == 413:
        return TooHeavyError(cause, timed_out=False)
    if status == 403:
        return TurnedAwayError(f"{cause}; is {connection.CONTACT} set to a real contact?")
    if status not in _BUSY:
        return ServiceError(cause)
    wait: float | None = WAIT_WHEN_THROTTLED if status == 429 else None
    with suppress(InvalidHeader):
        wait = Retry().parse_retry_after(error.headers.get("Retry-After", ""))
    return _BusyError(cause, wait, throttled=status == 429)


def _reports_time_out(error: HTTPError) -> bool:
    """QLever answers 429, and some proxies 502 or 503. Only the body tells that from being busy."""
    try:
        body = error.read(2**16)
        if body.startswith(_GZIP_MARK):
            body = zlib.decompressobj(wbits=31).decompress(body, 2**16)
    except (OSError, HTTPException, zlib.error):
        return False
    return bool(_TIME_OUT.search(body))


def _busy(tries: RetryCallState) -> _BusyError:
    error = tries.outcome and tries.outcome.exception()
    assert isinstance(error, _BusyError)
    return error


def _wait(tries: RetryCallState) -> float:
    """As long as the service asks for, or else twice as long each time."""
    asked = _busy(tries).wait
    return wait_exponential()(tries) if asked is None else asked


def _out_of_patience(tries: RetryCallState) -> NoReturn:
    kind = TurnedAwayError if _busy(tries).throttled else ServiceError
    raise kind(f"{_busy(tries)}; try again in {tries.upcoming_sleep:.0f} s or later")
