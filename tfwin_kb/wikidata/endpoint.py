"""A SPARQL endpoint over HTTP, asked politely and within time limits."""

import gzip
import json
import logging
import os
import time
import zlib
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError

from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException

from tfwin_kb.errors import ServiceError
from tfwin_kb.wikidata import connection
from tfwin_kb.wikidata.source import Row, TooHeavyError

SECONDS_PER_REQUEST = 65  # the service itself gives up after 60
RETRIES = 3
LONGEST_WAIT = 120  # seconds, over all the retries of one request
WAIT_WHEN_THROTTLED = 60  # what the service asks for when it names no time
LARGEST_REPLY = 2**28

_OVERLOADED = (502, 503, 504)

logger = logging.getLogger(__name__)


class _BusyError(ServiceError):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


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

    def select(self, query: str) -> list[Row]:
        """The whole answer. Raises TooHeavyError where a smaller query may do, and else ServiceError."""
        self._wrapper.setQuery(query)
        retries, waited = 0, 0.0
        while True:
            try:
                return self._ask()
            except _BusyError as busy:
                wait = 2**retries if busy.wait is None else busy.wait
                retries, waited = retries + 1, waited + wait
                if retries > RETRIES or waited > LONGEST_WAIT:
                    raise ServiceError(f"{busy}; try again in {wait:.0f} s or later") from None
                logger.info("%s: %s; trying again in %.0f s", self.name, busy, wait)
                time.sleep(wait)

    def _ask(self) -> list[Row]:
        self.requests += 1
        deadline = time.monotonic() + self._seconds
        try:
            with self._wrapper.query().response as response:
                return _rows(response, deadline)
        except EndPointInternalError:
            raise TooHeavyError("it answered HTTP 500, as it does when a query runs out of time") from None
        except SPARQLWrapperException as error:
            status = getattr(error.__context__, "code", "error")  # SPARQLWrapper's own errors drop it
            raise ServiceError(f"it answered HTTP {status}") from None
        except HTTPError as error:
            with error:
                raise _refusal(error) from None
        except (OSError, HTTPException) as error:
            cause = connection.cause(error, self._seconds)
            dropped = isinstance(getattr(error, "reason", error), ConnectionResetError | BrokenPipeError)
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
    cause, wait = f"it answered HTTP {error.code}", _retry_after(error.headers.get("Retry-After"))
    if error.code == 429 and wait is None:
        if b"timed out" in error.read(2**12):  # QLever's way to report a time-out
            return TooHeavyError("the query ran out of time")
        wait = WAIT_WHEN_THROTTLED
    if error.code == 429 or error.code in _OVERLOADED:
        return _BusyError(cause, wait)
    return ServiceError(
        cause + (f"; is {connection.CONTACT} set to a real contact?" if error.code == 403 else "")
    )


def _retry_after(header: str | None) -> float | None:
    """The header holds seconds or a date."""
    if header is None:
        return None
    try:
        seconds = int(header) if header.strip().isdecimal() else None
        return max(0, parsedate_to_datetime(header).timestamp() - time.time()) if seconds is None else seconds
    except ValueError:
        return None
