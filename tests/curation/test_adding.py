import pytest

from memory.curation import add_memory, archive_memory
from memory.errors import IdTakenError, InvalidError
from tests.ledgers import TRUSTED, remember, stored, write


def test_content_is_the_only_required_field(ledger):
    memory = add_memory(ledger, "Ana likes tea").memory
    assert (memory.type, memory.status, memory.confidence, memory.version) == ("fact", "draft", 0.5, 1)
    assert stored(ledger, memory.id) == memory


def test_a_repeat_returns_the_stored_memory(ledger):
    first = write(ledger, "Ana likes tea")
    repeats = [write(ledger, text) for text in ("Ana likes tea", "Ana likes tea ", "ANA  likes\ttea")]
    assert [(repeat.created, repeat.memory.id) for repeat in repeats] == [(False, first.memory.id)] * 3
    assert ledger.memories.count() == 1


@pytest.mark.parametrize("difference", [{"subject": "drinks"}, {"user_id": "ana"}, {"id": "own"}])
def test_another_subject_user_or_id_is_no_repeat(ledger, difference):
    remember(ledger, "Ana likes tea")
    assert write(ledger, "Ana likes tea", **difference).created


def test_a_retired_memory_can_be_said_again(ledger):
    archive_memory(ledger, remember(ledger, "Ana likes tea").id)
    remember(ledger, "Ana likes tea", valid_until="2020-01-01")
    remember(ledger, "Ana likes mate", supersedes=remember(ledger, "Ana likes tea").id)
    assert write(ledger, "Ana likes tea").created
    assert ledger.memories.count() == 5


def test_a_known_id_is_skipped_when_equal_and_refused_when_not(ledger):
    remember(ledger, "Ana likes tea", id="m")
    assert not write(ledger, "Ana likes tea", id="m").created
    with pytest.raises(IdTakenError):
        write(ledger, "Ana likes coffee", id="m")
    with pytest.raises(IdTakenError):
        write(ledger, "Ana likes tea", id="m", user_id="bo")


def test_a_memory_that_can_never_pass_gets_a_warning(ledger):
    assert "never pass" in write(ledger, "A rumour", confidence=0.1).warnings[0]
    assert "valid_until" in write(ledger, "Old news", valid_until="2020-01-01").warnings[0]
    assert write(ledger, "A plain draft").warnings == []


def test_a_refused_write_leaves_nothing_behind(ledger):
    with pytest.raises(InvalidError, match="supersedes"):
        write(ledger, "Ana lives in Rome.", supersedes="missing", evidence=["a letter"])
    assert not ledger.memories.exists()
    assert not ledger.changes.exists()


def test_a_repeat_can_add_the_supersession_it_forgot(ledger):
    oslo, rome = remember(ledger, "Ana lives in Oslo."), remember(ledger, "Ana lives in Rome.")
    write(ledger, "Ana lives in Rome.", supersedes=oslo.id)
    assert stored(ledger, oslo.id).superseded_by == rome.id


def test_a_draft_cannot_unseat_a_verified_memory_by_repeating_another(ledger):
    oslo = remember(ledger, "Ana lives in Oslo.", **TRUSTED)
    remember(ledger, "Lunch is at noon.", **TRUSTED)
    assert "only an editor" in write(ledger, "Lunch is at noon.", supersedes=oslo.id).warnings[1]
    assert stored(ledger, oslo.id).superseded_by is None
