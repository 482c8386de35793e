"""A real server on a scratch database, and a client for it."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from prometheus_client.parser import text_string_to_metric_families

from bench.data import Case
from memory.errors import UnavailableError
from memory.retrieval import Mode


@dataclass(frozen=True)
class Server:
    address: str
    pid: int
    token: str
    metrics_token: str

    def peak_megabytes(self) -> tuple[float, float] | None:
        """Of the server, and of its worker. Only Linux tells."""
        if sys.platform != "linux":
            return None
        children = " ".join(task.read_text() for task in Path(f"/proc/{self.pid}/task").glob("*/children"))
        return _peak_megabytes(self.pid), sum(map(_peak_megabytes, children.split()))


class Client:
    """One kept-alive connection, with as little of its own to time as can be."""

    def __init__(self, server: Server) -> None:
        self._server, self._connection = server, HTTPConnection(server.address, timeout=600)

    def post(self, path: str, body: object) -> Any:
        status, reply = self._send("POST", path, json.dumps(body).encode(), self._server.token)
        if status >= 300:
            raise UnavailableError(f"{path} answered {status}: {reply.decode()}")
        return json.loads(reply)

    def recall(self, request: dict[str, Any]) -> tuple[list[str], Mode]:
        """The ids that were served, and the mode that was used."""
        reply = self.post("/api/v1/recall", request)
        return [memory["memory_id"] for memory in reply["bundle"]], Mode(reply["mode"])

    def recall_over_mcp(self, request: dict[str, Any]) -> None:
        call = {"method": "tools/call", "params": {"name": "emr_recall", "arguments": request}}
        reply = self.post("/mcp", {"jsonrpc": "2.0", "id": 1, **call})
        if "structuredContent" not in reply.get("result", {}):
            raise UnavailableError(f"/mcp answered {reply}")

    def ask_nothing(self) -> None:
        """Refused for want of a token, before the database is asked anything."""
        self._send("POST", "/api/v1/recall", b"{}", None)

    def is_healthy(self) -> bool:
        return self._send("GET", "/healthz", None, None)[0] == 200

    def stage_seconds(self) -> dict[str, float]:
        text = self._send("GET", "/metrics", None, self._server.metrics_token)[1].decode()
        samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
        return {one.labels["stage"]: one.value for one in samples if one.name == "emr_stage_seconds_sum"}

    def _send(self, method: str, path: str, body: bytes | None, token: str | None) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        self._connection.request(
            method, path, body, headers | {"Authorization": f"Bearer {token}"} if token else headers
        )
        response = self._connection.getresponse()
        return response.status, response.read()


def body_of(case: Case) -> dict[str, Any]:
    return case.request.model_dump(mode="json", exclude_defaults=True)


@contextmanager
def running_server(database_url: str, token: str) -> Iterator[Server]:
    metrics_token = secrets.token_urlsafe()
    with TemporaryDirectory(prefix="emr-bench-") as folder:
        command = [sys.executable, "-m", "django", "serve", "--port", "0"]
        environment = server_environment(database_url, folder) | {"EMR_METRICS_TOKEN": metrics_token}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                address = re.search(r"http://([^/]+)", process.stdout.readline() if process.stdout else "")
                if address is None:
                    raise UnavailableError("The benchmark's server did not start.")
                server = Server(address[1], process.pid, token, metrics_token)
                while not Client(server).is_healthy():
                    time.sleep(0.2)
                yield server
            finally:
                process.terminate()


def server_environment(database_url: str, data_folder: str) -> dict[str, str]:
    """Of the operator's own settings, only the folder of the models carries over."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name == "EMR_MODEL_DIR" or not name.startswith("EMR_")
    }
    own = {"DATABASE_URL": database_url, "EMR_DATA_DIR": data_folder}
    return inherited | own | {"DJANGO_SETTINGS_MODULE": "emrsite.settings"}


def _peak_megabytes(pid: int | str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
