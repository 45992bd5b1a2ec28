"""One named graph of a triple store, read and written through the Graph Store Protocol."""

import ipaddress
import os
import re
import ssl
from typing import Self
from urllib.parse import parse_qs, urlencode, urlsplit

import requests
from pyoxigraph import NamedNode
from requests.auth import HTTPBasicAuth, HTTPDigestAuth

from tfwin_kb.errors import ServiceError
from tfwin_kb.terminal import printable
from tfwin_kb.wikidata import connection

USER, PASSWORD, TOKEN = "TFWIN_STORE_USER", "TFWIN_STORE_PASSWORD", "TFWIN_STORE_TOKEN"
TRUSTED_NETWORK = "TFWIN_STORE_PLAIN_HTTP"
SECONDS_PER_REQUEST = 600

_HINTS = {
    401: f"check {USER} and {PASSWORD}, or {TOKEN}",
    403: "this account may not write there",
    404: "is this the Graph Store address, such as /store or /sparql-graph-crud-auth?",
    405: "is this the Graph Store address, and may it be written to?",
}


class UnreadableError(ServiceError):
    """The store does not let this account read the graph, though it may let it write."""


class StoredGraph:
    def __init__(self, url: str, graph: str) -> None:
        self.store_name = connection.shown(url)
        self._seconds = connection.time_limit(SECONDS_PER_REQUEST)
        self._address = _address_of(graph, url)
        self._user, self._password = os.environ.get(USER, ""), os.environ.get(PASSWORD, "")
        self._token = os.environ.get(TOKEN, "").strip()
        self._sends_secret = bool(urlsplit(url).query or self._user or self._token)
        self._session = _session(url)

    def __enter__(self) -> Self:
        if (self._token and self._user) or (self._password and not self._user):
            raise ServiceError(f"set either {TOKEN}, or {USER} and {PASSWORD}")
        if self._token:
            if not re.fullmatch(r"[!-~]+", self._token):
                raise ServiceError(f"{TOKEN} must be ASCII, without spaces")
            self._refuse_plain_http()
            self._session.headers["Authorization"] = f"Bearer {self._token}"
        elif self._user:
            # First ask how to sign in, since Virtuoso hangs up on a long body that is not signed.
            self._send("HEAD")
            if not self._session.auth:
                self._refuse_plain_http()
                self._session.auth = HTTPBasicAuth(os.fsencode(self._user), os.fsencode(self._password))
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def read(self) -> bytes:
        """As N-Triples or Turtle. Empty if the store has no such graph."""
        reply = self._send("GET", Accept="application/n-triples, text/turtle;q=0.9")
        if reply.status_code in (403, 405, 406, 501):
            raise UnreadableError(f"HTTP {reply.status_code}")
        return b"" if reply.status_code == 404 else self._checked(reply).content

    def write(self, turtle: bytes) -> None:
        self._checked(self._send("PUT", turtle, **{"Content-Type": "text/turtle"}))

    def _send(self, method: str, body: bytes | None = None, **headers: str) -> requests.Response:
        try:
            reply = self._session.request(
                method,
                self._address,
                data=body,
                headers=headers,
                timeout=self._seconds,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise ServiceError(f"{self.store_name}: {connection.cause(error, self._seconds)}") from None
        except (KeyError, UnicodeEncodeError):  # from requests' answer to a Digest challenge
            raise ServiceError(
                "the store's Digest challenge must be whole, and the user name ASCII"
            ) from None
        offered = reply.headers.get("WWW-Authenticate", "") if reply.status_code == 401 else ""
        wants_digest = self._user and re.search(r"(?:^|,)\s*digest\s", offered, re.I)
        if wants_digest and not isinstance(self._session.auth, HTTPDigestAuth):
            self._session.auth = HTTPDigestAuth(self._user, self._password)
            return self._send(method, body, **headers)
        return reply

    def _checked(self, reply: requests.Response) -> requests.Response:
        status, beginning = reply.status_code, reply.content[: 2**12].decode(errors="replace")
        if 300 <= status < 400:
            raise ServiceError(
                f"{self.store_name} redirects (HTTP {status}), which a push never follows; "
                "give the final address"
            )
        if status >= 400:
            # A server may repeat what it was sent, so its words are shown only if no secret was.
            said = "" if self._sends_secret else " ".join(re.sub(r"<[^>]*>", " ", beginning).split())
            detail = _HINTS.get(status) or printable(said[:300])
            raise ServiceError(f"{self.store_name} answered HTTP {status}{': ' * bool(detail)}{detail}")
        if re.match(r"\s*(?:<[!?][^>]*>\s*)*<html[\s>]", beginning, re.I):
            raise ServiceError(
                f"{self.store_name} answered with a web page, so the graph may not be stored; {_HINTS[404]}"
            )
        return reply

    def _refuse_plain_http(self) -> None:
        """Basic and Bearer credentials can be read by anyone on the way."""
        exposed = urlsplit(self._address).scheme == "http" and not _is_loopback(self._address)
        if exposed and os.environ.get(TRUSTED_NETWORK) != "1":
            raise ServiceError(
                "the credentials would travel unencrypted; "
                f"use https, or {TRUSTED_NETWORK}=1 on a safe network"
            )


def _session(url: str) -> requests.Session:
    session = requests.Session()
    session.headers["User-Agent"] = connection.PRODUCT
    # Left to itself, requests would send credentials from .netrc, and trust only its own certificates.
    session.trust_env = False
    session.proxies = {} if _is_loopback(url) else requests.utils.get_environ_proxies(url)
    trusted = ssl.get_default_verify_paths()
    session.verify = trusted.cafile or trusted.capath or True
    return session


def _address_of(graph: str, url: str) -> str:
    try:
        NamedNode(graph)
    except ValueError as error:
        raise ServiceError(f"the graph's name {graph!r} is not an absolute IRI: {error}") from None
    parts = urlsplit(url)
    if parse_qs(parts.query, keep_blank_values=True).keys() & {"graph", "graph-uri", "default"}:
        raise ServiceError("the address names a graph; leave that out, and name the graph with --graph")
    query = "&".join(filter(None, [parts.query, urlencode({"graph": graph})]))
    return parts._replace(query=query, fragment="").geturl()


def _is_loopback(url: str) -> bool:
    try:
        return ipaddress.ip_address(connection.host(url)).is_loopback
    except ValueError:
        return connection.host(url) == "localhost"
