"""The shipped HAProxy configuration, and its clients, in front of stand-ins for nodes."""

import json
import random
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import httpx2
import jwt
import pytest

from bench.crashes import stubborn_class
from bench.postgres import router
from bench.students import dismiss


@contextmanager
def stand_in(reply):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = reply()
            with suppress(ConnectionError):  # a health check hangs up after the status line
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body.encode())

        do_POST = do_GET

        def log_message(self, *line):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(port=server.server_port)
        finally:
            server.shutdown()


@pytest.mark.haproxy
def test_four_nodes_each_get_about_a_quarter_of_the_learners():
    dice = random.Random(0)
    tokens = [jwt.encode({"sub": dice.randbytes(11).hex()}, "k" * 32) for _ in range(2_000)]
    with ExitStack() as stack:
        nodes = [stack.enter_context(stand_in(lambda name=name: (200, name))) for name in "abcd"]
        url = stack.enter_context(router(nodes)).url
        client = stack.enter_context(httpx2.Client(trust_env=False))
        shares = Counter(client.get(url, headers={"Authorization": f"Bearer {token}"}).text for token in tokens)
    assert sorted(shares) == list("abcd")
    assert all(440 < share < 560 for share in shares.values()), shares


async def test_enrolment_goes_through_the_502_of_a_node_being_marked_down():
    replies = [(502, ""), (200, json.dumps({"result": {"structuredContent": {"domain_id": "made"}}}))]
    with stand_in(lambda: replies.pop(0)) as node:
        (student,) = students = await stubborn_class(f"http://127.0.0.1:{node.port}/mcp", ["token"])
        dismiss(students)
    assert (student.domain_id, student.tally.failures) == ("made", {"HTTP 502": 1})
