"""Nothing reports home, and nothing that was forgotten stays in a table or a file."""

import os
import re
import sqlite3
import time
from contextlib import closing
from typing import get_args, get_origin

import pytest
from django.conf import settings
from pydantic import BaseModel

from memory.agent import ExciteRequest
from memory.curation import Correcting, MemoryChanges, NewMemory, Reinforcing
from memory.curation.outcomes import PositiveOutcome
from tests.processes import Installation, call, finish, wait_until

PRINT_EVERYTHING = "from tests.searching import everything_stored; print(everything_stored())"


def files_holding(marker, *folders):
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    return [file.name for file in files if marker.encode() in file.read_bytes()]


def test_running_the_models_writes_no_telemetry(tmp_path, models):
    (home := tmp_path / "home").mkdir()
    emr = Installation(tmp_path / "data", EMR_MODEL_DIR=str(settings.MODEL_DIR), HOME=str(home))
    for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "XDG_CACHE_HOME"):
        emr.environment.pop(name, None)
    assert "are ready" in emr.run("fetch_models")
    hub = "from huggingface_hub import constants; print(constants.HF_HUB_DISABLE_TELEMETRY)"
    assert finish(emr.start_script(hub)).strip() == "True"
    assert list(home.rglob("*")) == []


def marked(model, marker, **given):
    """A marker in every field of the input that takes text, so that a new field is tried too."""

    def value_for(annotation, name):
        kind, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if kind is str:
            return f"{marker}{name.replace('_', '')}"
        if kind is dict:
            return {f"{marker}key": f"{marker}value"}
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            return marked(kind, marker)
        inner = value_for(arguments[0], name) if arguments else None
        return [inner] if kind is list and inner else inner

    values = {name: value_for(field.annotation, name) for name, field in model.model_fields.items()}
    return {name: value for name, value in (values | given).items() if value}


def test_forgetting_a_person_leaves_no_text_that_their_agent_sent(emr, token):
    theirs = emr.token("ops", "write", "--name", "own", "--user-id", "ana")
    with emr.serving() as (url, _):

        def post(route, body, secret=theirs, method=None):
            return call(f"{url}api/v1/{route}", secret, body, method)

        def write(model, **given):
            # Ids stay in the record of what was forgotten, so they carry no marker.
            return marked(model, "zebra", **{"id": None, "user_id": "ana", "supersedes": None} | given)

        post("memories", {"id": "shared", "content": "The canteen opens at noon."}, token)
        post("memories", write(NewMemory, id="own"))
        post("memories/own", write(MemoryChanges, content="zebraedited canteen"), method="PATCH")
        post("links", {"source": "own", "kind": "relates", "target": "shared", "reason": "zebralink"})
        for secret in (theirs, token):
            both, outcome = ["own", "shared"], marked(PositiveOutcome, "zebra", signal="positive")
            post("reinforce", write(Reinforcing, memory_ids=both, outcome=outcome), secret)
            post("correct", write(Correcting, memory_ids=both), secret)
        post("excite", write(ExciteRequest))
        turn = post("excite", {"query": "zebraasked canteen zebraedited", "session_key": "zebrasession"})
        post(f"recalls/{turn['recall_id']}/feedback", {"judgement": "return", "memory_id": "shared"})
        post("consolidate", {"session_key": "zebrasession"})

        post("memories", {"id": "moved", "content": "The zebramoved door sticks."}, token)
        post("recall", {"query": "Is it true that the zebramoved door sticks?"}, token)
        post("memories/moved", {"user_id": "ana"}, token, "PATCH")
        post("memories", {"id": "given", "content": "A zebragiven remark."})
        post("memories/given", {"user_id": "ben", "content": "Another remark."}, token, "PATCH")

        planted = set(re.findall(r"zebra[a-z]+", finish(emr.start_script(PRINT_EVERYTHING))))
        assert planted >= {
            "zebranote",
            "zebrareason",
            "zebrasource",
            "zebratrajectory",
            "zebralink",
            "zebrakey",
        }
        post("users/ana", None, token, "DELETE")
        assert re.findall(r"zebra[a-z]+", finish(emr.start_script(PRINT_EVERYTHING))) == []
        wait_until(lambda: not files_holding("zebra", emr.data_dir), seconds=20)
        assert [one["id"] for one in post("memories", None, token)["items"]] == ["shared", "given"]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("restarted", [False, True])
def test_forgetting_beside_a_reader_stalls_nobody_and_is_finished_later(emr, token, restarted):
    with closing(sqlite3.connect(emr.data_dir / "emr.sqlite3", isolation_level=None)) as reader:
        with emr.serving() as (url, _):
            call(f"{url}api/v1/memories", token, {"id": "secret", "content": "The word is zebra."})
            reader.execute("BEGIN").execute("SELECT count(*) FROM memory_memory").fetchone()
            started = time.monotonic()
            call(f"{url}api/v1/memories/secret", token, method="DELETE")
            assert call(f"{url}api/v1/recall", token, {"query": "word"})["abstained"]
            # Waiting for the reader would take the whole of SQLite's 20 seconds.
            assert time.monotonic() - started < 15
            assert list(emr.data_dir.glob("*-erase-*"))
            if restarted:
                emr.server.kill()
                emr.server.wait()
            reader.execute("ROLLBACK")
            if not restarted:
                wait_until(lambda: not list(emr.data_dir.glob("*-erase-*")), seconds=20)
        assert "write-ahead log still holds it" in emr.server_log
        with emr.serving():
            assert files_holding("zebra", emr.data_dir) == []


def test_a_failed_job_keeps_no_message(emr, token):
    script = """
from unittest.mock import patch
from django.core.management import call_command
from memory.transfer import jobs
jobs.perform_import.enqueue(1)
with patch.object(jobs, "_perform", side_effect=ValueError("ZEBRA".lower())):
    call_command("db_worker", "--batch", "--no-reload", "--no-startup-delay")
"""
    output, errors = emr.start_script(script).communicate()
    stored = finish(emr.start_script(PRINT_EVERYTHING))
    assert ("valueerror" in stored, "zebra" in stored + output + errors) == (True, False)


def test_a_killed_restore_leaves_no_copy(emr, token, installation, tmp_path):
    finish(emr.start_script("from memory.curation import *; add_memory(get_ledger('ops'), 'zebra ' * 1000)"))
    emr.run("backup", tmp_path / "backup")
    (scratch := tmp_path / "scratch").mkdir()
    other = installation(TMPDIR=str(scratch))
    script = f"""
import os, pathlib
from django.core.management import call_command
from memory.transfer import backups
backups._read_copy = lambda: os.kill(os.getpid(), 9)
call_command("restore", {os.fspath(tmp_path / "backup")!r})
"""
    with other.start_script(script) as restoring:
        assert restoring.wait() == -9
    assert files_holding("zebra", scratch, other.data_dir) == []
