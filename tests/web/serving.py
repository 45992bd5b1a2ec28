"""The real `serve` command on a free loopback port, and a plain client for it."""

import http.client
import json
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import psutil

NAMES = "SELECT DISTINCT ?name WHERE { ?holder p:P39 ?term ; rdfs:label ?name } ORDER BY ?name"
_TRIPLES = " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(6))
EVERY_COMBINATION = f"SELECT * WHERE {{ {_TRIPLES} }}"
NO_ROW_FOR_AGES = f"SELECT (COUNT(*) AS ?count) WHERE {{ {_TRIPLES} }}"


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def media_type(self):
        return self.headers.get_content_type()

    @property
    def names(self):
        assert self.status == 200, self.text
        return [row["name"]["value"] for row in json.loads(self.text)["results"]["bindings"]]


@dataclass(frozen=True)
class Served:
    process: subprocess.Popen
    url: str  # without a final slash

    def connect(self):
        return http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)

    def request(self, method, path, body=None, headers=None):
        with closing(self.connect()) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())

    def get(self, path, headers=None, **parameters):
        return self.request("GET", f"{path}?{urlencode(parameters, doseq=True)}", headers=headers)

    def query(self, query, headers=None, **parameters):
        return self.get("/sparql", headers, query=query, **parameters)

    def workers(self):
        return psutil.Process(self.process.pid).children()

    @contextmanager
    def runaway(self):
        """A connection that waits for an endless query, and the worker that has begun on it."""
        with closing(self.connect()) as connection:
            before = {worker: worker.cpu_times().user for worker in self.workers()}
            connection.request("GET", f"/sparql?{urlencode({'query': NO_ROW_FOR_AGES})}")
            busy = eventually(
                lambda: [each for each in before if each.cpu_times().user > before[each] + 0.05]
            )
            yield connection, busy[0]


@contextmanager
def serving(path, *options, **limits):
    """`limits` shrink those that the command has no option for."""
    program = (
        "import functools, tfwin_kb.cli.serve as command; "
        f"command.Limits = functools.partial(command.Limits, **{limits}); "
        "from tfwin_kb.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "serve", str(path), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            announced = process.stdout.readline()
            assert announced.startswith("Explorer: http://127.0.0.1:"), "the server did not start"
            yield Served(process, announced.split()[1].rstrip("/"))
        finally:
            process.terminate()


@contextmanager
def another_site(folder):
    (folder / "index.html").write_text("<title>Another site</title>")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        try:
            yield f"http://localhost:{site.server_port}"
        finally:
            site.shutdown()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return outcome


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
