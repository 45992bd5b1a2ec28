"""An HTTP server on loopback that misbehaves to order."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs

from pyoxigraph import QueryResultsFormat

from tfwin_kb.rdf.store import from_file

JSON = {"Content-Type": "application/sparql-results+json"}


@contextmanager
def stub(reply):
    """`reply(request)` gives (status, headers, body), or None for no answer. The body may be a generator."""
    requests, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body)
            request.number = len(requests)
            requests.append(request)
            if (answer := reply(request)) is None:
                closing.wait()
                return
            status, headers, content = answer
            with suppress(OSError):
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                for chunk in [content] if isinstance(content, bytes) else content:
                    self.wfile.write(chunk)

        do_POST = do_PUT = do_HEAD = do_GET = answer

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/sparql", requests=requests)
    finally:
        closing.set()
        server.shutdown()
        server.server_close()


def query_of(request):
    return parse_qs(request.body.decode())["query"][0]


def answering_from(path):
    """A sound reply, for the requests between the faults."""
    store = from_file(path)
    return lambda request: (
        200,
        JSON,
        store.query(query_of(request)).serialize(format=QueryResultsFormat.JSON),
    )
