"""An installation of its own, driven through real processes."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError

ROOT = Path(__file__).parent.parent


class Installation:
    def __init__(self, data_dir, database_url="", **variables):
        self.program = [sys.executable, ROOT / "manage.py"]
        self.data_dir = data_dir
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | {
            "EMR_DATA_DIR": str(data_dir),
            "DATABASE_URL": database_url,
            **variables,
        }

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.data_dir.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def start_script(self, source):
        return self.start("shell", "--no-imports", "--command", source)

    def run(self, *arguments):
        return finish(self.start(*arguments))

    def token(self, ledger, scope="curate", *options):
        return self.run("create_token", "--ledger", ledger, "--scope", scope, *options).splitlines()[-1]

    @contextmanager
    def serving(self, *arguments):
        """Yield the server's address and the lines it printed on starting."""
        with self.start("serve", "--port", 0, *arguments) as server:
            self.server = server
            try:
                banner = ""
                while "password" not in banner:
                    line = server.stdout.readline()
                    assert line, server.stderr.read()
                    banner += line
                url = re.search(r"http://\S+", banner)[0]
                _wait_until_healthy(url)
                yield url, banner
            finally:
                server.terminate()
                self.server_log = "" if server.stderr.closed else server.stderr.read()


def _wait_until_healthy(url):
    for _ in range(3000):
        with suppress(HTTPError):
            return call(f"{url}healthz")
        time.sleep(0.2)
    raise TimeoutError("The server did not become healthy.")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def finish(process):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    return output


def call(url, token=None, body=None, method=None):
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json", "Accept": "*/*"}
    request = urllib.request.Request(url, data, headers, method=method)
    with urllib.request.urlopen(request, timeout=60) as response:
        return json.loads(response.read() or "null")
