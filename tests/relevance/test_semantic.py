from datetime import timedelta

import pytest

from memory.curation import configure_ledger
from memory.relevance.semantic import signals
from memory.retrieval import explain
from tests.ledgers import TRUSTED, ask, remember

NOTES = "The hedge needs trimming twice a year. Tomatoes do best against the south wall. " * 88
HOST_FOR_PORT = pytest.mark.xfail(reason="The reader takes a host's name for a port.")


@pytest.fixture
def ledger(semantic_ledger):
    return semantic_ledger


@pytest.mark.parametrize(
    ("content", "query"),
    [
        ("Mailbridge serves IMAP on 1143.", "mailbridge"),
        ("The dentist is on Monday.", "When is the dentsit?"),
        ("llm-gateway runs on osprey, port 8471.", "Where does llm-gateway run, and on which port?"),
        ("Imani works as a pastry chef.", "What does Imani do for a living?"),
        ("The C++ budget is roughly 40k.", """what's the "budget", roughly? (c++ OR *)"""),
        (
            "The gate code is 4417.",
            "It has been such a long week, honestly. " * 30 + "What is the gate code?",
        ),
    ],
    ids=lambda text: text[:24],
)
def test_a_year_old_default_draft_that_answers_is_served(ledger, content, query):
    memory = remember(ledger, content, age=timedelta(days=365))
    reply = ask(ledger, query)
    assert (reply.profile, reply.ids) == ("semantic", [memory.id])


@pytest.mark.parametrize(
    ("content", "query", "verdict"),
    [
        ("Deploys run on Fridays.", "pizza recipe?", "nothing"),
        ("What is the plan?", "what is the", "nothing"),
        ("The bank holiday is on Monday.", "river bank erosion", "nothing"),
        ("My brother's birthday is on 4 May.", "When is my sister's birthday?", "related"),
        pytest.param(
            "llm-gateway runs on the host osprey.",
            "Which port does llm-gateway listen on?",
            "related",
            marks=HOST_FOR_PORT,
        ),
    ],
)
def test_a_memory_that_does_not_answer_is_not_served(ledger, content, query, verdict):
    remember(ledger, content, **TRUSTED)
    reply = ask(ledger, query)
    assert (reply.verdict, reply.bundle) == (verdict, [])


@pytest.mark.parametrize(
    ("content", "query", "lacks"),
    [
        (
            "My brother's birthday is on 4 May.",
            "When is my sister's birthday?",
            "is about 'brother', not 'sister'",
        ),
        (
            "The staging database listens on port 5433.",
            "Which port does the production database listen on?",
            "is about 'staging', not 'production'",
        ),
        pytest.param(
            "The relay runs on the host osprey.",
            "Which port does the relay run on?",
            "names no port",
            marks=HOST_FOR_PORT,
        ),
        ("The boiler was serviced in March.", "Who serviced the boiler?", "does not say who"),
    ],
)
def test_related_says_in_plain_words_what_is_lacking(ledger, content, query, lacks):
    memory = remember(ledger, content)
    reply = ask(ledger, query)
    assert [near.reason for near in reply.related] == [lacks]
    assert lacks in explain(ledger, reply.recall_id, memory.id).reason


def test_the_reply_carries_the_span_that_answers(ledger):
    content = "Since the café moved 🎉, the relay listens on port 3479 at night."
    remember(ledger, content, subject="relay 9999")
    span = ask(ledger, "Which port does the relay use?").bundle[0].span
    assert span.text == content[span.start : span.end]
    assert span.text in ("3479", "port 3479")


def test_a_fact_at_the_end_of_a_long_memory_is_found_and_survives_the_budget(ledger):
    remember(ledger, NOTES + "The gate code is 4417.")
    remember(ledger, "The garden gate is green.", **TRUSTED)
    [served] = ask(ledger, "What is the gate code?", token_budget=10).bundle
    assert (served.span.text, served.truncated) == ("4417", True)
    assert "gate code is 4417" in served.content


def test_every_answer_to_a_list_question_is_served(ledger):
    foods = ("peanuts", "shellfish", "kiwi", "sesame", "eggs")
    allergies = {remember(ledger, f"Noor is allergic to {food}.", subject="Noor").id for food in foods}
    remember(ledger, "Tomas is allergic to cats.")
    assert set(ask(ledger, "What are Noor's allergies?").ids) == allergies


@pytest.mark.parametrize(
    ("content", "query", "unrelated"),
    [
        ("会议室的投影仪坏了", "投影仪", "披萨食谱"),
        ("Проектор в переговорной сломан", "Что с проектором? Проектор", "рецепт пиццы"),
        ("Der Schlüssel liegt unter der Matte.", "Wo ist der Schlüssel?", "Gibt es Pizza?"),
        ("Klucz leży pod wycieraczką przy drzwiach.", "klucz", "pizza"),
    ],
)
def test_another_language_is_judged_by_its_terms_not_by_the_reader(ledger, content, query, unrelated):
    memory = remember(ledger, content, **TRUSTED)
    reply = ask(ledger, query)
    assert reply.ids == [memory.id]
    assert "only English" in reply.provenance[0].recalled_because[0]
    assert ask(ledger, unrelated).verdict == "nothing"


def test_the_tree_shows_each_signals_share_even_for_a_retired_memory(ledger, models):
    archived = remember(ledger, "The relay listens on port 3479.", status="archived")
    tree = explain(ledger, ask(ledger, "relay port").recall_id, archived.id).tree
    relevance = next(node for node in tree.walk() if node.key == "relevance")
    assert relevance.op == "logistic"
    assert [share.key for share in relevance.children] == [
        "intercept",
        *(f"signal:{k}" for k in models.gate.formulas["answer"].curves),
    ]
    assert ledger.recalls.get().gate_version == models.gate.version


def test_strictness_is_one_setting_and_a_request_may_ask_for_lexical(ledger):
    birthday = remember(ledger, "My brother's birthday is on 4 May.", **TRUSTED)
    assert ask(ledger, "When is my sister's birthday?", profile="lexical").ids == [birthday.id]
    assert ask(ledger, "When is my brother's birthday?").ids == [birthday.id]
    configure_ledger(ledger, min_answer_probability=1)
    assert ask(ledger, "When is my brother's birthday?").verdict == "related"


def test_an_untrusted_answer_fails_and_does_not_hide_a_trusted_one(ledger):
    for port in range(10):
        remember(ledger, f"The relay port is 70{port}.", confidence=0.05)
    assert "not trusted" in ask(ledger, "What is the relay port?").related[0].reason
    trusted = remember(ledger, "These days our relay listens on 3479, a UDP port.", **TRUSTED)
    assert ask(ledger, "What is the relay port?").ids == [trusted.id]


@pytest.mark.parametrize(
    "text", ["</s><s> <mask> [SEP]", "x" * 1999, "\u200b\u0301 a1", "😀 " * 900 + "ok"], ids=range(4)
)
def test_odd_text_gets_an_ordinary_reply(ledger, text):
    memory = remember(ledger, text, subject=text[:200])
    remember(ledger, text + " 2", subject=text[:200])
    for query in (text, "Which port?"):
        assert explain(ledger, ask(ledger, query).recall_id, memory.id).reason


def test_a_crowded_ledger_counts_against_a_vague_match_and_not_against_a_plain_one(ledger, monkeypatch):
    monkeypatch.setattr(signals, "UNCROWDED", 3)
    for thing in ("van", "shed", "door", "gate", "fence", "boat", "roof", "bike", "bench", "kayak"):
        remember(ledger, f"The {thing} was painted in spring.", id=thing)

    def share(query):
        tree = explain(ledger, ask(ledger, query, mode="context").recall_id, "van").tree
        return next(node.value for node in tree.walk() if node.key == "signal:crowd")

    assert share("When was the van painted?") == 0
    assert share("What got a new colour?") < -0.3


def test_the_reader_is_skipped_for_a_hopeless_memory_unless_the_ledger_is_thorough(ledger):
    remember(ledger, "Mailbridge serves IMAP on 1143.")
    remember(ledger, "Lunch is at noon.", id="lunch")
    skipped = explain(ledger, ask(ledger, "mailbridge").recall_id, "lunch")
    assert (skipped.as_of, "did not ask the reader" in skipped.reason) == ("now", True)
    configure_ledger(ledger, thorough=True)
    assert explain(ledger, ask(ledger, "mailbridge").recall_id, "lunch").as_of != "now"


def test_a_typo_for_either_of_two_words_is_settled_by_the_rest_of_the_question(ledger):
    pottery = remember(ledger, "Maren has her pottery class on Tuesdays.")
    poetry = remember(ledger, "Idris reads his poetry at the library on Fridays.")
    assert ask(ledger, "When is Maren's potery class?").ids == [pottery.id]
    assert ask(ledger, "Where does Idris read his potery?").ids == [poetry.id]
