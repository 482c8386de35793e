import pytest

from memory.curation import archive_memory, link_memories, unlink_memories, verify_memory
from memory.errors import InvalidError, NotFoundError, VersionConflictError
from tests.ledgers import TRUSTED, ask, edit, remember, stored


def test_supersession_cannot_form_a_circle(ledger):
    remember(ledger, "One", id="a")
    remember(ledger, "Two", id="b", supersedes="a")
    remember(ledger, "Three", id="c", supersedes="b")
    for target in "ac":
        with pytest.raises(InvalidError, match="itself"):
            link_memories(ledger, "a", "supersedes", target)


def test_one_user_cannot_retire_a_shared_memory_or_link_to_anothers(ledger):
    remember(ledger, "Shared", id="shared")
    remember(ledger, "Ana's", id="ana", user_id="ana")
    remember(ledger, "Bo's", id="bo", user_id="bo")
    with pytest.raises(InvalidError, match="user_id"):
        link_memories(ledger, "ana", "supersedes", "shared")
    with pytest.raises(InvalidError, match="two users"):
        link_memories(ledger, "ana", "relates", "bo")


def test_archiving_a_successor_revives_nothing_but_unlinking_does(ledger):
    remember(ledger, "Relay one", id="old", **TRUSTED)
    remember(ledger, "Relay two", id="new", supersedes="old", **TRUSTED)
    archive_memory(ledger, "new")
    assert ask(ledger, "relay").abstained
    unlink_memories(ledger, "new", "supersedes", "old")
    assert ask(ledger, "relay").ids == ["old"]


def test_a_revised_proposal_keeps_its_claim(ledger):
    remember(ledger, "Relay one", id="old", **TRUSTED)
    remember(ledger, "Relay two", id="first", supersedes="old")
    remember(ledger, "Relay three", id="second", supersedes="first")
    assert ask(ledger, "relay").ids == ["old"]
    verify_memory(ledger, "second")
    assert ask(ledger, "relay").ids == ["second"]


def test_a_symmetric_link_is_one_link_from_either_end(ledger):
    remember(ledger, "One", id="a")
    remember(ledger, "Two", id="b")
    link_memories(ledger, "a", "relates", "b")
    link_memories(ledger, "b", "relates", "a")
    assert len(stored(ledger, "a").links) == 1
    assert unlink_memories(ledger, "b", "relates", "a").links == ()
    with pytest.raises(NotFoundError):
        unlink_memories(ledger, "a", "relates", "b")


def test_a_claim_added_after_the_editor_read_the_draft_makes_their_edit_stale(ledger):
    remember(ledger, "Relay one", id="old", **TRUSTED)
    as_read = remember(ledger, "Lunch is at noon.")
    edit(ledger, as_read, supersedes="old")
    with pytest.raises(VersionConflictError):
        edit(ledger, as_read, status="verified", expected_version=as_read.version)


def test_verifying_an_outdated_proposal_does_not_let_its_revision_in(ledger):
    remember(ledger, "Relay one", id="old", **TRUSTED)
    remember(ledger, "Relay two", id="first", supersedes="old")
    remember(ledger, "Relay three", id="second", supersedes="first")
    assert "superseded by second" in verify_memory(ledger, "first").warnings[0]
    assert ask(ledger, "relay").ids == ["old"]


def test_a_draft_only_proposes_to_replace_an_archived_memory(ledger):
    remember(ledger, "Relay one", id="old", status="archived")
    remember(ledger, "Relay two", supersedes="old")
    verify_memory(ledger, "old")
    assert ask(ledger, "relay").ids == ["old"]


def test_new_content_voids_a_ruling_that_the_old_was_compatible(ledger):
    kept, draft = remember(ledger, "Dana drives.", **TRUSTED), remember(ledger, "Dana cycles.")
    link_memories(ledger, kept.id, "compatible", draft.id)
    assert edit(ledger, draft, content="Dana never drives.").links == ()
    assert ask(ledger, "Dana drives").ids == [kept.id]
