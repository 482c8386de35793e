"""From a conversation's messages to the drafts that hold them word for word."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex
from django.utils.crypto import salted_hmac
from pydantic import BaseModel

from memory.conversations.messages import Conversation, Message
from memory.curation import MAX_CONTENT_LENGTH, NewEvidence, NewMemory
from memory.records import CHAT_TURN
from memory.text import is_small_talk

# Lower than a user's own words, since an assistant may have guessed.
ASSISTANT_CONFIDENCE = 0.4
_UP_TO_A_MEMORY = rf"\S.{{0,{MAX_CONTENT_LENGTH - 2}}}"
# As much as a memory holds, ending at a sentence's end if it can, and else between words.
_PART = regex.compile(
    rf"{_UP_TO_A_MEMORY}\Z|{_UP_TO_A_MEMORY}[.!?。\n](?=\s)|{_UP_TO_A_MEMORY}(?=\s)|{_UP_TO_A_MEMORY}",
    regex.DOTALL,
)


class LeftOut(BaseModel):
    # Turns count from 1, over all roles.
    turn: int
    reason: str


class Turn(NamedTuple):
    """A message, or a part of one that is longer than a memory may be."""

    number: int
    draft: NewMemory
    # The same whenever this message is sent. It leaves out the number, which changes if only the end is sent.
    digest: str
    # True if the same words came earlier in the conversation, and others since.
    is_said_again: bool


def read_turns(conversation: Conversation) -> Iterator[Turn | LeftOut]:
    times_said, previous = Counter[tuple[str | None, str]](), dict[str | None, str]()
    for number, message in enumerate(conversation.messages, start=1):
        if reason := _why_left_out(conversation, message, previous.get(message.role)):
            yield LeftOut(turn=number, reason=reason)
            continue
        previous[message.role] = message.text
        for part in _PART.findall(message.text):
            times_said[said := (message.role, " ".join(part.split()))] += 1
            identity = [
                conversation.user_id,
                conversation.session_id,
                said,
                times_said[said],
                message.created_at,
            ]
            digest = salted_hmac(
                "chat turn", json.dumps(identity, default=str), algorithm="sha256"
            ).hexdigest()
            yield Turn(number, _draft(conversation, message, number, part), digest, times_said[said] > 1)


def _why_left_out(conversation: Conversation, message: Message, said_last: str | None) -> str | None:
    if message.role != "user" and not (message.role == "assistant" and conversation.include_assistant):
        return f"is from the {message.role}" if message.role else "is not a message"
    if not message.text:
        return "has no text"
    if message.text == said_last:
        return "repeats the message before it"
    return "is a greeting or an acknowledgement" if is_small_talk(message.text) else None


def _draft(conversation: Conversation, message: Message, number: int, content: str) -> NewMemory:
    source = NewEvidence(
        kind=CHAT_TURN,
        ref=", ".join(filter(None, [conversation.session_id, f"turn {number}"])),
        note=f"Said by the {message.role}.",
    )
    fields = {
        "content": content,
        "user_id": conversation.user_id,
        "session_id": conversation.session_id,
        "created_at": message.created_at,
        "evidence": [source],
        "metadata": {"role": message.role, "turn": number},
    }
    marks = {"tags": ["assistant"], "confidence": ASSISTANT_CONFIDENCE} if message.role == "assistant" else {}
    return NewMemory.parse(fields | marks)
