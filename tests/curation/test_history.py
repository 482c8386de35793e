"""History that an earlier version wrote stays usable when memories gain or rename a field."""

import pytest

from memory.curation.editing import restore_revision
from memory.curation.inspection import inspect_ledger
from memory.errors import InvalidError
from memory.models import snapshots
from memory.retrieval import explain
from tests.ledgers import ask, edit, remember


def rewrite_history(ledger, change):
    for revision in ledger.memories.get().revisions.all():
        change(revision.snapshot)
        revision.save()


def assert_history_works(ledger, memory, recall_id, client):
    assert inspect_ledger(ledger) == {}
    assert explain(ledger, recall_id, memory.id).passed
    assert client.get(f"/ledgers/team/memories/{memory.id}/").status_code == 200
    first = ledger.memories.get().revisions.first()
    assert restore_revision(ledger, memory.id, first, 2, by="ana").memory.content == memory.content


@pytest.fixture
def edited(ledger):
    memory = remember(ledger, "The relay listens on port 3479.", subject="relay")
    recall_id = ask(ledger, "relay port").recall_id
    edit(ledger, memory, content="The relay listens on port 3480.")
    return memory, recall_id


@pytest.mark.parametrize("field", ["format", "session_id", "metadata", "valid_until"])
def test_snapshots_from_before_a_field_existed(ledger, edited, admin_client, field):
    rewrite_history(ledger, lambda snapshot: snapshot.pop(field))
    assert_history_works(ledger, *edited, admin_client)


def test_snapshots_from_before_a_field_was_renamed(ledger, edited, admin_client, monkeypatch):
    rewrite_history(ledger, lambda snapshot: snapshot.update(topic=snapshot.pop("subject")))
    monkeypatch.setattr(snapshots, "UPGRADES", [lambda old: old | {"subject": old["topic"]}])
    assert_history_works(ledger, *edited, admin_client)


def test_a_snapshot_of_a_later_format_is_refused(ledger, edited):
    with pytest.raises(InvalidError, match="format 2"):
        snapshots.read_snapshot(snapshots.write_snapshot(edited[0]) | {"format": 2})
