"""What asking an endpoint and pushing to a store have in common."""

import os
import re
from urllib.parse import urlsplit

from tfwin_kb.errors import ServiceError
from tfwin_kb.terminal import printable
from tfwin_kb.version import __version__

PRODUCT = f"tfwin-kb/{__version__}"

# Wikidata's query service, then the one that is to replace it in 2027.
SERVICES = ("https://query.wikidata.org/sparql", "https://query-next.wikidata.org/sparql")

CONTACT = "TFWIN_CONTACT"
TIME_LIMIT = "TFWIN_TIMEOUT"


def is_url(source: str) -> bool:
    return "://" in source


def shown(url: str) -> str:
    """Check an address, and give it without its parameters, which may hold a key."""
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    # The address is not repeated, since what is wrong with it may be a password.
    if not sound or not re.fullmatch(r"[!-~]+", url):
        raise ServiceError("the address must be an http:// or https:// URL, in ASCII and without spaces")
    if "@" in parts.netloc:
        raise ServiceError("the address must not hold a user name or password")
    return f"{parts.scheme}://{parts.netloc}{parts.path}"


def host(url: str) -> str:
    return urlsplit(url).hostname or ""


def time_limit(default: int) -> int:
    """Seconds that one request may take."""
    given = os.environ.get(TIME_LIMIT, "").strip() or str(default)
    if not re.fullmatch(r"[1-9][0-9]{0,5}", given):
        raise ServiceError(f"{TIME_LIMIT} is {given!r}; it must be a whole number of seconds, at least 1")
    return int(given)


def root_cause(error: BaseException) -> BaseException:
    """What the socket raised, which each HTTP library wraps in errors of its own."""
    while not isinstance(error, TimeoutError | ConnectionError) and error.__context__:
        error = error.__context__
    return error


def cause(error: Exception, seconds: int) -> str:
    """Why a connection failed, in words."""
    reason = root_cause(error)
    if isinstance(reason, TimeoutError):
        return f"no answer within {seconds} s ({TIME_LIMIT} sets this limit)"
    return f"the connection failed: {printable(getattr(reason, 'strerror', None) or type(reason).__name__)}"
