"""Listening on a port, with the endpoint and the explorer behind it."""

import asyncio
import errno
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from tfwin_kb.errors import TfwinError
from tfwin_kb.web import endpoint, explorer, tasks
from tfwin_kb.web.catalog import Catalogs
from tfwin_kb.web.editing import Editor
from tfwin_kb.web.guard import ENDPOINT_PATHS, Guard, is_loopback, origin_of
from tfwin_kb.web.limits import Limits, status_of
from tfwin_kb.web.unwaiting import UnwaitingKnowledgeBase
from tfwin_kb.web.workers import Workers


@dataclass(frozen=True)
class Access:
    """Who may do what, beyond reading on the address that is listened on."""

    hosts: Sequence[str] = ()  # further names to answer as
    origins: Sequence[str] = ()  # other sites whose pages may use the endpoint
    edit: bool = False


def serve(
    path: Path, host: str, port: int, limits: Limits, access: Access, ready: Callable[[str], None]
) -> None:
    """Serve until interrupted. `ready` is called with the address once queries will be answered at once."""
    origins = list(map(origin_of, access.origins))
    if access.edit and (access.hosts or not is_loopback(host)):
        other = "--allow-host" if access.hosts else f"--host {host}"
        raise TfwinError(f"--edit serves only this machine, as there is no login; it cannot go with {other}")
    kb = UnwaitingKnowledgeBase.open(path)
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        app = Starlette(
            routes=[*endpoint.ROUTES, *explorer.ROUTES],
            middleware=[Middleware(Guard, [host, *access.hosts], origins)],
            exception_handlers={TfwinError: _error, 404: explorer.missing_page},
        )
        app.state.workers, app.state.catalogs = Workers(path, limits), Catalogs(kb)
        app.state.editor = Editor(kb, app.state.catalogs) if access.edit else None
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        _Server(app, lambda: ready(address)).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, app: Starlette, ready: Callable[[], None]) -> None:
        self.workers, self.catalogs, self.ready = app.state.workers, app.state.catalogs, ready
        settings = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            http="h11",
            h11_max_incomplete_event_size=self.workers.limits.request_bytes,  # a GET carries its query there
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(settings)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        async def never() -> None:
            await asyncio.Future()

        try:
            await asyncio.gather(self.workers.run(never, tasks.example_questions), self.catalogs.newest())
        except TfwinError:
            await self.workers.close()
            raise
        await super().startup(sockets)
        self.ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self.workers.close()  # first, or a running query would hold the server up
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise TfwinError(f"port {port} of {host} is in use; choose another with --port") from None
        raise TfwinError(f"cannot listen on port {port} of {host}: {error.strerror}") from None
    # Connections inherit it. Without it, each reply on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _error(request: Request, error: Exception) -> Response:
    if request.scope["path"] in ENDPOINT_PATHS:
        return PlainTextResponse(f"{error}\n", status_of(error))
    return await explorer.error_page(request, error)
