import os
import signal
import stat
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import httpx2
import pytest

from tests.ledgers import write_jsonl
from tests.processes import call, finish


def test_the_first_start_needs_no_other_step(emr):
    with emr.serving("--demo") as (url, banner):
        assert "username: admin" in banner
        assert call(f"{url}healthz") == {"status": "ok", "profile": "semantic"}
        assert urlopen(f"{url}static/emr/base.css").status == 200
        reply = call(f"{url}api/v1/recall", emr.token("demo"), {"query": "llm-gateway port"})
        assert "8471" in reply["bundle"][0]["content"]
        assert "Cannot listen" in emr.start("serve", "--port", url.split(":")[2][:-1]).communicate()[1]
    assert stat.S_IMODE((emr.data_dir / "secret").stat().st_mode) == 0o600
    with emr.serving("--demo") as (_, banner):
        assert "changepassword" in banner


def test_a_command_prints_any_text_in_any_locale(installation, tmp_path):
    emr = installation(PYTHONIOENCODING="ascii")
    path = write_jsonl(tmp_path / "m.jsonl", {"content": "Zoë lives in 東京."})
    assert "Zoë lives in 東京." in emr.run("import_memories", path, "--ledger", "ops", "--dry-run")


def test_a_running_server_follows_the_writes_of_other_processes(emr, tmp_path):
    emr.run("create_ledger", "ops")
    token = emr.token("ops")
    with emr.serving() as (url, _):

        def verdict():
            return call(f"{url}api/v1/recall", token, {"query": "gate code"})["verdict"]

        assert verdict() == "nothing"
        path = write_jsonl(tmp_path / "m.jsonl", {"id": "m", "content": "The gate code is 4417."})
        emr.run("import_memories", path, "--ledger", "ops")
        assert verdict() == "answered"
        finish(emr.start_script("from memory.curation import *; forget_memory(get_ledger('ops'), 'm')"))
        assert verdict() == "nothing"
        assert not any(b"code is 4417" in file.read_bytes() for file in emr.data_dir.iterdir())


def test_processes_that_start_together_share_one_new_installation(emr):
    starters = [emr.start("create_ledger", f"ledger{number}") for number in range(3)]
    assert all("Created" in finish(starter) for starter in starters)


def test_the_rate_limit_is_a_setting(installation):
    emr = installation(EMR_RATE_LIMIT="2/h")
    with emr.serving("--demo") as (url, _):
        token = emr.token("demo")
        for _ in range(2):
            call(f"{url}api/v1/memories", token)
        with pytest.raises(HTTPError, match="429") as refusal:
            call(f"{url}api/v1/memories", token)
        assert b"rate_limited" in refusal.value.read()


def test_the_benchmark_does_not_open_the_users_database(emr):
    assert "top-5" in emr.run("bench", "--profile", "lexical")
    assert not (emr.data_dir / "emr.sqlite3").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
def test_the_worker_is_restarted_and_never_outlives_the_server(emr):
    def next_worker(server, other_than=None):
        for _ in range(300):
            tasks = Path(f"/proc/{server}/task").glob("*/children")
            if children := {int(pid) for task in tasks for pid in task.read_text().split()} - {other_than}:
                return children.pop()
            time.sleep(0.1)
        pytest.fail("No worker was started.")

    with emr.serving():
        first = next_worker(emr.server.pid)
        os.kill(first, signal.SIGKILL)
        next_worker(emr.server.pid, other_than=first)
        emr.server.kill()
        # The worker shares the server's output, which therefore ends only when both have.
        assert "starting another" in emr.server.communicate(timeout=60)[1]


def test_a_body_is_read_however_it_is_sent_and_refused_at_once_if_too_large(emr):
    with emr.serving("--demo") as (url, _):
        headers = {"Authorization": f"Bearer {emr.token('demo')}"}
        chunked = httpx2.post(
            f"{url}api/v1/recall", content=iter([b'{"query":', b'"osprey"}']), headers=headers
        )
        assert chunked.json()["verdict"] == "answered"
        for path, limit in (("/api/v1/recall", "1048576 bytes"), ("/ledgers/demo/imports/", "200 MB")):
            with closing(HTTPConnection(url.split("/")[2], timeout=30)) as connection:
                # The body is announced and never sent.
                connection.request("POST", path, headers={"Content-Length": str(10**10)})
                response = connection.getresponse()
                assert (response.status, limit in response.read().decode()) == (413, True)
