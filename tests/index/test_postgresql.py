import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from django.db import connection

from bench.data.crowd import load_crowd
from bench.data.scratch import scratch_database
from bench.data.suite import load_suite
from bench.quality.runner import run_suite
from bench.quality.summary import summarise
from memory.curation import NewMemory
from memory.curation.adding import unsaved_memory
from memory.db import versions
from memory.errors import UnavailableError
from memory.index import STORED_AS, pgvector
from memory.index.cache import current_index
from memory.models import Embedding, Memory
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


def store_vectors(ledger, windows_by_memory):
    """Returns a search over them."""
    memories = [
        unsaved_memory(NewMemory(content="A note"), f"n{n}", "") for n in range(len(windows_by_memory))
    ]
    for memory in memories:
        memory.ledger = ledger
    Embedding.objects.bulk_create(
        Embedding(
            memory=memory, window=window, vector=(one / np.linalg.norm(one)).astype(STORED_AS).tobytes()
        )
        for memory, windows in zip(Memory.objects.bulk_create(memories), windows_by_memory, strict=True)
        for window, one in enumerate(windows)
    )
    return pgvector.DatabaseVectors(np.array([memory.pk for memory in memories]), "english")


def test_the_planner_itself_chooses_the_index_and_a_second_scan_gets_past_long_memories(ledger, monkeypatch):
    noise = np.random.default_rng(0)
    basis = noise.normal(size=(12, 384))
    asked = (basis[0] / np.linalg.norm(basis[0])).astype(np.float32)
    long_memory = basis[0] + 0.1 * noise.normal(size=(40, 12)) @ basis
    search = store_vectors(ledger, [long_memory, *(noise.normal(size=(8000, 1, 12)) @ basis)])
    everything = np.ones(search.covers, np.bool_)
    exact = search.closest(asked, everything, 5, exact=True)

    compared, compare = [], pgvector.DatabaseVectors._exact
    monkeypatch.setattr(
        pgvector.DatabaseVectors, "_exact", lambda *given: compared.append(len(given[2])) or compare(*given)
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE memory_embedding")
        assert list(search.closest(asked, everything, 5)) == list(exact)
        cursor.execute("SELECT pg_stat_get_xact_numscans('closest_windows'::regclass)")
        assert cursor.fetchone()[0] >= 2
    assert compared[0] < 200


@pytest.mark.parametrize(
    ("found", "message"),
    [([], "has no pgvector"), ([("0.7.4", "0.8.1")], "has pgvector 0.7.4.*ALTER EXTENSION")],
)
def test_a_missing_or_old_pgvector_is_named_at_start(db, monkeypatch, found, message):
    versions.require_pgvector()
    monkeypatch.setattr(versions, "select_rows", lambda sql: found)
    with pytest.raises(UnavailableError, match=message):
        versions.require_pgvector()
