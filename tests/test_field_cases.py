"""Faults that users of other memory systems have reported.

Those that need more than a ledger are elsewhere: locking and forgetting across processes in
`promises/`, another model in `index/`, strings in `mcp/test_tools.py`, and other languages in
`relevance/test_languages.py`.
"""

from datetime import timedelta

import pytest
from django.utils import timezone

from memory.curation import link_memories
from memory.errors import NotFoundError
from memory.retrieval import explain
from memory.retrieval.output.log import read_log
from memory.transfer import export_memories, import_memories
from tests.ledgers import ask, remember, write, write_jsonl


@pytest.fixture
def ledger(ledger_of_each_profile):
    return ledger_of_each_profile


@pytest.mark.parametrize(
    ("memory", "query", "verdict"),
    [
        ("Deploys run on Fridays.", "pizza recipe?", "nothing"),
        ("Mailbridge serves IMAP on 1143.", "mailbridge", "answered"),
        ("会议室的投影仪坏了", "投影仪", "answered"),
        ("Deploys run on Fridays.", 'what\'s the "budget", roughly? (c++ OR *)', "nothing"),
        (
            "The team met and talked about the week. " * 175 + "The gate code is 4417.",
            "What is the gate code?",
            "answered",
        ),
    ],
    ids=["off topic", "right answer hidden", "no spaces", "punctuation", "long text"],
)
def test_one_memory_and_one_question(ledger, memory, query, verdict):
    remember(ledger, memory)
    assert ask(ledger, query).verdict == verdict


def test_one_shared_word(semantic_ledger):
    remember(semantic_ledger, "The bank holiday is on Monday.")
    assert ask(semantic_ledger, "river bank erosion").abstained


def test_a_typo(semantic_ledger):
    remember(semantic_ledger, "The dentist is on Monday.")
    assert ask(semantic_ledger, "When is the dentsit?").verdict == "answered"


def test_two_true_values(semantic_ledger):
    ids = {
        remember(semantic_ledger, f"Noor is allergic to {food}.", subject="Noor").id
        for food in ("peanuts", "shellfish")
    }
    assert set(ask(semantic_ledger, "What is Noor allergic to?").ids) == ids


def test_only_function_words(ledger):
    remember(ledger, "This is what it is.")
    reply = ask(ledger, "what is the")
    assert (reply.verdict, "only function words" in reply.abstention_reason) == ("nothing", True)


def test_duplicates(ledger):
    assert (
        len({remember(ledger, text).id for text in ("Ana likes tea", "Ana likes tea", "Ana likes tea ")}) == 1
    )


def test_a_correction_is_not_a_duplicate(ledger):
    remember(ledger, "Dana is allergic to penicillin.")
    assert write(ledger, "Dana is not allergic to penicillin.").created
    assert ask(ledger, "Is Dana allergic to penicillin?").verdict == "disputed"


def test_old_and_new_are_not_both_served_here_or_after_an_export(ledger, other_ledger, tmp_path):
    oslo, rome = (
        remember(ledger, f"Ana lives in {city}.", subject="Ana's home") for city in ("Oslo", "Rome")
    )
    assert ask(ledger, "Where does Ana live?").verdict == "disputed"
    link_memories(ledger, rome.id, "supersedes", oslo.id)
    (path := tmp_path / "export").write_text("".join(export_memories(ledger)))
    import_memories(path, other_ledger.name)
    assert (
        ask(ledger, "Where does Ana live?").ids == ask(other_ledger, "Where does Ana live?").ids == [rome.id]
    )


def test_true_facts_do_not_retire_each_other(ledger):
    remember(ledger, "The API uses Redis.", subject="cache")
    assert write(ledger, "Redis listens on port 6379.", subject="cache").conflicts == []
    assert ledger.memories.live(timezone.now()).count() == 2


def test_filters_come_before_the_cut(ledger, tmp_path):
    old = [{"content": f"Deploy {number} went well.", "age_hours": 100 + number} for number in range(300)]
    import_memories(write_jsonl(tmp_path / "old", *old), ledger.name)
    today = remember(ledger, "The deploy of the billing service was rolled back.")
    since = timezone.now() - timedelta(hours=1)
    assert ask(ledger, "deploy", created_after=since, max_memories=5).ids == [today.id]


def test_time_zones(ledger, tmp_path):
    row = {"id": "late", "content": "The audit is done.", "created_at": "2026-03-01T19:00:00-08:00"}
    import_memories(write_jsonl(tmp_path / "row", row), ledger.name)
    assert ask(ledger, "audit", created_after="2026-03-02T00:00:00Z").ids == ["late"]


def test_nothing_leaks_between_ledgers_or_users(ledger, other_ledger):
    def seen():
        reply = ask(ledger, "What is the door code?", user_id="ana")
        return (
            reply.ids,
            reply.related,
            reply.conflicts,
            read_log(ledger, reply.recall_id).question,
            reply.recall_id,
        )

    remember(ledger, "The door code is 1111.", id="anas", subject="door", user_id="ana")
    shared = remember(ledger, "The door is green.")
    alone = seen()
    remember(other_ledger, "The door code is 2222.", id="theirs", subject="door")
    remember(ledger, "The door code is 3333.", id="bens", subject="door", user_id="ben")
    link_memories(ledger, "bens", "relates", shared.id)
    *crowded, recall_id = seen()
    assert (tuple(crowded), crowded[0]) == (alone[:-1], ["anas"])
    for memory_id in ("theirs", "bens"):
        with pytest.raises(NotFoundError):
            explain(ledger, recall_id, memory_id)
