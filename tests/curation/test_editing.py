import pytest

from memory.curation import archive_memory, configure_ledger, link_memories, verify_memory
from memory.errors import InvalidError, VersionConflictError
from tests.ledgers import edit, remember, stored, write


def test_an_edit_changes_only_what_it_names_and_raises_the_version(ledger):
    memory = remember(
        ledger, "Port 1", subject="relay", tags=["net"], evidence=["a"], valid_until="2999-01-01"
    )
    edited = edit(ledger, memory, content="Port 2", valid_until=None)
    assert (edited.content, edited.valid_until, edited.version) == ("Port 2", None, 2)
    assert (edited.subject, edited.tags, edited.evidence) == (memory.subject, memory.tags, memory.evidence)
    assert edited.created_at == memory.created_at < edited.updated_at
    assert not write(ledger, "port 2", subject="relay").created


def test_an_edit_that_changes_nothing_keeps_the_version(ledger):
    memory = remember(ledger, "Port 1", evidence=["a"])
    assert edit(ledger, memory, content="Port 1", evidence=["a"]) == memory


def test_a_stale_edit_is_refused(ledger):
    memory = remember(ledger, "Port 1")
    edit(ledger, memory, content="Port 2", expected_version=1)
    with pytest.raises(VersionConflictError, match="version 2"):
        edit(ledger, memory, content="Port 3", expected_version=1)
    assert stored(ledger, memory.id).content == "Port 2"


def test_history_keeps_who_when_why_and_what(ledger):
    memory = remember(ledger, "Port 1")
    edit(ledger, memory, content="Port 2", reason="It moved")
    verify_memory(ledger, memory.id, by="imani", reason="Checked")
    archive_memory(ledger, memory.id, by="tomas")
    revisions = ledger.memories.named(memory.id).revisions.all()
    assert [(r.version, r.action, r.actor, r.reason, r.snapshot["content"]) for r in revisions] == [
        (1, "added", "python", "", "Port 1"),
        (2, "edited", "python", "It moved", "Port 2"),
        (3, "verified", "imani", "Checked", "Port 2"),
        (4, "archived", "tomas", "", "Port 2"),
    ]
    assert memory.created_at <= revisions[0].at < revisions[3].at


def test_a_linked_memory_cannot_change_hands(ledger):
    first, second = remember(ledger, "One", user_id="ana"), remember(ledger, "Two", user_id="ana")
    link_memories(ledger, first.id, "relates", second.id)
    with pytest.raises(InvalidError, match="user_id"):
        edit(ledger, first, user_id="bo")


def test_settings_are_validated_and_only_choices_are_stored(ledger):
    configure_ledger(ledger, min_top_score="0.1", log_days=5)
    configure_ledger(ledger, log_days=None)
    with pytest.raises(InvalidError, match="language"):
        configure_ledger(ledger, language="klingon")
    assert ledger.settings == {"profile": "lexical", "min_top_score": 0.1}
