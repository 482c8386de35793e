import pytest

from memory.curation import archive_memory, link_memories, unlink_memories, verify_memory
from memory.errors import InvalidError, NotFoundError
from tests.ledgers import TRUSTED, ask, remember, stored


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
