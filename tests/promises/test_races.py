"""Each test makes one race happen, by running the other party at the worst moment."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from memory.curation import writing
from memory.curation.adding import store_memory
from memory.curation.forgetting import delete_memories
from memory.curation.inputs import NewMemory
from memory.db import select_rows
from memory.index import cache, current_index, drop_indexes
from memory.models import Import, ImportState
from memory.transfer import jobs
from memory.transfer.backups import back_up, restore
from tests.ledgers import remember
from tests.processes import wait_until


def test_a_write_during_a_rebuild_is_in_the_index_that_comes_out(ledger, monkeypatch):
    gone, read = remember(ledger, "The kiln is hot."), cache.entries_of
    drop_indexes()

    def read_and_then_write(memories, language):
        entries = list(read(memories, language))
        monkeypatch.undo()
        store_memory(ledger, NewMemory(id="late", content="The kiln is cold."), "test")
        with writing(ledger):
            delete_memories(ledger, ledger.memories.filter(public_id=gone.id))
        return entries

    monkeypatch.setattr(cache, "entries_of", read_and_then_write)
    assert list(current_index(ledger, "english").slots) == ["late"]


@pytest.mark.django_db(transaction=True)
def test_an_import_that_is_slow_to_check_goes_on_showing_that_it_is_alive(ledger, monkeypatch):
    batch = ledger.imports.create(name="notes", digest="", actor="test", state=ImportState.CHECKING)

    def check_slowly(*arguments, **options):
        Import.objects.update(heartbeat=timezone.now() - timedelta(hours=1))
        wait_until(lambda: not Import.objects.get().is_stalled, seconds=20)
        raise jobs.InvalidError("It was checked.")

    monkeypatch.setattr(jobs, "SECONDS_BETWEEN_HEARTBEATS", 0.05)
    monkeypatch.setattr(jobs, "check_files", check_slowly)
    jobs.perform_import.call(batch.pk)
    assert Import.objects.get().error == "It was checked."


@pytest.mark.postgresql_only
@pytest.mark.django_db(transaction=True)
def test_a_restore_waits_for_a_write_instead_of_deadlocking_with_it(ledger, tmp_path):
    remember(ledger, "The kiln is hot.", id="kept")
    back_up(tmp_path / "backup")
    began = threading.Event()

    def write_across_the_restore():
        with writing(ledger):
            began.set()
            wait_until(lambda: select_rows("SELECT 1 FROM pg_locks WHERE NOT granted"), seconds=60)
            store_memory(ledger, NewMemory(id="late", content="The kiln is cold."), "test")
        connection.close()

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write_across_the_restore)
        began.wait(30)
        restore(tmp_path / "backup", replace=True)
    writer.result()
    assert list(ledger.memories.values_list("public_id", flat=True)) == ["kept"]
