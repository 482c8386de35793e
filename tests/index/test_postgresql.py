import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from bench.data.crowd import load_crowd
from bench.data.scratch import scratch_database
from bench.data.suite import load_suite
from bench.quality.runner import run_suite
from bench.quality.summary import summarise
from memory.index import pgvector
from memory.index.cache import current_index
from tests.ledgers import ask, remember
from tests.processes import Installation, call

pytestmark = pytest.mark.postgresql_only


def test_a_write_through_one_server_is_recalled_through_another_at_once(emr):
    emr.run("create_ledger", "ops")
    token, other = (
        emr.token("ops"),
        Installation(emr.data_dir.with_name("other"), emr.environment["DATABASE_URL"]),
    )
    with emr.serving() as (first, _), other.serving() as (second, _):
        for number in range(10):
            first, second = second, first
            fact = call(f"{first}api/v1/memories", token, {"content": f"Crate c{number} is in the loft."})
            assert (
                call(f"{second}api/v1/recall", token, {"query": f"c{number}"})["bundle"][0]["memory_id"]
                == fact["id"]
            )
            call(f"{second}api/v1/memories/{fact['id']}", token, method="DELETE")
            assert call(f"{first}api/v1/recall", token, {"query": f"c{number}"})["abstained"]


def test_recalls_and_forgetting_at_one_moment_both_succeed(emr):
    with emr.serving("--demo") as (url, _), ThreadPoolExecutor() as askers:
        token, done = emr.token("demo"), threading.Event()

        def keep_asking():
            while not done.is_set():
                call(f"{url}api/v1/excite", token, {"query": "crate", "session_key": "s"})

        asking = [askers.submit(keep_asking) for _ in range(3)]
        try:
            for number in range(30):
                call(
                    f"{url}api/v1/memories",
                    token,
                    {"id": "crate", "content": f"The crate holds {number} jars."},
                )
                call(f"{url}api/v1/memories/crate", token, method="DELETE")
        finally:
            done.set()
        assert [asker.exception() for asker in asking] == [None] * 3


def test_an_installation_moves_from_sqlite(emr, tmp_path):
    old = Installation(tmp_path / "old")
    with old.serving("--demo") as (url, _):
        token = old.token("demo")
        asked = call(f"{url}api/v1/excite", token, {"query": "llm-gateway port", "session_key": "s"})
    old.run("backup", tmp_path / "backup")
    emr.run("restore", tmp_path / "backup")

    exports = [one.run("export_memories", "--ledger", "demo").splitlines() for one in (old, emr)]
    assert list(map(json.loads, exports[0])) == list(map(json.loads, exports[1]))
    assert "demo: sound" in emr.run("check_ledgers")
    with emr.serving() as (url, _):
        assert call(f"{url}api/v1/recalls/{asked['recall_id']}/explain/gateway-address", token)["passed"]
        assert call(f"{url}api/v1/working-sets/s", token)["stm"] == asked["stm"]
        assert call(f"{url}api/v1/memories", token, {"content": "Moved in."})["version"] == 1


def test_filters_apply_within_the_index_scan_and_no_vectors_are_held(db, models, monkeypatch):
    monkeypatch.setattr(pgvector, "COMPARED_EXACTLY", 0)
    ledger = load_crowd(300, "semantic")
    for number in range(60):
        remember(ledger, f"I earn my living as a pastry chef, year {number}.", user_id="ben")
    hers = remember(ledger, "Imani works as a pastry chef.", user_id="ana")
    with connection.cursor() as cursor:
        # On so small a table the planner would read it all.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off")
        index = current_index(ledger, "english", models.embedder)
        [asked] = models.embedder.embed(["Who earns a living as a pastry chef?"])
        found = index.vectors.closest(asked, index.mask("user", ["", "ana"]), 5)
        cursor.execute("SELECT pg_stat_get_xact_numscans('closest_windows'::regclass)")
        assert cursor.fetchone()[0] > 0
    assert (len(found), next(iter(found))) == (5, index.slots[hers.id])
    assert isinstance(index.vectors, pgvector.DatabaseVectors)
    assert ask(ledger, "What is Imani's job?", user_id="ana").ids == [hers.id]


@pytest.mark.parametrize("profile", ["lexical", "semantic"])
def test_a_suite_scores_the_same_on_both_databases(db, models, profile):
    def figures():
        measured = summarise([run_suite(load_suite("core"), profile)]).figures["all"]
        return {name: figure.value for name, figure in measured.items()}

    with scratch_database():
        on_sqlite = figures()
    assert figures() == pytest.approx(on_sqlite, abs=0.01)
