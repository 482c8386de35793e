"""Facts that change, facts that only seem to, and facts that are said twice."""

from datetime import timedelta

import pytest

from memory.agent import ExciteRequest, answer, excite, read_working_set
from memory.curation import forget_memory, link_memories
from memory.retrieval import explain, read_log, write_reply
from tests.ledgers import TRUSTED, ask, remember, stored, write

OLD_DOSE, NEW_DOSE = "Takes 5 mg of ramipril daily", "Takes 10 mg of ramipril daily"
DOSE = "What dose of ramipril do I take?"


def days(count):
    return {"age": timedelta(days=count)}


def earlier_ids(reply):
    return [[earlier.memory_id for earlier in memory.replaces] for memory in reply.bundle]


@pytest.fixture
def ledger(semantic_ledger):
    return semantic_ledger


@pytest.fixture
def doses(ledger):
    remember(ledger, OLD_DOSE, id="old", **days(200))
    remember(ledger, NEW_DOSE, id="new", **days(10))


def test_a_change_told_as_an_event(ledger):
    old = remember(ledger, "Odile works at Brightwater Labs.", **days(300))
    new = remember(ledger, "Odile left Brightwater Labs and joined Fennel Bank.", **days(2))
    reply = ask(ledger, "Where does Odile work?")
    assert (reply.ids, earlier_ids(reply), reply.conflicts, reply.more) == ([new.id], [[old.id]], [], False)
    assert f'"content": "{old.content}", "recorded": "{old.created_at:%Y-%m-%d}"' in reply.context
    assert explain(ledger, reply.recall_id, old.id).outcome == "updated"
    assert stored(ledger, old.id) == old


@pytest.mark.parametrize("options", [{}, {"max_memories": 1}, {"mode": "context"}])
def test_a_new_value(ledger, doses, options):
    reply = ask(ledger, DOSE, **options)
    assert (reply.ids, earlier_ids(reply)) == (["new"], [["old"]])


def test_the_later_memory_is_served_though_only_the_earlier_matches(ledger):
    remember(ledger, "Lives in Leeds", id="leeds", **days(400))
    remember(ledger, "Moved to Bristol", id="bristol", **days(20))
    reply = ask(ledger, "Do I live in Leeds?")
    assert (reply.ids, earlier_ids(reply)) == (["bristol"], [["leeds"]])
    assert "Leeds" in answer(ledger, "Where did I live before?").answer


def test_what_holds_now_does_not_answer_for_what_held_before(ledger):
    remember(ledger, "Lives in Leeds", **days(400))
    assert (ask(ledger, "Where do I live?").verdict, ask(ledger, "Where did I live before?").verdict) == (
        "answered",
        "related",
    )


def test_a_chain_ends_at_its_latest_value_whatever_the_order_of_writing(ledger):
    for amount, age in ((10, 90), (20, 5), (5, 300)):
        remember(ledger, f"Takes {amount} mg of ramipril daily", id=f"mg{amount}", **days(age))
    reply = ask(ledger, DOSE)
    assert (reply.ids, earlier_ids(reply)) == (["mg20"], [["mg10", "mg5"]])


@pytest.mark.parametrize(
    ("subject", "first", "second", "query"),
    [
        (
            "Noor",
            "Noor has a daughter called Mia.",
            "Noor has a daughter called Lena.",
            "Who are Noor's daughters?",
        ),
        ("api", "The api depends on Redis.", "The api depends on Postgres.", "What does the api depend on?"),
        ("", "Is allergic to peanuts.", "Is allergic to shellfish.", "What am I allergic to?"),
    ],
)
@pytest.mark.parametrize("gap", [0, 100])
def test_two_true_values_are_both_served(ledger, subject, first, second, query, gap):
    both = {
        remember(ledger, first, subject=subject, **days(gap)).id,
        remember(ledger, second, subject=subject).id,
    }
    reply = ask(ledger, query)
    assert (set(reply.ids), reply.conflicts) == (both, [])


@pytest.mark.parametrize(
    ("old", "new", "served"),
    [
        ({**TRUSTED, **days(200), "subject": "dose"}, {**TRUSTED, "subject": "dose"}, []),
        ({**TRUSTED, **days(200)}, {}, ["old"]),
        ({"subject": "dose"}, {"subject": "dose"}, []),
    ],
    ids=["two verified", "a draft against a verified memory", "nothing says which is later"],
)
def test_what_stays_a_conflict(ledger, old, new, served):
    remember(ledger, OLD_DOSE, id="old", **old)
    remember(ledger, NEW_DOSE, id="new", **new)
    reply = ask(ledger, DOSE)
    assert (reply.ids, [set(one.memory_ids) for one in reply.conflicts]) == (served, [{"old", "new"}])


@pytest.mark.parametrize(("kind", "served"), [("contradicts", set()), ("compatible", {"old", "new"})])
def test_an_editors_link_outranks_the_inference(ledger, doses, kind, served):
    link_memories(ledger, "new", kind, "old")
    assert set(ask(ledger, DOSE).ids) == served


def test_one_users_memory_updates_nothing_for_anybody_else(ledger):
    remember(ledger, OLD_DOSE, id="shared", **days(200))
    remember(ledger, NEW_DOSE, id="anas", user_id="ana", **days(10))
    assert [ask(ledger, DOSE, user_id=user).ids for user in ("ana", "ben", None)] == [
        ["anas"],
        ["shared"],
        ["shared"],
    ]
    assert "10 mg" not in ask(ledger, DOSE, user_id="ben").model_dump_json()


@pytest.mark.parametrize(
    ("later", "options"), [({"confidence": 0.05}, {}), ({"type": "task"}, {"types": ["fact"]})]
)
def test_a_value_whose_update_may_not_be_served_is_marked_as_outdated(ledger, later, options):
    remember(ledger, OLD_DOSE, id="old", **days(200))
    new = remember(ledger, NEW_DOSE, **days(10), **later)
    reply = ask(ledger, DOSE, **options)
    assert (reply.ids, reply.bundle[0].outdated_since, "10 mg" in reply.context) == (
        ["old"],
        new.created_at,
        False,
    )


def test_history_gets_only_the_room_that_is_left(ledger, doses):
    assert [earlier_ids(ask(ledger, DOSE, token_budget=budget)) for budget in (10, 15)] == [[[]], [["old"]]]


def test_a_forgotten_value_leaves_the_log(ledger, doses):
    recall_id = ask(ledger, DOSE).recall_id
    assert earlier_ids(write_reply(read_log(ledger, recall_id))) == [["old"]]
    forget_memory(ledger, "old")
    assert "5 mg" not in write_reply(read_log(ledger, recall_id)).model_dump_json()


def test_an_outdated_value_comes_neither_by_a_link_nor_from_the_working_set(ledger):
    remember(ledger, OLD_DOSE, id="old", **days(200))
    link_memories(ledger, remember(ledger, "The pharmacy is on Mill Lane.", id="shop").id, "relates", "old")
    assert excite(ledger, ExciteRequest(query=DOSE, session_key="chat")).ids == ["old"]
    remember(ledger, NEW_DOSE)
    assert read_working_set(ledger, "chat").ids == []
    assert ask(ledger, "Where is the pharmacy?", session_key="chat").ids == ["shop"]


def test_a_write_says_what_it_seems_to_update_or_restate(ledger):
    remember(ledger, OLD_DOSE, id="old", **days(200))
    remember(ledger, "Ilse bought her flat in 2021.", id="flat")
    update, again = write(ledger, NEW_DOSE), write(ledger, "Ilse purchased her flat in 2021.")
    assert ([one.memory_id for one in update.seems_to_update], update.conflicts) == (["old"], [])
    assert ([one.memory_id for one in again.seems_to_restate], again.conflicts) == (["flat"], [])


def test_a_restatement_is_folded_into_the_verified_wording(ledger):
    kept = remember(ledger, "Ilse bought her flat in 2021.", subject="Ilse", **TRUSTED, **days(90))
    folded = remember(ledger, "Ilse purchased her flat in 2021.", subject="Ilse", confidence=1)
    reply = ask(ledger, "When did Ilse purchase her flat?")
    assert (reply.ids, reply.bundle[0].restated_by, reply.conflicts) == ([kept.id], [folded.id], [])


def test_restatements_do_not_crowd_out_a_fact(ledger):
    wordings = [
        "speaks Portuguese",
        "can speak Portuguese",
        "is a Portuguese speaker",
        "knows Portuguese",
        "is able to speak Portuguese",
    ]
    portuguese = {remember(ledger, f"Mateo {wording}.").id for wording in wordings}
    finnish = remember(ledger, "Mateo also speaks some Finnish.")
    reply = ask(ledger, "What languages does Mateo speak?", max_memories=3)
    assert (len(reply.ids), finnish.id in reply.ids, reply.more) == (2, True, False)
    assert {name for one in reply.bundle for name in (one.memory_id, *one.restated_by)} == portuguese | {
        finnish.id
    }
