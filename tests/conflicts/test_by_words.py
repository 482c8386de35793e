import pytest

from memory.curation import archive_memory, link_memories, verify_memory
from memory.retrieval import explain
from tests.ledgers import TRUSTED, ask, remember, write

HOME = {"subject": "Ana's home"}


def listed(reply):
    return [set(conflict.memory_ids) for conflict in reply.conflicts]


@pytest.mark.parametrize("status", ["draft", "verified"])
def test_equals_are_both_withheld_and_both_shown(ledger, status):
    oslo = remember(ledger, "Ana lives in Oslo.", status=status, **HOME)
    rome = remember(ledger, "Ana lives in Rome.", status=status, **HOME)
    remember(ledger, "Ana lives well.")
    reply = ask(ledger, "Where does Ana live?")
    assert (reply.verdict, reply.abstained, reply.bundle) == ("disputed", True, [])
    assert listed(reply) == [{oslo.id, rome.id}]
    assert set(reply.conflicts[0].contents) == {oslo.content, rome.content}
    assert all(text in reply.context for text in (oslo.content, rome.content, "unresolved"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Dana is allergic to penicillin.", "Dana is not allergic to penicillin."),
        ("Dana drives.", "Dana doesn't drive."),
        ("Dana smokes.", "Dana no longer smokes."),
    ],
)
def test_a_negation_conflicts_without_a_subject(ledger, first, second):
    remember(ledger, first)
    receipt = write(ledger, second)
    assert receipt.created
    assert receipt.conflicts[0].contents == [second, first]
    assert ask(ledger, first).verdict == "disputed"


@pytest.mark.parametrize(
    ("subject", "first", "second"),
    [
        ("cache", "The API uses Redis.", "Redis listens on port 6379."),
        ("Noor", "Noor is allergic to peanuts.", "Noor is allergic to shellfish."),
        ("Ana", "Ana likes tea.", "Ana likes coffee."),
        ("Ana's home", "Ana lives in Oslo.", "Ana lives in Oslo, Norway."),
        ("Ana's home", "Ana lives in Oslo.", "Ana does not live in Rome."),
        ("", "Ana lives in Oslo.", "Ana lives in Rome."),
    ],
)
def test_true_facts_do_not_retire_each_other(ledger, subject, first, second):
    memory = remember(ledger, first, subject=subject)
    assert write(ledger, second, subject=subject).conflicts == []
    reply = ask(ledger, first)
    assert memory.id in reply.ids
    assert reply.conflicts == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The container listens on port 8080.", "The container listens on port 9090."),
        ("The interest rate is 4%.", "The interest rate is 5%."),
        ("The relay listens on 127.0.0.1:8080.", "The relay listens on 10.2.3.4:9090."),
        ("The relay uses port 3479 without TLS.", "The relay uses port 5000 without TLS."),
        ("Maintenance mode is on.", "Maintenance mode is off."),
        ("Take the pills before meals.", "Take the pills after meals."),
        ("The freezer is at -18 degrees.", "The freezer is at 18 degrees."),
    ],
)
def test_another_value_conflicts(ledger, first, second):
    remember(ledger, first, subject="topic")
    assert len(write(ledger, second, subject="topic").conflicts) == 1


def test_no_number_of_drafts_hides_a_dispute(ledger):
    for port in (3479, 5000):
        remember(ledger, f"The relay listens on port {port}.", subject="relay", **TRUSTED)
    for port in range(700, 715):
        remember(ledger, f"The relay listens on port {port}.", subject="relay", confidence=0)
    assert ask(ledger, "relay port").verdict == "disputed"


def test_a_verified_memory_is_served_in_place_of_the_draft_that_matched(ledger):
    oslo = remember(ledger, "Ana lives in Oslo.", **HOME, **TRUSTED)
    rome = remember(ledger, "Ana lives in Rome.", **HOME)
    for query in ("Where does Ana live?", "Rome"):
        reply = ask(ledger, query)
        assert (reply.ids, listed(reply)) == ([oslo.id], [{oslo.id, rome.id}])
        assert rome.id in reply.context
    assert "takes the place" in explain(ledger, reply.recall_id, oslo.id).reason


def test_a_draft_cannot_bring_in_one_side_of_a_dispute(ledger):
    oslo = remember(ledger, "Ana lives in Oslo.", **HOME, **TRUSTED)
    bern = remember(ledger, "Ana lives in Bern.", **HOME, **TRUSTED)
    remember(ledger, "Ana lives in Rome.", **HOME)
    reply = ask(ledger, "Rome")
    assert reply.verdict == "disputed"
    assert {oslo.id, bern.id} in listed(reply)


@pytest.mark.parametrize(
    ("hidden", "shown", "verdict"),
    [
        ("verified", "verified", "disputed"),
        ("verified", "draft", "related"),
        ("draft", "verified", "answered"),
    ],
)
def test_a_filter_does_not_hide_a_conflict(ledger, hidden, shown, verdict):
    oslo = remember(ledger, "Ana lives in Oslo.", status=hidden, **HOME)
    rome = remember(ledger, "Ana lives in Rome.", status=shown, tags=["new"], **HOME)
    reply = ask(ledger, "Where does Ana live?", tags_any=["new"])
    assert (reply.verdict, listed(reply)) == (verdict, [{oslo.id, rome.id}])
    assert oslo.id not in reply.ids


def test_a_lesser_dispute_does_not_block_a_better_answer(ledger):
    remember(ledger, "Ana lives in Oslo.", **HOME, **TRUSTED)
    remember(ledger, "Ana lives in Rome.", **HOME, **TRUSTED)
    cat = remember(ledger, "Ana lives with a cat.")
    reply = ask(ledger, "Does Ana live with a cat?")
    assert (reply.ids, len(reply.conflicts)) == ([cat.id], 1)
    assert "Oslo" not in reply.context
    assert ask(ledger, "cat").conflicts == []


def test_a_link_makes_a_conflict_and_an_editor_settles_it(ledger):
    oslo = remember(ledger, "Ana lives in Oslo.")
    rome = remember(ledger, "She moved to Rome.")
    link_memories(ledger, rome.id, "contradicts", oslo.id)
    assert ask(ledger, "Oslo").verdict == "disputed"
    link_memories(ledger, oslo.id, "compatible", rome.id)
    assert ask(ledger, "Oslo").ids == [oslo.id]


def test_compatible_overrides_the_rule(ledger):
    oslo = remember(ledger, "Ana lives in Oslo.", **HOME)
    rome = remember(ledger, "Ana lives in Rome.", **HOME)
    link_memories(ledger, oslo.id, "compatible", rome.id)
    assert set(ask(ledger, "Where does Ana live?").ids) == {oslo.id, rome.id}


def test_superseding_leaves_only_the_new_memory(ledger):
    oslo = remember(ledger, "Ana lives in Oslo.", **HOME)
    rome = remember(ledger, "Ana lives in Rome.", supersedes=oslo.id, **HOME)
    reply = ask(ledger, "Where does Ana live?")
    assert (reply.ids, reply.conflicts) == ([rome.id], [])


@pytest.mark.parametrize(("decide", "winner"), [(verify_memory, "new"), (archive_memory, "old")])
def test_a_proposal_is_a_conflict_until_an_editor_decides(ledger, decide, winner):
    remember(ledger, "Ana lives in Oslo.", id="old", **TRUSTED)
    remember(ledger, "Ana has moved to a flat in Rome.", id="new", supersedes="old")
    reply = ask(ledger, "Ana")
    assert (reply.ids, listed(reply)) == (["old"], [{"old", "new"}])
    decide(ledger, "new")
    reply = ask(ledger, "Ana")
    assert (reply.ids, reply.conflicts) == ([winner], [])
