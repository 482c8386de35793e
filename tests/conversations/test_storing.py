import json
from random import Random

import pytest

from memory.conversations import Conversation, add_conversation
from memory.conversations.small_talk import is_small_talk
from memory.curation import MAX_CONTENT_LENGTH, create_token, forget_memory
from memory.transfer import import_memories
from tests.api.conftest import Agent
from tests.ledgers import ask, edit, remember, write_jsonl

PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
MESSAGES = [
    {"role": "system", "content": "You are a travel agent."},
    {"role": "user", "content": "Hi there!"},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "c1", "type": "function"}]},
    {"role": "tool", "tool_call_id": "c1", "content": "Lisbon: 21 degrees"},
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
    assert (again.created, again.left_out[4].reason) == (0, "has been forgotten")


def test_another_user_cannot_block_a_turn_by_taking_its_id(ledger, other_ledger):
    remember(ledger, "Ben's secret.", id=send(other_ledger, "I keep bees.").items[0].id, user_id="ben")
    assert [one.content for one in send(ledger, "I keep bees.").items] == ["I keep bees."]
    assert send(ledger, "I keep bees.").created == 0


def test_the_assistants_words_are_marked_and_dispute_nothing(ledger_of_each_profile):
    ledger, denial = (
        ledger_of_each_profile,
        {"role": "assistant", "content": "Ana is not allergic to peanuts."},
    )
    said, guessed = send(ledger, "Ana is allergic to peanuts.", denial, include_assistant=True).items
    assert (said.tags, guessed.tags, guessed.metadata["role"]) == ((), ("assistant",), "assistant")
    reply = ask(ledger, "Is Ana allergic to peanuts?", user_id="ana")
    quoted = [json.loads(line) for line in reply.context.splitlines() if line.startswith("{")]
    assert {one["id"]: "said_by" in one for one in quoted} == {said.id: False, guessed.id: True}


def test_a_question_that_was_asked_before_is_no_answer_to_itself(ledger_of_each_profile):
    ledger = ledger_of_each_profile
    _, with_a_fact = send(
        ledger, "When is my sister's birthday?", "Which vet suits my greyhound Pixel?"
    ).items
    assert ask(ledger, "When is my sister's birthday?", user_id="ana").abstained
    assert ask(ledger, "What is my greyhound called?", user_id="ana").ids == [with_a_fact.id]


def test_a_later_turn_updates_an_earlier_one_that_arrived_with_it(semantic_ledger):
    old, new = send(
        semantic_ledger, "I take 5 mg of ramipril daily.", "I take 10 mg of ramipril daily."
    ).items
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
        write_jsonl(path, first, first | {"messages": MESSAGES[:5]})
    else:
        path.write_text(json.dumps({"list": [first], "one": first, "bare": MESSAGES}[shape], indent=1))
    summary = import_memories(path, ledger.name)
    over_the_route = send(other_ledger, *MESSAGES, **owner).items
    assert summary.format == "chat transcripts"
    assert [(one.id, one.content, one.evidence, one.metadata) for one in ledger.memories.records()] == [
        (one.id, one.content, one.evidence, one.metadata) for one in over_the_route
    ]
    assert send(ledger, *MESSAGES, **owner).created == 0
