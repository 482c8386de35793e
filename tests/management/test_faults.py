"""Real processes that are killed, that race, and that meet a disk which will not take their writes."""

import json
import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from urllib.error import HTTPError, URLError

import pytest

from tests.ledgers import write_jsonl
from tests.model_files import copy_english_models
from tests.processes import ROOT, call, finish, wait_until

RACER = """
from contextlib import suppress
from memory.curation import *
from memory.errors import *
ledger = get_ledger("ops")
for number in range(200):
    add_memory(ledger, f"Deploy note {name} {{number}}")
for number in range(30):
    add_memory(ledger, f"Said by both {{number}}")
    with suppress(InvalidError):
        link_memories(ledger, f"{first}{{number}}", "supersedes", f"{second}{{number}}")
    while True:
        counter = ledger.memories.named("counter")
        with suppress(VersionConflictError):
            changes = MemoryChanges(content=str(int(counter.content) + 1), expected_version=counter.version)
            edit_memory(ledger, "counter", changes)
            break
"""


@pytest.fixture
def token(emr):
    emr.run("create_ledger", "ops")
    return emr.token("ops")


def exported(emr):
    return [json.loads(line) for line in emr.run("export_memories", "--ledger", "ops").splitlines()]


def notes(tmp_path, count):
    rows = [
        {"id": f"n{n}", "content": f"Locker {n} holds crate c{n}.", "supersedes": f"n{n - 1}" * (n % 50 == 1)}
        for n in range(count)
    ]
    return write_jsonl(tmp_path / "notes.jsonl", *rows)


def test_every_acknowledged_write_survives_a_killed_server(emr, token):
    acknowledged = {}

    def write(url, writer):
        for number in range(10_000):
            content = f"Locker w{writer}n{number} is on the second floor."
            try:
                acknowledged[call(f"{url}api/v1/memories", token, {"content": content})["id"]] = content
            except (URLError, OSError, json.JSONDecodeError, HTTPException):
                return

    with emr.serving() as (url, _), ThreadPoolExecutor() as writers:
        for writer in range(3):
            writers.submit(write, url, writer)
        wait_until(lambda: len(acknowledged) > 20)
        emr.server.kill()
    with emr.serving() as (url, _):
        for memory_id, content in acknowledged.items():
            reply = call(f"{url}api/v1/recall", token, {"query": content.split()[1]})
            assert memory_id in [one["memory_id"] for one in reply["bundle"]]


def test_a_killed_import_is_finished_by_running_it_again(emr, token, tmp_path):
    path = notes(tmp_path, 1500)
    with emr.serving() as (url, _), emr.start("import_memories", path, "--ledger", "ops") as importer:
        wait_until(lambda: call(f"{url}api/v1/memories?limit=1", token)["count"])
        importer.kill()
        assert 0 < call(f"{url}api/v1/memories?limit=1", token)["count"] < 1500
        emr.run("import_memories", path, "--ledger", "ops")
        assert call(f"{url}api/v1/recall", token, {"query": "c1499"})["bundle"][0]["memory_id"] == "n1499"
    rows = exported(emr)
    assert (len(rows), sum(bool(row["superseded_by"]) for row in rows)) == (1500, 30)
    assert "ops: sound" in emr.run("check_ledgers")


def test_a_killed_benchmark_takes_no_write_with_it(emr, token):
    start = "from bench.jobs import *; start_run('core', 'lexical', {}, by='admin')"
    watch = "from bench.models import *; import time\nwhile not BenchRun.objects.get().done: time.sleep(0.05)"
    finish(emr.start_script(start))
    with emr.start("worker") as worker:
        finish(emr.start_script(watch))
        finish(
            emr.start_script(
                "from memory.curation import *; add_memory(get_ledger('ops'), 'The kiln is hot.')"
            )
        )
        worker.kill()
    assert emr.run("recall", "kiln", "--ledger", "ops").startswith("answered")


def test_writers_that_race_lose_nothing_while_another_recalls(emr, token, tmp_path):
    emr.run("configure_ledger", "ops", "profile=lexical")
    pairs = [{"id": f"{side}{n}", "content": f"Side {side}{n}"} for side in "ab" for n in range(30)]
    emr.run(
        "import_memories",
        write_jsonl(tmp_path / "m", {"id": "counter", "content": "0"}, *pairs),
        "--ledger",
        "ops",
    )
    with emr.serving() as (url, _):
        racers = [emr.start_script(RACER.format(name=f"by-{a}", first=a, second=b)) for a, b in ("ab", "ba")]
        racers += [emr.start("import_memories", notes(tmp_path, 600), "--ledger", "ops")]
        racers += [emr.start("import_memories", tmp_path / "notes.jsonl", "--ledger", "ops")]
        while any(racer.poll() is None for racer in racers):
            call(f"{url}api/v1/recall", token, {"query": "deploy"})
        for racer in racers:
            finish(racer)
        found = call(f"{url}api/v1/recall", token, {"query": "Deploy note by-b 199"})
        assert found["bundle"][0]["content"] == "Deploy note by-b 199"
    rows = {row["id"]: row for row in exported(emr)}
    assert (len(rows), rows["counter"]["content"]) == (61 + 400 + 30 + 600, "60")
    assert all(
        bool(rows[f"a{n}"]["superseded_by"]) != bool(rows[f"b{n}"]["superseded_by"]) for n in range(30)
    )


@pytest.mark.sqlite_only
def test_a_forgotten_text_is_in_no_file_and_no_other_process(emr, token, tmp_path):
    emr.run("import_memories", notes(tmp_path, 300), "--ledger", "ops")
    with emr.serving() as (url, _):

        def post(route, **body):
            return call(f"{url}api/v1/{route}", token, body)

        fields = {
            "subject": "zebrasafe",
            "tags": ["zebratag"],
            "evidence": ["zebramemo"],
            "metadata": {"zebrakey": 1},
        }
        post("memories", id="secret", content="The vault word is zebraone. " * 250, **fields)
        call(f"{url}api/v1/memories/secret", token, {"content": "The vault word is zebratwo."}, "PATCH")
        for query in ("What is the vault word?", "Is it zebraone or zebratwo?"):
            turn = post("excite", query=query, session_key="s")
            post(f"recalls/{turn['recall_id']}/feedback", judgement="return", memory_id="secret")
        post("consolidate", session_key="s")
        post("correct", memory_ids=["secret"], reason="It is zebrathree.")
        # These move the secret's rows about within the file.
        post("batch", memories=[{"content": f"Filler {number}"} for number in range(60)])
        assert any(b"zebra" in file.read_bytes() for file in emr.data_dir.iterdir())

        finish(emr.start_script("from memory.curation import *; forget_memory(get_ledger('ops'), 'secret')"))
        assert [file.name for file in emr.data_dir.iterdir() if b"zebra" in file.read_bytes()] == []
        assert post("recall", query="What is the vault word?")["abstained"]
        assert "zebra" not in str(call(f"{url}api/v1/working-sets/s", token))


def refusal(emr, *arguments, wrapper=(), **options):
    command = [*wrapper, sys.executable, ROOT / "manage.py", *arguments]
    done = subprocess.run(
        command, env=emr.environment, capture_output=True, text=True, check=False, **options
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


@pytest.mark.sqlite_only
@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of another process's files")
def test_a_full_disk_is_a_clear_error_and_loses_nothing(emr, token, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    emr.run("configure_ledger", "ops", "profile=lexical")
    arguments = "import_memories", notes(tmp_path, 3000), "--ledger", "ops"
    assert "disk is not full" in refusal(emr, *arguments, preexec_fn=fill_disk)
    emr.run(*arguments)
    assert "Cannot write" in refusal(emr, "backup", tmp_path / "backup", preexec_fn=fill_disk)
    assert not list(tmp_path.glob("*backup*"))

    with emr.serving() as (url, _):
        resource.prlimit(emr.server.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        with pytest.raises(HTTPError, match="503") as failure:
            call(f"{url}api/v1/memories", token, {"content": "Refused"})
        assert b"disk is not full" in failure.value.read()
        resource.prlimit(emr.server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        call(f"{url}api/v1/memories", token, {"content": "Accepted"})
    assert len(exported(emr)) == 3001
    assert "ops: sound" in emr.run("check_ledgers")


@pytest.mark.sqlite_only
def test_a_read_only_data_folder_is_a_clear_error(emr, token, tmp_path):
    # Root ignores permissions until it gives that power up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (
        os.geteuid() == 0
    )
    arguments = "import_memories", notes(tmp_path, 3), "--ledger", "ops"
    for path, cause in ((emr.data_dir / "emr.sqlite3", "can be written to"), (emr.data_dir, "EMR_DATA_DIR")):
        subprocess.run(["chmod", "-R", "a-w", path], check=True)
        assert cause in refusal(emr, *arguments, wrapper=unprivileged)
    subprocess.run(["chmod", "-R", "u+w", emr.data_dir], check=True)
    assert "3 new" in emr.run(*arguments)


def test_a_damaged_model_is_named_and_the_ledger_goes_on_lexically(emr, token, tmp_path, models):
    emr.run("import_memories", notes(tmp_path, 3), "--ledger", "ops")
    folder = copy_english_models(tmp_path / "models", "*.safetensors")
    (folder / f"{models.embedder.name}.tensors").write_bytes(b"torn")
    (folder / "sentence-transformers--all-MiniLM-L6-v2" / "model.safetensors").write_bytes(b"torn")
    emr.environment |= {"EMR_MODEL_DIR": str(folder), "HF_HUB_OFFLINE": "1"}
    assert "model.safetensors is not the pinned file" in refusal(emr, "fetch_models")
    reply = json.loads(emr.run("recall", "c2", "--ledger", "ops", "--json"))
    assert (reply["profile"], reply["bundle"][0]["memory_id"]) == ("lexical", "n2")
