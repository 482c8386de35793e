import math

import pytest

from memory.curation import configure_ledger
from memory.retrieval import explain
from tests.ledgers import TRUSTED, ask, remember


def relevance(ledger, query, memory, **options):
    tree = explain(ledger, ask(ledger, query, **options).recall_id, memory.id).tree
    return next(node.value for node in tree.walk() if node.key == "relevance")


def test_function_words_do_not_dilute_a_question(ledger):
    port = remember(ledger, "The relay listens on port 3479.")
    assert relevance(ledger, "And which of them would be the port of our relay, then?", port) == 1


def test_function_words_do_not_match(ledger):
    remember(ledger, "What is the plan for the day, and who is in on it?", **TRUSTED)
    assert ask(ledger, "What is the capital, and who is in it?").verdict == "nothing"


def test_only_function_words_gives_nothing_with_that_reason(ledger):
    remember(ledger, "What is the plan?")
    reply = ask(ledger, "what is the")
    assert reply.verdict == "nothing"
    assert "only function words" in reply.abstention_reason


@pytest.mark.parametrize(
    ("content", "query"),
    [
        ("We deployed the renewals.", "deploying renewal"),
        ("The children ate early.", "child eating"),
        ("Café Müller", "cafe muller"),
        ("llm-gateway", "LLM gateway"),
        ("It binds 127.0.0.1:8080.", "127.0.0.1"),
        ("会议室的投影仪坏了", "投影仪"),
        ("我的猫很胖", "猫"),
        ("Mailbridge serves IMAP on 1143.", "mailbridge"),
    ],
)
def test_other_forms_of_a_word_match(ledger, content, query):
    memory = remember(ledger, content)
    assert ask(ledger, query).ids == [memory.id]
    assert relevance(ledger, query, memory) == 1


def test_subject_and_tags_count_but_metadata_does_not(ledger):
    memory = remember(ledger, "Use 3479.", subject="relay", tags=["port"], metadata={"owner": "imani"})
    assert relevance(ledger, "relay port", memory) == 1
    assert ask(ledger, "imani").verdict == "nothing"


def test_rare_terms_weigh_more_by_bm25s_formula(ledger):
    common = [remember(ledger, f"The server {name} is up.") for name in ("ash", "elm", "oak")]
    rare = remember(ledger, "The kiln is hot.")
    server, kiln = math.log(1 + 1.5 / 3.5), math.log(1 + 3.5 / 1.5)
    assert relevance(ledger, "kiln server", rare) == pytest.approx(kiln / (kiln + server))
    assert relevance(ledger, "kiln server", common[0]) == pytest.approx(server / (kiln + server))


def test_an_unseen_term_weighs_as_the_rarest_real_one(ledger):
    kiln = remember(ledger, "The kiln is hot.")
    for name in ("ash", "elm", "oak"):
        remember(ledger, f"The server {name} is up.")
    assert relevance(ledger, "kiln zeppelin", kiln) == pytest.approx(0.5)


def test_filters_leave_the_weights_alone(ledger):
    kiln = remember(ledger, "The kiln is hot.", type="decision")
    remember(ledger, "The server ash is up.")
    remember(ledger, "The server elm is up.")
    assert relevance(ledger, "kiln server", kiln, types=["decision"]) == relevance(
        ledger, "kiln server", kiln
    )


def test_changing_the_language_indexes_again(ledger):
    houses = remember(ledger, "Die Häuser sind rot.")
    assert ask(ledger, "Haus").abstained
    configure_ledger(ledger, language="german")
    assert ask(ledger, "Wo ist das Haus?").ids == [houses.id]


def test_punctuation_is_not_syntax(ledger):
    budget = remember(ledger, "The C++ budget is roughly 40k.")
    assert ask(ledger, """what's the "budget", roughly? (c++ OR *)""").ids == [budget.id]
