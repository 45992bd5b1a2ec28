"""What keeps other web sites away from a graph that is served on this machine."""

import ipaddress
from collections.abc import Iterable
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """Middleware that refuses foreign host names and other sites' scripts, and adds the security headers."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self.app, self.hosts = app, {"localhost", *map(str.lower, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope))
        app = PlainTextResponse(f"{refusal}\n", HTTPStatus.FORBIDDEN) if refusal else self.app
        await app(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> str:
        given = headers.get("host", "localhost").lower()
        host = given[1:].partition("]")[0] if given.startswith("[") else given.partition(":")[0]
        # DNS rebinding needs a name that a stranger controls, so an address is always safe.
        if host not in self.hosts and not _is_address(host):
            return f"this server does not answer as {host!r}; if the name is yours, give it to --allow-host"
        # Another site could not read the result, but it could still set queries running. Its links work.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign and headers.get("sec-fetch-dest") != "document":
            return "requests from other web sites are refused"
        return ""


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
