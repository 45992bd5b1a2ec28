"""Real SPARQL servers on free loopback ports, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

START_UP_SECONDS = 120

VIRTUOSO_SETTINGS = """\
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = .
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {row_limit}
"""


@dataclass(frozen=True)
class Server:
    query_url: str  # queries read the union of all graphs
    store_url: str  # the Graph Store Protocol
    user: str = ""
    password: str = ""


@contextmanager
def oxigraph(*files):
    """An Oxigraph server that holds these RDF files."""
    beside = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    program = shutil.which("oxigraph", path=beside)
    assert program, "the tests need the oxigraph program: pip install oxigraph"
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            load = [program, "load", "--location", folder, "--file", file]
            subprocess.run(load, check=True, capture_output=True)
        (port,) = free_ports(1)
        server = Server(f"http://127.0.0.1:{port}/query", f"http://127.0.0.1:{port}/store")
        serve = [program, "serve", "--location", folder, "--bind", f"127.0.0.1:{port}"]
        with _running([*serve, "--union-default-graph"], folder, server):
            yield server


@contextmanager
def virtuoso(row_limit=10_000):
    """An empty Virtuoso server, which cuts results at `row_limit` as Debian's does. Fill it with a push."""
    program = shutil.which("virtuoso-t")
    if not program and not os.environ.get("CI"):
        pytest.skip("needs Debian's virtuoso-opensource-7")
    assert program, "CI must install virtuoso-opensource-7"
    with tempfile.TemporaryDirectory() as folder:
        sql_port, http_port = free_ports(2)
        settings = VIRTUOSO_SETTINGS.format(sql_port=sql_port, http_port=http_port, row_limit=row_limit)
        Path(folder, "virtuoso.ini").write_text(settings)
        root = f"http://127.0.0.1:{http_port}"
        # A database that Virtuoso has just made has this one account.
        server = Server(f"{root}/sparql", f"{root}/sparql-graph-crud-auth", "dba", "dba")
        with _running([program, "+foreground", "+configfile", "virtuoso.ini"], folder, server):
            yield server


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def _running(command, folder, server):
    log = Path(folder, "server.out")
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_UP_SECONDS
        while not _answers(server.query_url):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, f"{command[0]} did not start:\n{log.read_text()}"
            time.sleep(0.05)
        yield
    finally:
        process.kill()
        process.wait()


def _answers(url):
    try:
        with urllib.request.urlopen(f"{url}?query=ASK%7B%7D", timeout=5):
            return True
    except OSError:
        return False
