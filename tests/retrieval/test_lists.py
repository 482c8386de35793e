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
    return semantic_ledger


def needed_of_the_tuba(ledger, query):
    trace = read_log(ledger, ask(ledger, query).recall_id)
    [finding] = [one for one in trace.findings if one.memory.id == "tuba"]
    return next(check.threshold for check in finding.checks if check.key == "min_answer_probability")


def test_further_items_need_less_once_one_has_passed(ledger):
    assert needed_of_the_tuba(ledger, LIST) == pytest.approx(0.3 * FURTHER_ITEM_SHARE)
    assert needed_of_the_tuba(ledger, "Who owns a tuba?") == 0.3


def test_a_list_with_no_item_stored_is_as_strict_as_any_question(ledger):
    assert needed_of_the_tuba(ledger, "Which instruments does the postman own?") == 0.3


def test_a_later_item_does_not_replace_an_earlier_one(ledger):
    assert sorted(ask(ledger, LIST).ids) == ["cello", "piano"]
    assert ask(ledger, ONE).ids == ["cello"]
