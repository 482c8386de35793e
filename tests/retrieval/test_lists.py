"""What a question that asks for a list changes in the gate and in updates."""

from datetime import timedelta

import pytest

from memory.retrieval import read_log
from memory.retrieval.stages.gate import FURTHER_ITEM_SHARE
from tests.ledgers import ask, remember

LIST, ONE = "Which instruments do I play?", "Which instrument do I play in the orchestra?"


@pytest.fixture
def ledger(semantic_ledger):
    remember(semantic_ledger, "Plays the cello in an orchestra", id="cello", age=timedelta(days=200))
    remember(semantic_ledger, "Plays the piano at home", id="piano")
    remember(semantic_ledger, "The neighbour owns a tuba", id="tuba")
    remember(semantic_ledger, "The music shop closes at six", id="shop")
    return semantic_ledger


def needed_of_those_that_failed(ledger, query):
    failed = [one for one in read_log(ledger, ask(ledger, query).recall_id).findings if not one.passed]
    return {
        check.threshold for one in failed for check in one.checks if check.key == "min_answer_probability"
    }


def test_further_items_need_less_once_one_has_passed(ledger):
    assert needed_of_those_that_failed(ledger, LIST) == {FURTHER_ITEM_SHARE * 0.3}


def test_a_list_with_no_item_stored_is_as_strict_as_any_question(ledger):
    assert needed_of_those_that_failed(ledger, "Which languages do I speak?") == {0.3}


def test_a_later_item_does_not_replace_an_earlier_one(ledger):
    assert {"cello", "piano"} <= set(ask(ledger, LIST).ids)
    assert ask(ledger, ONE).ids == ["cello"]


@pytest.mark.xfail(reason="The reader heeds too little whose instrument it is.")
@pytest.mark.parametrize("query", [LIST, "Which instruments does the postman own?"])
def test_what_is_someone_elses_is_no_item(ledger, query):
    assert "tuba" not in ask(ledger, query).ids
