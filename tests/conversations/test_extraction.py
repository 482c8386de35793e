import json
from dataclasses import asdict

import pytest
from django_tasks_db.models import DBTaskResult

from memory.conversations.extraction import Fact
from memory.conversations.jobs import extract_facts
from memory.conversations.support import why_unsupported
from memory.curation import forget_memory
from tests.chat_server import chat_server, completion
from tests.conversations.test_storing import send
from tests.ledgers import ask, edit, remember, stored
from tests.processes import call, wait_until
from tests.searching import everything_stored

TURN = "Any tips? I don't eat meat, and my zebrafish tank holds 60 litres. We moved to Bristol in May."
TANK = {"quote": "my zebrafish tank holds 60 litres", "fact": "The user's zebrafish tank holds 60 litres."}
INVENTED = {"quote": "We moved to Bristol", "fact": "The user moved to Leeds."}


def facts(*listed):
    return lambda body: completion(json.dumps({"facts": listed}))


@pytest.fixture
def model(settings):
    with chat_server() as server:
        settings.LLM_URL, server.reply = server.url, facts(TANK, INVENTED)
        yield server


def extracted(ledger):
    [turn] = send(ledger, TURN, extract=True).items
    extract_facts.call(*DBTaskResult.objects.get().args_kwargs["args"])
    return turn, ledger.memories.exclude(public_id=turn.id).records()


@pytest.mark.parametrize(
    ("turn", "quote", "fact"),
    [
        (TURN, "We moved to Bristol", "The user moved to Bristol."),
        (TURN, "i don't eat  meat", "The user does not eat meat."),
        (TURN, "my zebrafish tank holds 60 litres", "The user's zebrafish tank holds 60 litres."),
        ("My sister has diabetes, sadly.", "", "The user's sister has diabetes."),
        ("Honestly, I'm allergic to peanuts and I hate olives.", "", "The user is allergic to peanuts."),
    ],
)
def test_a_fact_in_the_turns_own_words_is_kept(turn, quote, fact):
    assert why_unsupported(fact, quote or turn, turn) is None


@pytest.mark.parametrize(
    ("turn", "quote", "fact"),
    [
        (TURN, "my zebrafish tank holds 60 litres", "The user's zebrafish tank holds 600 litres."),
        (TURN, "We moved to Bristol", "The user moved to Leeds."),
        (TURN, "I don't eat meat", "The user does not eat shellfish."),
        (TURN, "We moved to Leeds", "The user moved to Bristol."),
        (TURN, " ", "The user moved to Bristol."),
        (TURN, "Any tips?", "The user moved to Bristol."),
        (TURN, "I don't eat meat", "The user eats meat."),
        (TURN, "eat meat", "The user eats meat."),
        (TURN, "We moved to Bristol", "The user."),
        ("I had an interview at Google.", "", "The user works at Google."),
        ("I test drove a Tesla.", "", "The user owns a Tesla."),
        ("I would love to visit Paris one day.", "", "The user visited Paris."),
        ("My budget is under 500 euros.", "", "The user's budget is over 500 euros."),
        ("I take the pill before dinner.", "", "The user takes the pill after dinner."),
        ("I don't drink, smoke or eat meat.", "smoke or eat meat", "The user smokes."),
        ("My sister has diabetes.", "has diabetes", "The user has diabetes."),
        ("If I had cancer, what would I do?", "I had cancer", "The user has cancer."),
        ("A cool and unique name", "", "The user has a cool and unique name."),
        ("She is pregnant.", "", "The user is pregnant."),
    ],
)
def test_any_other_is_dropped(turn, quote, fact):
    assert why_unsupported(fact, quote or turn, turn)


def test_facts_follow_their_turn_and_nobody_elses_memory_passes_for_one(ledger, model):
    turn, [fact] = extracted(ledger)
    remember(ledger, "Ben's own.", id="bens", user_id="ben", evidence=[asdict(fact.evidence[0])])
    edit(ledger, turn, user_id="cleo")
    assert (stored(ledger, fact.id).user_id, stored(ledger, fact.id).status) == ("cleo", "draft")
    edit(ledger, turn, status="archived")
    assert stored(ledger, fact.id).status == "archived"
    forget_memory(ledger, turn.id)
    assert [one.id for one in ledger.memories.records()] == ["bens"]


def test_a_turn_is_extracted_once_even_if_that_is_asked_for_later(ledger, model):
    assert [send(ledger, TURN, extract=wanted).extracting for wanted in (False, True, True)] == [0, 1, 0]


def test_a_supported_fact_is_stored_with_its_quote_and_is_forgotten_with_its_turn(ledger, model):
    turn, [fact] = extracted(ledger)
    assert (fact.content, fact.user_id, fact.created_at) == (TANK["fact"], "ana", turn.created_at)
    assert (fact.evidence[0].ref, fact.evidence[0].note) == (turn.id, TANK["quote"])
    assert json.loads(model.requests[0]["messages"][-1]["content"]) == {"message": TURN}
    assert fact.id in ask(ledger, "zebrafish tank", user_id="ana").ids
    forget_memory(ledger, turn.id)
    assert "zebrafish" not in everything_stored()


def test_reasoning_and_a_code_fence_are_passed_over(ledger, model):
    model.reply = lambda body: completion(
        f"<think>{{hm}}</think>```json\n{json.dumps({'facts': [TANK]})}\n```"
    )
    assert [one.content for one in extracted(ledger)[1]] == [TANK["fact"]]


@pytest.mark.parametrize(
    ("status", "text"), [(500, ""), (200, "Sure! Here you are."), (200, '{"facts": "none"}')]
)
def test_a_model_that_fails_loses_no_turn_and_is_asked_again_later(ledger, model, status, text):
    model.status, model.reply = status, lambda body: completion(text)
    turn, others = extracted(ledger)
    assert (turn.content, others) == (TURN, [])
    assert [job.args_kwargs["args"][2:] for job in DBTaskResult.objects.order_by("enqueued_at")] == [[], [1]]


def test_a_turn_that_is_forgotten_while_the_model_writes_leaves_no_fact(ledger, model, monkeypatch):
    def forget_meanwhile(turn):
        forget_memory(ledger, ledger.memories.get().public_id)
        return [Fact(**TANK)]

    monkeypatch.setattr("memory.conversations.jobs.ask_for_facts", forget_meanwhile)
    assert extracted(ledger)[1] == []


def test_without_a_model_the_turns_are_stored_and_the_reply_says_so(ledger):
    reply = send(ledger, TURN, extract=True)
    assert (reply.created, reply.extracting, len(reply.warnings)) == (1, 0, 1)


def test_a_servers_worker_extracts(installation, model):
    emr = installation(EMR_LLM_URL=model.url)
    with emr.serving("--demo") as (url, _):
        token, body = (
            emr.token("demo", "write"),
            {"messages": [{"role": "user", "content": TURN}], "extract": True},
        )
        assert call(f"{url}api/v1/conversations", token, body)["extracting"] == 1
        wait_until(lambda: call(f"{url}api/v1/memories?tags_any=extracted", token)["count"])
    assert "zebrafish" not in emr.server_log
