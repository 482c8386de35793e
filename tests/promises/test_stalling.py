"""Clients and language models that are slow must not take a real server's threads."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import httpx2
import pytest

from emrsite.asgi import THREADS
from tests.chat_server import chat_server, completion
from tests.processes import call, wait_until

pytestmark = pytest.mark.sqlite_only
LARGE_FILE = b"GET /static/ninja/swagger-ui-bundle.js HTTP/1.1\r\nHost: localhost\r\n\r\n"
HALF_A_BODY = b"POST /api/v1/recall HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{"
HALF_THE_HEADERS = b"GET /healthz HTTP/1.1\r\nHost: loc"


def connect(url, sent):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    client.settimeout(30)
    client.connect(("127.0.0.1", urlsplit(url).port))
    client.sendall(sent)
    return client


def test_clients_that_stop_reading_or_sending_leave_the_server_free(installation):
    emr = installation(EMR_LLM_CONCURRENCY="1", EMR_CLIENT_TIMEOUT="600")
    with emr.serving("--demo") as (url, _), ExitStack() as clients:
        readers = [clients.enter_context(connect(url, 5 * LARGE_FILE)) for _ in range(THREADS + 4)]
        for sent in (THREADS + 4) * [HALF_A_BODY, HALF_THE_HEADERS]:
            clients.enter_context(connect(url, sent))
        assert {reader.recv(12) for reader in readers} == {b"HTTP/1.1 200"}
        assert call(f"{url}api/v1/recall", emr.token("demo"), {"query": "osprey"})["verdict"] == "answered"


def test_such_clients_are_dropped_in_the_end(installation):
    def is_dropped(client):
        """Without reading, which would count as progress."""
        return client.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1) != b"\x01"

    emr = installation(EMR_CLIENT_TIMEOUT="0.5")
    with (
        emr.serving() as (url, _),
        connect(url, HALF_A_BODY) as body,
        connect(url, HALF_THE_HEADERS) as headers,
    ):
        assert body.recv(12) == b"HTTP/1.1 408"
        with suppress(ConnectionResetError):
            assert headers.recv(1) == b""
        with connect(url, 20 * LARGE_FILE) as reader:

            def refuses_more():
                with suppress(ConnectionError):
                    reader.send(b"\r\n")
                return is_dropped(reader)

            wait_until(refuses_more, seconds=30)
        assert len(httpx2.get(f"{url}static/ninja/swagger-ui-bundle.js").content) > 1_000_000


def test_a_hung_model_has_only_its_own_share(installation):
    released = threading.Event()
    with chat_server() as model, ThreadPoolExecutor(8) as callers:
        model.reply = lambda body: released.wait(120) and completion("On osprey.")
        emr = installation(EMR_LLM_URL=model.url, EMR_LLM_MODEL="small", EMR_LLM_CONCURRENCY="3")
        with emr.serving("--demo") as (url, _):
            headers = {"Authorization": f"Bearer {emr.token('demo')}"}

            def post(route):
                body = {"query": "Where does llm-gateway run?"}
                return httpx2.post(f"{url}api/v1/{route}", json=body, headers=headers, timeout=120)

            waiting = [callers.submit(post, "answer") for _ in range(3)]
            wait_until(lambda: len(model.requests) == 3)
            refused, recalled = post("answer"), post("recall")
            released.set()
            assert (refused.status_code, "already writing 3" in refused.text) == (503, True)
            assert [one.status_code for one in (recalled, *(each.result() for each in waiting))] == [200] * 4
            assert post("answer").status_code == 200


def test_an_upload_without_a_login_is_refused_before_it_is_sent(emr):
    with (
        emr.serving("--demo") as (url, _),
        closing(HTTPConnection(urlsplit(url).netloc, timeout=20)) as client,
    ):
        headers = {"Content-Length": str(50_000_000), "Cookie": "sessionid=" + 32 * "x"}
        client.request("POST", "/ledgers/demo/imports/", headers=headers)
        response = client.getresponse()
        assert (response.status, b"not logged in" in response.read()) == (403, True)
