"""What every format shares: the preview, bad rows, interruption and undoing."""

import pytest

from memory.curation import unlink_memories
from memory.curation.undoing import undo_import
from memory.errors import InvalidError
from memory.transfer import import_memories
from memory.transfer.importing import storing
from tests.ledgers import TRUSTED, ask, remember, stored, write_jsonl

ROWS = [
    {"id": "oslo", "content": "Ana lives in Oslo.", "subject": "Ana's home"},
    {"content": "Lunch is at noon.", "links": [{"kind": "relates", "target": "rome"}]},
    {"id": "rome", "content": "Ana lives in Rome.", "subject": "Ana's home", "supersedes": "oslo"},
]


@pytest.fixture
def path(tmp_path):
    return write_jsonl(tmp_path / "rows.jsonl", *ROWS)


def test_the_preview_sorts_rows_into_new_duplicate_conflicting_and_rejected(ledger, path):
    remember(ledger, "lunch is at  noon.")
    remember(ledger, "The relay listens on port 3479.", id="relay", subject="relay")
    rival = {"content": "The relay listens on port 9000.", "subject": "relay"}
    write_jsonl(path, *ROWS, rival, {"content": ""})
    preview = import_memories(path, ledger.name, dry_run=True, skip_bad_rows=True)
    assert (preview.new, preview.duplicates, ledger.memories.count()) == (3, 1, 2)
    assert list(map(str, preview.conflicting)) == ["line 4: conflicts with relay"]
    assert [problem.place.line for problem in preview.rejected] == [5]


def test_skipping_a_bad_row_also_skips_those_that_name_it(ledger, path):
    write_jsonl(path, ROWS[0], ROWS[1], ROWS[2] | {"confidence": 7})
    summary = import_memories(path, ledger.name, skip_bad_rows=True)
    assert ([problem.place.line for problem in summary.rejected], summary.new) == ([2, 3], 1)


def test_a_second_import_does_not_put_back_a_link_that_an_editor_removed(ledger, path):
    import_memories(path, ledger.name)
    unlink_memories(ledger, "rome", "supersedes", "oslo")
    import_memories(path, ledger.name)
    assert stored(ledger, "oslo").superseded_by is None


def test_an_interrupted_import_is_finished_by_running_it_again_and_undone_as_one(ledger, path, monkeypatch):
    def interrupt_the_third(batch, arrivals, embeddings):
        if arrivals[0].id == "rome":
            raise KeyboardInterrupt
        store_memories(batch, arrivals, embeddings)

    store_memories = storing.store_memories
    monkeypatch.setattr(storing, "BATCH_SIZE", 1)
    with monkeypatch.context() as patch:
        patch.setattr(storing, "store_memories", interrupt_the_third)
        with pytest.raises(KeyboardInterrupt):
            import_memories(path, ledger.name)
    summary = import_memories(path, ledger.name)
    assert (summary.new, summary.duplicates, len(stored(ledger, "rome").links)) == (1, 2, 2)
    assert undo_import(ledger, summary.import_id) == 3


def test_undoing_leaves_what_was_there_and_brings_back_what_was_replaced(ledger, path):
    remember(ledger, "Ana lives in Oslo.", id="oslo")
    remember(ledger, "Parking is free.", **TRUSTED)
    before = ledger.memories.records()
    assert undo_import(ledger, import_memories(path, ledger.name).import_id) == 2
    assert ledger.memories.records() == before
    assert ask(ledger, "Ana").ids == ["oslo"]
    assert import_memories(path, ledger.name).new == 2


def test_undoing_does_not_revive_what_a_later_write_has_left_behind(ledger, path):
    remember(ledger, "Ana lives in Oslo.", id="oslo")
    summary = import_memories(path, ledger.name)
    remember(ledger, "Ana lives in Lima.", id="lima", supersedes="rome")
    undo_import(ledger, summary.import_id)
    assert ask(ledger, "Ana").ids == ["lima"]


def test_undoing_again_leaves_a_later_import_of_the_same_file(ledger, path):
    undo_import(ledger, first := import_memories(path, ledger.name).import_id)
    import_memories(path, ledger.name)
    assert (undo_import(ledger, first), ledger.memories.count()) == (0, 3)


def test_a_broken_chain_is_rejected_to_its_end(ledger, path):
    write_jsonl(path, *({"id": f"m{n}", "content": "Step", "supersedes": f"m{n - 1}"} for n in range(50)))
    causes = [one.cause for one in import_memories(path, ledger.name, skip_bad_rows=True).rejected]
    assert (len(causes), causes[-1]) == (50, "supersedes: 'm48' is itself rejected.")


def test_an_import_stops_when_it_is_undone(ledger, path, monkeypatch):
    def undone_meanwhile(plan):
        undo_import(ledger, ledger.imports.get().pk)
        return {}

    monkeypatch.setattr(storing, "_links_by_batch", undone_meanwhile)
    with pytest.raises(InvalidError, match="undone"):
        import_memories(path, ledger.name)
    assert not ledger.memories.exists()
