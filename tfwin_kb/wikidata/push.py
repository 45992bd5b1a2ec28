"""Publishing a graph through the SPARQL 1.1 Graph Store Protocol."""

import base64
import ipaddress
import os
import re
import urllib.request
from email.message import Message
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

from pyoxigraph import NamedNode

from tfwin_kb.errors import ServiceError
from tfwin_kb.terminal import printable
from tfwin_kb.wikidata import connection

USER, PASSWORD, TOKEN = "TFWIN_STORE_USER", "TFWIN_STORE_PASSWORD", "TFWIN_STORE_TOKEN"
TRUSTED_NETWORK = "TFWIN_STORE_PLAIN_HTTP"
SECONDS_PER_PUSH = 600

_HINTS = {
    401: f"check {USER} and {PASSWORD}, or {TOKEN}",
    403: "this account may not write there",
    404: "is this the Graph Store address, such as /store or /sparql-graph-crud-auth?",
    405: "is this the Graph Store address, and may it be written to?",
}


class _Reply(NamedTuple):
    status: int
    headers: Message
    beginning: bytes

    @property
    def digest_challenge(self) -> str:
        offered = self.headers.get_all("WWW-Authenticate", []) if self.status == 401 else []
        return next((each[7:] for each in offered if each.lower().startswith("digest ")), "")


def push(turtle: bytes, url: str, graph: str) -> None:
    """Replace one named graph, so that pushing again changes nothing."""
    name, seconds = connection.shown(url), connection.time_limit(SECONDS_PER_PUSH)
    target = _address_of(graph, url)
    try:
        reply = _put(turtle, target, seconds)
    except (OSError, HTTPException) as error:
        raise ServiceError(f"{name}: {connection.cause(error, seconds)}") from None
    if 300 <= reply.status < 400:
        raise ServiceError(
            f"{name} redirects (HTTP {reply.status}), which a push never follows; give the final address"
        )
    if reply.status >= 400:
        # A server may repeat what it was sent, so its words are shown only if no secret was.
        secret = urlsplit(url).query or os.environ.get(USER) or os.environ.get(TOKEN)
        said = (
            ""
            if secret
            else " ".join(re.sub(r"<[^>]*>", " ", reply.beginning.decode(errors="replace")).split())
        )
        detail = _HINTS.get(reply.status) or printable(said[:300])
        raise ServiceError(f"{name} answered HTTP {reply.status}{': ' * bool(detail)}{detail}")
    if b"<html" in reply.beginning.lower():
        raise ServiceError(f"{name} answered with a web page, so the graph may not be stored; {_HINTS[404]}")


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


def _put(turtle: bytes, target: str, seconds: int) -> _Reply:
    user, password, token = (os.environ.get(name, "") for name in (USER, PASSWORD, TOKEN))
    if (token and user) or (password and not user):
        raise ServiceError(f"set either {TOKEN}, or {USER} and {PASSWORD}")
    request = urllib.request.Request(target, turtle, {"Content-Type": "text/turtle"}, method="PUT")
    if token:
        if not re.fullmatch(r"[!-~]+", token.strip()):
            raise ServiceError(f"{TOKEN} must be ASCII, without spaces")
        return _send(request, seconds, _readable_secret(f"Bearer {token.strip()}", target))
    if not user:
        return _send(request, seconds)
    # Ask how to sign in before sending the graph: Virtuoso hangs up on a long body that is not signed.
    reply = _send(urllib.request.Request(target, method="HEAD"), seconds)
    if not reply.digest_challenge:
        basic = base64.b64encode(os.fsencode(f"{user}:{password}")).decode()
        reply = _send(request, seconds, _readable_secret(f"Basic {basic}", target))
    if reply.digest_challenge:
        reply = _send(request, seconds, _digest(request, reply.digest_challenge, user, password))
    return reply


def _send(request: urllib.request.Request, seconds: int, authorization: str = "") -> _Reply:
    request.add_header("User-Agent", connection.PRODUCT)
    if authorization:
        request.add_unredirected_header("Authorization", authorization)
    # Without the default handlers, no redirect is followed and every status is returned.
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
        opener.add_handler(handler())
    if not _is_loopback(request.full_url):
        opener.add_handler(urllib.request.ProxyHandler())
    with opener.open(request, timeout=seconds) as response:
        return _Reply(response.status, response.headers, response.read1(2**12))


def _digest(request: urllib.request.Request, challenge: str, user: str, password: str) -> str:
    passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    passwords.add_password(None, request.full_url, user, password)
    try:
        fields = urllib.request.parse_keqv_list(list(filter(None, urllib.request.parse_http_list(challenge))))
        signature = urllib.request.HTTPDigestAuthHandler(passwords).get_authorization(request, fields)
    except (ValueError, LookupError):
        signature = None
    if not signature or not (signature.isascii() and signature.isprintable()):
        raise ServiceError("the store's Digest challenge must use MD5 or SHA, and the user name ASCII")
    return f"Digest {signature}"


def _readable_secret(authorization: str, url: str) -> str:
    """Basic and Bearer credentials can be read by anyone on the way."""
    if urlsplit(url).scheme == "http" and not _is_loopback(url) and os.environ.get(TRUSTED_NETWORK) != "1":
        raise ServiceError(
            f"the credentials would travel unencrypted; use https, or {TRUSTED_NETWORK}=1 on a safe network"
        )
    return authorization


def _is_loopback(url: str) -> bool:
    try:
        return ipaddress.ip_address(connection.host(url)).is_loopback
    except ValueError:
        return connection.host(url) == "localhost"
