import os
import signal
import stat
import sys
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.ledgers import write_jsonl
from tests.processes import Installation, call, finish

WRITER = """
from memory.curation import add_memory, create_ledger
ledger = create_ledger("ops", exist_ok=True)
for number in range(200):
    add_memory(ledger, f"Deploy note {name} {{number}}")
"""


@pytest.fixture
def emr(tmp_path):
    return Installation(tmp_path / "data")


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


def test_two_processes_write_while_a_third_recalls(emr):
    emr.run("create_ledger", "ops")
    token = emr.token("ops")
    with emr.serving() as (url, _):
        writers = [emr.start_script(WRITER.format(name=name)) for name in ("ash", "elm")]
        while any(writer.poll() is None for writer in writers):
            call(f"{url}api/v1/recall", token, {"query": "deploy"})
        for writer in writers:
            finish(writer)
        assert call(f"{url}api/v1/memories", token)["count"] == 400
        found = call(f"{url}api/v1/recall", token, {"query": "Deploy note elm 199", "profile": "lexical"})
        assert found["bundle"][0]["content"] == "Deploy note elm 199"


def test_processes_that_start_together_share_one_new_installation(emr):
    starters = [emr.start("create_ledger", f"ledger{number}") for number in range(3)]
    assert all("Created" in finish(starter) for starter in starters)


def test_the_rate_limit_is_a_setting(tmp_path):
    emr = Installation(tmp_path, EMR_RATE_LIMIT="2/h")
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
