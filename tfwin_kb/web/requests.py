"""Reading a request, and handing its work to a worker."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import ClientDisconnect, Request

from tfwin_kb.web.limits import MEGABYTE, RequestError
from tfwin_kb.web.workers import Outcome, Workers

FORM, QUERY, UPDATE = (
    "application/x-www-form-urlencoded",
    "application/sparql-query",
    "application/sparql-update",
)
# A body of these types is the value of one parameter.
_BODY_PARAMETERS = {QUERY: "query", UPDATE: "update"}


async def parameters(request: Request) -> ImmutableMultiDict[str, str]:
    """The parameters in the address and, for a POST, in the body."""
    try:
        given = _form(request.scope["query_string"])
        if request.method == "POST":
            media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
            body = await _body(request)
            if media_type == FORM:
                given += _form(body)
            elif media_type in _BODY_PARAMETERS:
                given.append((_BODY_PARAMETERS[media_type], body.decode("utf-8-sig")))
            else:
                raise RequestError(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"send a POST as {FORM} or {QUERY}")
    except UnicodeDecodeError:
        raise RequestError(HTTPStatus.BAD_REQUEST, "the request is not in UTF-8") from None
    return ImmutableMultiDict(given)


def only(given: ImmutableMultiDict[str, str], name: str) -> str:
    values = given.getlist(name)
    if len(values) != 1:
        raise RequestError(HTTPStatus.BAD_REQUEST, f"give exactly one {name} parameter")
    return values[0]


async def in_worker(request: Request, task: Callable[..., Outcome], *arguments: Any) -> Outcome:
    """Run a task for as long as the client waits for it."""

    async def disconnected() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    workers: Workers = request.app.state.workers
    return await workers.run(disconnected, task, *arguments)


def _form(encoded: bytes) -> list[tuple[str, str]]:
    return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict")


async def _body(request: Request) -> bytes:
    limit = request.app.state.workers.limits.request_bytes
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise RequestError(
                    HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the request is larger than {limit / MEGABYTE:g} MB"
                )
    except ClientDisconnect:
        raise RequestError(HTTPStatus.BAD_REQUEST, "the request was cut short") from None
    return bytes(body)
