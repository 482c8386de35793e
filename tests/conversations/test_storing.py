import json
from random import Random

import pytest

from memory.conversations import Conversation, add_conversation, storing
from memory.curation import MAX_CONTENT_LENGTH, create_token, forget_memory, writing
from memory.text import is_small_talk
from memory.transfer import import_memories
from tests.api.conftest import Agent
from tests.ledgers import TRUSTED, ask, edit, remember, write_jsonl

PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
MESSAGES = [
    {"role": "system", "id": "m1", "content": "You are a travel agent."},
    {"role": "user", "content": "Hi there!"},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "c1", "type": "function"}]},
    {"role": "tool", "tool_call_id": "c1", "content": {"Lisbon": "21\x00"}},
    {
        "role": "user",
        "name": "Ana",
        "content": [{"type": "text", "text": "I am allergic to peanuts."}, PICTURE],
    },
    {"role": "assistant", "content": "Your flight leaves from gate 14."},
    {"role": "user", "content": "ok, thanks so much 🙏"},
    {"role": "user", "content": "My sister lives in Graz.", "created_at": "2025-03-01T10:00:00Z"},
]


def send(ledger, *texts, **fields):
    messages = [{"role": "user", "content": one} if isinstance(one, str) else one for one in texts]
    return add_conversation(ledger, Conversation.parse({"messages": messages, "user_id": "ana"} | fields))


def test_only_what_the_user_said_is_stored_with_where_it_was_said(ledger):
    agent = Agent(create_token(ledger, "write", name="travel"))
    reply = agent(
        "POST", "/conversations", {"messages": MESSAGES, "user_id": "ana", "session_id": "s1"}
    ).json()
    allergy, sister = reply["items"]
    assert [allergy[name] for name in ("content", "status", "user_id", "session_id", "source_agent")] == [
        *("I am allergic to peanuts.", "draft", "ana", "s1", "travel")
    ]
    assert (allergy["evidence"][0]["ref"], sister["created_at"]) == ("s1, turn 5", "2025-03-01T10:00:00Z")
    assert (reply["created"], [one["turn"] for one in reply["left_out"]]) == (2, [1, 2, 3, 4, 6, 7])


def test_the_same_a_longer_or_a_later_part_of_a_transcript_adds_only_what_is_new(ledger):
    [allergy, _] = send(ledger, *MESSAGES).items
    edit(ledger, allergy, content="Is allergic to peanuts.", status="archived")
    assert send(ledger, *MESSAGES).created == 0
    assert [one.content for one in send(ledger, *MESSAGES, "I keep bees.", "I keep bees.").items] == [
        "I keep bees."
    ]
    assert send(ledger, MESSAGES[-1], "I keep bees.").created == 0
    assert send(ledger, *MESSAGES, user_id="ben").created == 2


def test_a_forgotten_turn_does_not_return_with_the_transcript(ledger):
    forget_memory(ledger, send(ledger, *MESSAGES).items[0].id)
    again = send(ledger, *MESSAGES)
    assert (again.created, again.left_out[4].reason) == (0, "was sent before")


def test_a_turn_that_was_given_to_its_user_does_not_return_as_shared(ledger):
    edit(ledger, send(ledger, "I keep bees.", user_id="").items[0], user_id="ana")
    assert send(ledger, "I keep bees.", user_id="").created == 0


def test_words_that_are_said_again_after_others_count_again(semantic_ledger):
    homes = ["I live in Paris.", "I live in Berlin.", "I live in Paris."]
    assert [send(semantic_ledger, *homes[:count]).created for count in (1, 2, 3, 3)] == [1, 1, 1, 0]
    assert [one.content for one in ask(semantic_ledger, "Where do I live?", user_id="ana").bundle] == homes[
        :1
    ]
    assert send(semantic_ledger, "The code is hunter2x", "The code is Hunter2X").created == 2


def test_items_of_the_responses_api_are_read(ledger):
    call, said = (
        {"type": "function_call", "name": "f"},
        {"role": "user", "content": ["I ski.", {"type": "input_text", "text": "Badly."}]},
    )
    assert [one.content for one in send(ledger, call, said).items] == ["I ski.\nBadly."]


@pytest.mark.parametrize("fields", [{}, TRUSTED], ids=["draft", "verified"])
def test_the_assistants_words_are_marked_and_give_way(ledger_of_each_profile, fields):
    ledger, guess = (
        ledger_of_each_profile,
        {"role": "assistant", "content": "Ana is not allergic to peanuts."},
    )
    [guessed] = send(ledger, guess, include_assistant=True).items
    assert (guessed.tags, guessed.metadata["role"]) == (("assistant",), "assistant")
    assert "said_by" in ask(ledger, "Is Ana allergic to peanuts?", user_id="ana").context
    known = remember(ledger, "Ana is allergic to peanuts.", created_at="2020-01-01", **fields)
    assert ask(ledger, "Is Ana allergic to peanuts?", user_id="ana").ids == [known.id]


@pytest.mark.parametrize(
    ("said", "query"),
    [
        ("When is my sister's birthday?", "When is my sister's birthday?"),
        ("when is my sister's birthday", "when is my sister's birthday"),
        ("What is the name of my dentist? Thanks!", "What is my dentist called?"),
        ("Do I have a peanut allergy?", "Am I allergic to peanuts?"),
        ("Is my flight on Friday or Saturday?", "When is my flight?"),
    ],
)
def test_a_question_that_was_asked_before_is_no_answer(ledger_of_each_profile, said, query):
    send(ledger_of_each_profile, said)
    assert ask(ledger_of_each_profile, query, user_id="ana").abstained


def test_a_question_that_gives_a_fact_away_answers(ledger_of_each_profile):
    [turn] = send(ledger_of_each_profile, "Which vet suits my greyhound Pixel?").items
    assert ask(ledger_of_each_profile, "What is my greyhound called?", user_id="ana").ids == [turn.id]


def test_a_long_conversation_is_stored_in_short_transactions(ledger, monkeypatch):
    transactions = []
    monkeypatch.setattr(storing, "writing", lambda *given: transactions.append(1) or writing(*given))
    assert send(ledger, *(f"Locker {number} is mine." for number in range(100))).created == 100
    assert len(transactions) == 3


@pytest.mark.parametrize("moment", [None, "2025-03-01T10:00:00Z"])
def test_a_later_turn_updates_an_earlier_one_that_arrived_with_it(semantic_ledger, moment):
    said = [
        {"role": "user", "content": f"I take {dose} mg of ramipril daily.", "created_at": moment}
        for dose in (5, 10)
    ]
    old, new = send(semantic_ledger, *said).items
    [served] = ask(semantic_ledger, "What dose of ramipril do I take?", user_id="ana").bundle
    assert (served.memory_id, served.replaces[0].memory_id) == (new.id, old.id)


@pytest.mark.parametrize("seed", range(5))
def test_a_long_message_is_split_and_loses_nothing(ledger, seed):
    chance = Random(seed)
    pieces = [[" ", ". ", "\n"], [" "], [""], ["。"], [". "]][seed]
    text = "".join(f"w{chance.randrange(10**6)}{chance.choice(pieces)}" for _ in range(3000))
    parts = [one.content for one in send(ledger, text).items]
    assert max(map(len, parts)) <= MAX_CONTENT_LENGTH
    assert "".join("".join(parts).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "text",
    ["Hello!", "Good morning :)", "Thanks, that's really helpful.", "OK got it", "👍", "Danke schön", "谢谢"],
)
def test_small_talk(text):
    assert is_small_talk(text)


@pytest.mark.parametrize(
    "text",
    ["Hi, I'm Ana.", "Thanks, I'm vegan.", "No nuts please", "42", "I'm not well", "Morning person", "Oslo"],
)
def test_what_is_short_but_says_something(text):
    assert not is_small_talk(text)


def test_the_route_keeps_to_scopes_and_pinned_users(ledger):
    body, ana = {"messages": MESSAGES}, Agent(create_token(ledger, "write", user_id="ana"))
    assert Agent(create_token(ledger, "read"))("POST", "/conversations", body).status_code == 403
    assert ana("POST", "/conversations", body | {"user_id": "ben"}).status_code == 403
    assert {one["user_id"] for one in ana("POST", "/conversations", body).json()["items"]} == {"ana"}
    refused = ana("POST", "/conversations", {"messages": [{"role": "human", "content": "I ski."}]})
    assert (refused.status_code, refused.json()["detail"].startswith("messages.0.role")) == (422, True)


@pytest.mark.parametrize("shape", ["lines", "list", "one", "bare"])
def test_a_file_of_transcripts_gives_what_the_route_gives(ledger, other_ledger, tmp_path, shape):
    owner = {"user_id": ""} if shape == "bare" else {"user_id": "ana", "session_id": "s1"}
    first, path = {"messages": MESSAGES, **owner}, tmp_path / "chats.json"
    if shape == "lines":
        write_jsonl(path, first, {"messages": MESSAGES[:5], "userId": "ana"})
    else:
        path.write_text(json.dumps({"list": [first], "one": first, "bare": MESSAGES}[shape], indent=1))
    summary = import_memories(path, ledger.name)
    over_the_route = send(other_ledger, *MESSAGES, **owner).items
    assert summary.format == "chat transcripts"
    assert [(one.content, one.user_id, one.evidence, one.metadata) for one in ledger.memories.records()] == [
        (one.content, one.user_id, one.evidence, one.metadata) for one in over_the_route
    ]
    assert send(ledger, *MESSAGES, **owner).created == 0
