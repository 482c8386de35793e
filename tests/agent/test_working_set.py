import random
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.agent import ExciteRequest, clear_working_set, consolidate, excite, read_working_set
from memory.curation import archive_memory, forget_memory, link_memories, verify_memory
from memory.errors import InvalidError
from memory.retrieval import explain
from tests.ledgers import TRUSTED, ask, edit, remember, stored
from tests.searching import everything_stored


def turn(ledger, query, now=None, **options):
    return excite(ledger, ExciteRequest.parse({"query": query, "session_key": "s", **options}), now=now)


@pytest.fixture
def relay(ledger):
    remember(ledger, "Lunch is served at noon.", id="lunch")
    return remember(ledger, "The relay listens on port 3479.", id="relay", subject="relay")


@pytest.mark.parametrize("days", [0, 30, 3650])
def test_what_passes_the_gate_is_promoted_at_any_age(ledger_of_each_profile, days):
    ledger = ledger_of_each_profile
    port = remember(ledger, "The relay listens on port 3479.", age=timedelta(days=days), type="task")
    result = turn(ledger, "Which port does the relay use?")
    assert (result.promoted, result.ids, result.budget_used) == ([port.id], [port.id], 8)
    assert explain(ledger, result.recall_id, port.id).passed


def test_a_linked_memory_is_not_promoted(ledger, relay):
    link_memories(ledger, "lunch", "relates", "relay")
    assert ask(ledger, "relay").ids == ["relay", "lunch"]
    assert turn(ledger, "relay", expand=True).ids == ["relay"]


def test_prior_entries_follow_the_matches_and_say_so(ledger, relay):
    turn(ledger, "relay")
    result = turn(ledger, "lunch")
    assert [(one.memory_id, one.via) for one in result.stm] == [("lunch", "match"), ("relay", "working_set")]
    assert (result.promoted, result.evicted) == (["lunch"], [])

    reply = ask(ledger, "lunch", session_key="s")
    assert [one.via for one in reply.bundle] == ["match", "working_set"]
    explanation = explain(ledger, reply.recall_id, "relay")
    assert (explanation.passed, explanation.tree.value) == (False, reply.bundle[1].activation)
    for options in ({}, {"session_key": "other"}, {"session_key": "s", "max_memories": 1}):
        assert ask(ledger, "lunch", **options).ids == ["lunch"]


def test_a_filter_applies_to_what_is_carried(ledger, relay):
    turn(ledger, "lunch")
    assert ask(ledger, "relay", session_key="s", subjects=["relay"]).ids == ["relay"]


def test_prior_entries_never_turn_an_abstention_into_an_answer(ledger, relay):
    turn(ledger, "relay")
    result = turn(ledger, "pizza recipe")
    assert (result.abstained, result.ids, result.promoted) == (True, ["relay"], [])
    assert "3479" not in result.context
    assert ask(ledger, "pizza recipe", session_key="s").bundle == []


def test_an_entry_fades_unless_it_matches_again(ledger, relay):
    turn(ledger, "relay"), turn(ledger, "lunch")
    evicted = [turn(ledger, "lunch").evicted for _ in range(9)]
    assert evicted == [[]] * 7 + [["relay"], []]


def test_the_budget_evicts_the_longest_idle_and_is_remembered(ledger, relay):
    remember(ledger, "Parking is behind the depot.", id="parking")
    turn(ledger, "relay", token_budget=15), turn(ledger, "lunch")
    result = turn(ledger, "parking")
    assert (result.ids, result.evicted, result.budget_used) == (["parking", "lunch"], ["relay"], 13)


def test_the_budget_always_holds(ledger):
    chance, words = random.Random(5), ["amber", "birch", "cedar", "delta", "ember"]
    memories = [remember(ledger, f"{word} " + "x" * chance.randrange(200), id=word) for word in words]
    for _ in range(40):
        word, budget = chance.choice(words), chance.randint(1, 90)
        result = turn(ledger, word, token_budget=budget)
        assert result.ids[0] == word
        assert sum(-(-len(one.content) // 4) for one in result.stm) == result.budget_used <= budget
        edit(ledger, memory := chance.choice(memories), content=f"{memory.id} " + "y" * chance.randrange(400))
        assert read_working_set(ledger, "s").budget_used <= budget


def test_it_expires_and_can_be_cleared(ledger, relay):
    turn(ledger, "relay")
    tomorrow = timezone.now() + timedelta(hours=25)
    assert read_working_set(ledger, "s", now=tomorrow).stm == []
    assert turn(ledger, "lunch", now=tomorrow).ids == ["lunch"]
    clear_working_set(ledger, "s")
    assert read_working_set(ledger, "s").stm == []


@pytest.mark.parametrize(
    "change",
    [
        lambda ledger: remember(ledger, "It moved.", supersedes="relay"),
        lambda ledger: remember(ledger, "The relay listens on port 9000.", subject="relay"),
        lambda ledger: archive_memory(ledger, "relay"),
        lambda ledger: forget_memory(ledger, "relay"),
        lambda ledger: edit(ledger, stored(ledger, "relay"), user_id="ana"),
    ],
    ids=["superseded", "disputed", "archived", "forgotten", "given to a user"],
)
def test_a_memory_leaves_at_once(ledger, relay, change):
    turn(ledger, "relay")
    change(ledger)
    assert read_working_set(ledger, "s").stm == []
    assert ask(ledger, "lunch", session_key="s").ids == ["lunch"]


def test_an_edit_shows_at_once(ledger, relay):
    turn(ledger, "relay")
    edit(ledger, relay, content="The relay listens on port 9000.")
    assert read_working_set(ledger, "s").stm[0].content.endswith("9000.")


def test_a_draft_cannot_push_out_a_verified_entry_but_is_named_beside_it(ledger, relay):
    verify_memory(ledger, "relay")
    turn(ledger, "relay")
    remember(ledger, "The relay listens on port 9000.", id="rival", subject="relay")
    for result in (read_working_set(ledger, "s"), ask(ledger, "lunch", session_key="s")):
        assert "relay" in result.ids
        assert [conflict.memory_ids for conflict in result.conflicts] == [["relay", "rival"]]


def test_users_and_ledgers_with_one_session_key_share_nothing(ledger, other_ledger):
    remember(ledger, "Drinks tea.", user_id="ana")
    assert turn(ledger, "tea", user_id="ana").promoted
    assert turn(ledger, "tea", user_id="ben").stm == turn(ledger, "tea").stm == []
    assert read_working_set(other_ledger, "s", user_id="ana").stm == []


def test_consolidating_twice_gives_one_draft_that_links_to_its_sources(ledger, relay):
    turn(ledger, "relay"), turn(ledger, "lunch")
    first = consolidate(ledger, "s")
    turn(ledger, "relay")
    second = consolidate(ledger, "s")
    assert (first.created, second.created, first.memory) == (True, False, second.memory)
    assert (first.memory.status, ledger.memories.count()) == ("draft", 3)
    assert first.memory.content == "Lunch is served at noon.\nThe relay listens on port 3479."
    assert {(link.source, link.kind) for link in first.memory.links} == {
        ("lunch", "supports"),
        ("relay", "supports"),
    }


def test_an_unreviewed_consolidation_does_not_bring_a_replaced_fact_back(ledger, relay):
    turn(ledger, "relay"), turn(ledger, "lunch")
    draft = consolidate(ledger, "s").memory
    remember(ledger, "The relay listens on port 9000.", supersedes="relay")
    assert "3479" not in ask(ledger, "relay port").context + ask(ledger, "lunch").context
    edit(ledger, draft, content="Relay work pauses for the canteen.", **TRUSTED)
    assert ask(ledger, "canteen").ids[0] == draft.id


def test_a_consolidation_neither_disputes_a_correction_nor_swallows_a_write(ledger):
    remember(ledger, "The disks are encrypted.", id="old")
    turn(ledger, "disks")
    consolidate(ledger, "s")
    remember(ledger, "The disks are not encrypted.", id="new", supersedes="old")
    assert ask(ledger, "disks").ids == ["new"]
    again = remember(ledger, "The disks are encrypted.", supersedes="new")
    assert ask(ledger, "disks").ids == [again.id]


def test_forgetting_a_source_takes_its_text_out_of_the_consolidation(ledger, relay):
    turn(ledger, "relay"), turn(ledger, "lunch")
    draft = consolidate(ledger, "s").memory
    ask(ledger, "Is it 3479?")
    forget_memory(ledger, "relay")
    assert stored(ledger, draft.id).content == "Lunch is served at noon.\n[forgotten]"
    assert "port 3479" not in everything_stored()
    assert "is it 3479" not in everything_stored()


def test_an_empty_working_set_is_not_consolidated(ledger):
    with pytest.raises(InvalidError, match="empty"):
        consolidate(ledger, "s")
