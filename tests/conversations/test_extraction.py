import json

import pytest
from django_tasks_db.models import DBTaskResult

from memory.conversations.extraction import Fact, why_unsupported
from memory.conversations.jobs import extract_facts
from memory.curation import forget_memory
from tests.chat_server import chat_server, completion
from tests.conversations.test_storing import send
from tests.ledgers import ask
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
    ("quote", "fact", "fault"),
    [
        ("We moved to Bristol", "The user lives in Bristol.", None),
        ("i don't eat  meat", "The user does not eat meat.", None),
        ("my zebrafish tank holds 60 litres", "The tank holds 60 litres.", None),
        ("my zebrafish tank holds 60 litres", "The tank holds 600 litres.", "turn lacks"),
        ("We moved to Bristol", "The user moved to Leeds.", "turn lacks"),
        ("I don't eat meat", "The user does not eat shellfish.", "turn lacks"),
        ("We moved to Leeds", "The user moved to Bristol.", "not in the turn"),
        ("", "The user moved to Bristol.", "not in the turn"),
        ("Any tips?", "The user moved to Bristol.", "something else"),
        ("I don't eat meat", "The user eats meat.", "negation"),
        ("eat meat", "The user eats meat.", "negation"),
        ("We moved to Bristol", "The user.", "nothing"),
    ],
)
def test_a_fact_must_be_the_turns_own(quote, fact, fault):
    found = why_unsupported(Fact(quote=quote, fact=fact), TURN)
    assert fault in found if fault else found is None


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
    assert [job.args_kwargs["args"][3:] for job in DBTaskResult.objects.order_by("enqueued_at")] == [[], [1]]


def test_a_turn_that_is_forgotten_while_the_model_writes_leaves_no_fact(ledger, model, monkeypatch):
    def forget_meanwhile(turn):
        forget_memory(ledger, ledger.memories.get().public_id)
        return [Fact(**TANK)]

    monkeypatch.setattr("memory.conversations.jobs.ask_for_facts", forget_meanwhile)
    assert extracted(ledger)[1] == []


def test_without_a_model_the_turns_are_stored_and_the_reply_says_so(ledger):
    reply = send(ledger, TURN, extract=True)
    assert (reply.created, reply.extraction, len(reply.warnings)) == (1, "unavailable", 1)


def test_a_servers_worker_extracts(installation, model):
    emr = installation(EMR_LLM_URL=model.url)
    with emr.serving("--demo") as (url, _):
        token, body = (
            emr.token("demo", "write"),
            {"messages": [{"role": "user", "content": TURN}], "extract": True},
        )
        assert call(f"{url}api/v1/conversations", token, body)["extraction"] == "queued"
        wait_until(lambda: call(f"{url}api/v1/memories?tags_any=extracted", token)["count"])
    assert "zebrafish" not in emr.server_log
