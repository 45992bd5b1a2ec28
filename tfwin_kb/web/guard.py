"""What keeps other web sites away from a graph that is served on this machine."""

import ipaddress
from collections.abc import Iterable
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tfwin_kb.errors import TfwinError

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
ENDPOINT_PATHS = ("/sparql", "/ask")  # what --allow-origin opens; never a page, and so never an edit
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Guard:
    """Middleware that refuses foreign host names and other sites' scripts, and adds the security headers."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str], origins: Iterable[str] = ()) -> None:
        self.app, self.hosts, self.origins = app, {"localhost", *map(str.lower, hosts)}, list(origins)
        self.shared_app = CORSMiddleware(app, self.origins, ["GET", "POST"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        is_invited = scope["path"] in ENDPOINT_PATHS and headers.get("origin") in self.origins
        app = self.shared_app if is_invited else self.app
        if refusal := self._refusal(headers, is_invited):
            app = PlainTextResponse(f"{refusal}\n", HTTPStatus.FORBIDDEN)
        await app(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers, is_invited: bool) -> str:
        given = headers.get("host", "localhost").lower()
        host = given[1:].partition("]")[0] if given.startswith("[") else given.partition(":")[0]
        # DNS rebinding needs a name that a stranger controls, so an address is always safe.
        if host not in self.hosts and not _is_address(host):
            return f"this server does not answer as {host!r}; if the name is yours, give it to --allow-host"
        # Another site could not read the result, but it could still set queries running. Its links work.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign and not is_invited and headers.get("sec-fetch-dest") != "document":
            return "requests from other web sites are refused; --allow-origin lets one use the endpoint"
        return ""


def origin_of(site: str) -> str:
    """A site as browsers name it in a request: `https://Example.org/yasgui/` gives `https://example.org`."""
    try:
        parts = urlsplit(site)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host or "*" in host or parts.scheme not in _DEFAULT_PORTS:
        raise TfwinError(
            f"--allow-origin takes one site's address, such as https://example.org, not {site!r}"
        )
    suffix = "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{suffix}"


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
