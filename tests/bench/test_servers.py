"""The servers that tests and benchmarks start, when things go wrong around them."""

import socket
import sys

import pytest

from bench.harness.postgres import Postgres
from bench.harness.servers import Process, free_port

CUTS_ITS_REPLIES = """
import os, socket
server = socket.create_server(("127.0.0.1", int(os.environ["PORT"])))
whole = b"HTTP/1.1 200 OK\\r\\nContent-Length: 2\\r\\n\\r\\nok"
for length in (None, 0, 6, -2, -1, None):
    with server.accept()[0] as connection:
        connection.recv(4096)
        connection.sendall(whole[:length])
"""


def test_a_health_reply_cut_at_any_point_counts_as_no_reply():
    with Process([sys.executable, "-c", CUTS_ITS_REPLIES]) as process:
        assert [process.health() for _ in range(5)] == [None, None, None, None, "ok"]


def test_a_free_port_is_kept_for_the_server_that_will_listen_on_it():
    address = "127.0.0.1", free_port()
    with socket.socket() as other, pytest.raises(OSError, match="in use"):
        other.bind(address)
    socket.create_server(address).close()


@pytest.mark.postgres
def test_a_failure_while_postgresql_is_stopped_is_the_one_reported_and_leaves_no_files():
    postgres = Postgres()
    with pytest.raises(LookupError), postgres:
        postgres.stop()
        raise LookupError
    assert not postgres.folder.exists()
