"""Tasks, topics, overviews and questions that need several memories."""

import pytest

from memory.agent import ExciteRequest, answer, excite
from memory.curation import link_memories
from memory.encoders import QueryKind
from memory.records import LinkKind
from memory.relevance.modes import Mode, choose_mode
from memory.retrieval import explain, read_log
from tests.ledgers import TRUSTED, ask, remember

HOME = {
    "peanuts": "Has a severe peanut allergy.",
    "languages": "Speaks Portuguese and English.",
    "knee": "Has a bad left knee and avoids steep climbs.",
    "daughter": "Has a daughter, Lia, who is seven.",
    "job": "Works as a nurse on night shifts.",
    "car": "Drives a 2015 Honda Jazz.",
}


@pytest.fixture
def ledger(semantic_ledger):
    for memory_id, content in HOME.items():
        remember(semantic_ledger, content, id=memory_id)
    return semantic_ledger


@pytest.mark.parametrize(
    ("requested", "question", "expected"),
    [
        ("auto", 0.5, ("question", "answer", "classifier")),
        ("auto", 0.4, ("task", "context", "classifier")),
        ("answer", 0.1, ("question", "answer", "caller")),
        ("context", 0.1, ("task", "context", "caller")),
        ("context", 0.9, ("topic", "context", "caller")),
    ],
)
def test_the_caller_outranks_the_classifier(requested, question, expected):
    probabilities = dict.fromkeys(QueryKind, 0) | {QueryKind.QUESTION: question, QueryKind.TASK: 1 - question}
    choice = choose_mode(Mode(requested), probabilities)
    assert (choice.kind, choice.mode, choice.chosen_by) == expected


@pytest.mark.parametrize(
    ("query", "needed"),
    [
        ("Can you give me a recipe for pad thai?", "peanuts"),
        ("Plan a weekend hike for me", "knee"),
        ("Tell me about my family", "daughter"),
    ],
)
def test_a_task_or_topic_gets_what_bears_on_it_as_background(ledger, query, needed):
    reply = ask(ledger, query)
    assert (reply.mode, needed in reply.ids, "languages" in reply.ids) == ("context", True, False)
    assert reply.context.startswith("Background")
    assert [memory.span for memory in reply.bundle] == [None] * len(reply.bundle)


def test_with_nothing_stored_a_task_carries_on_and_a_question_is_not_guessed_at(ledger):
    task, question = (
        ask(ledger, "Write a limerick about a goose"),
        ask(ledger, "Where does Lia go to school?"),
    )
    assert (task.mode, task.abstained, question.mode, question.abstained) == ("context", True, "answer", True)
    assert ("Carry on" in task.context, "do not know" in task.context) == (True, False)
    assert ("Carry on" in question.context, "do not know" in question.context) == (False, True)


def test_the_mode_decides_what_the_same_query_gets(ledger):
    assert ask(ledger, "Plan a weekend hike for me", mode="answer").abstained
    assert not ask(ledger, "Plan a weekend hike for me", mode="context").abstained


@pytest.mark.xfail(strict=True, reason="The reader does not see that a child's age bears on her school.")
def test_a_question_that_nothing_answers_gets_background_in_context_mode(ledger):
    assert ask(ledger, "Where does Lia go to school?", mode="context").ids == ["daughter"]


def test_the_choice_is_logged_and_explained(ledger):
    reply = ask(ledger, "Plan a weekend hike for me")
    choice = read_log(ledger, reply.recall_id).question.choice
    assert sum(choice.probabilities.values()) == pytest.approx(1)
    for memory_id in HOME:
        explanation = explain(ledger, reply.recall_id, memory_id)
        assert (explanation.mode, explanation.checks[0].key) == ("context", "min_context_relevance")
        assert (
            f"a task or a remark (probability {choice.probabilities['task']:.2f})" in explanation.mode_reason
        )


def test_without_the_models_only_the_caller_can_choose_context(ledger):
    query = "Plan a trip with steep climbs"
    assert ask(ledger, query, profile="lexical").mode == "answer"
    reply = ask(ledger, query, profile="lexical", mode="context")
    assert (reply.mode, reply.ids) == ("context", ["knee"])


def test_a_question_that_needs_several_memories_gets_them_all_or_none(ledger):
    trips = {
        remember(ledger, "I got back from my trip to Lisbon on 3 March.").id,
        remember(ledger, "Just booked a taxi home after our week in Oslo, it's 19 June already!").id,
    }
    reply = ask(ledger, "Which came first, my trip to Lisbon or my trip to Oslo?")
    assert (reply.mode, reply.query_kind, set(reply.ids)) == ("context", "several", trips)
    absent = ask(ledger, "How many marathons have I run in total?")
    assert (absent.abstained, "do not know" in absent.context) == (True, True)


def test_an_overview_is_varied_and_starts_with_what_is_trusted(ledger):
    for hours in ("long", "many", "twelve-hour", "tiring"):
        remember(ledger, f"Works as a nurse on {hours} night shifts.")
    name = remember(ledger, "The user's name is Ana Sousa.", **TRUSTED)
    reply = ask(ledger, "What do you know about me?", max_memories=5)
    assert (reply.query_kind, len(reply.ids), reply.ids[0], reply.more) == ("overview", 5, name.id, True)
    assert sum("nurse" in memory.content for memory in reply.bundle) <= 1
    assert len(ask(ledger, "Who am I?", token_budget=20).ids) in (1, 2)


def test_an_overview_of_a_person_keeps_to_that_person(ledger):
    own = remember(ledger, "Keeps bees.", user_id="ana")
    remember(ledger, "Plays the tuba.", user_id="ben")
    assert ask(ledger, "What do you know about me?", user_id="ana").ids == [own.id]
    assert ask(ledger, "Give me the rundown on Marisol").abstained


def test_a_dispute_withholds_its_sides_but_not_the_other_background(ledger):
    remember(ledger, "Has no allergy to peanuts.", id="denial")
    remember(ledger, "Is vegetarian and never eats fish sauce.", id="vegetarian")
    link_memories(ledger, "denial", LinkKind.CONTRADICTS, "peanuts")
    reply = ask(ledger, "Can you give me a recipe for pad thai?")
    assert reply.ids == ["vegetarian"]
    assert HOME["peanuts"] in reply.context.partition("<unresolved>")[2]


def test_a_fact_in_an_aside_is_found_by_its_sentence(ledger):
    turn = remember(
        ledger,
        "Could you help me tidy up the formulas in my budget spreadsheet? The totals in the last column keep "
        "coming out wrong whenever I add a row. By the way, we finally adopted a greyhound and named her "
        "Pixel. Anyway, should I be using SUMIF here, or a pivot table?",
    )
    assert ask(ledger, "What is my dog called?").ids == [turn.id]


def test_the_working_set_and_answers_follow_the_mode(ledger):
    turn = excite(ledger, ExciteRequest(query="Plan a weekend hike for me", session_key="chat"))
    assert (turn.mode, "knee" in turn.promoted) == ("context", True)
    helped, unhelped = (
        answer(ledger, "Plan a weekend hike for me"),
        answer(ledger, "Write a limerick about a goose"),
    )
    assert (helped.mode, helped.answered_by, "knee" in helped.citations) == ("context", "memory", True)
    assert unhelped.answer == "Nothing stored bears on this request."
