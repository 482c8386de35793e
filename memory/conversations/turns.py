"""From a message to the drafts that hold it word for word."""

import hashlib
import json

import regex

from memory.conversations.messages import Conversation, Message
from memory.conversations.small_talk import is_small_talk
from memory.curation import MAX_CONTENT_LENGTH, NewEvidence, NewMemory
from memory.records import TURN_PREFIX
from memory.text import squash

# Lower than a user's own words, since an assistant may have guessed.
ASSISTANT_CONFIDENCE = 0.4
_UP_TO_A_MEMORY = rf"\S.{{0,{MAX_CONTENT_LENGTH - 2}}}"
# As much as a memory holds, ending at a sentence's end if it can, and else between words.
_PART = regex.compile(
    rf"{_UP_TO_A_MEMORY}\Z|{_UP_TO_A_MEMORY}[.!?。\n](?=\s)|{_UP_TO_A_MEMORY}(?=\s)|{_UP_TO_A_MEMORY}",
    regex.DOTALL,
)


def why_left_out(conversation: Conversation, message: Message) -> str | None:
    if message.role != "user" and not (message.role == "assistant" and conversation.include_assistant):
        return f"is from the {message.role}"
    if not message.text:
        return "has no text"
    return "is a greeting or an acknowledgement" if is_small_talk(message.text) else None


def drafts_of(conversation: Conversation, message: Message, turn: int) -> list[NewMemory]:
    """One, unless the message is longer than a memory may be. Turns count from 1, over all roles."""
    source = NewEvidence(
        kind="conversation",
        ref=", ".join(filter(None, [conversation.session_id, f"turn {turn}"])),
        note=f"Said by the {message.role}.",
    )
    marks = {"tags": ["assistant"], "confidence": ASSISTANT_CONFIDENCE} if message.role == "assistant" else {}
    shared = {
        "user_id": conversation.user_id,
        "session_id": conversation.session_id,
        "created_at": message.created_at,
        "evidence": [source],
        "metadata": {"role": message.role, "turn": turn},
    }
    return [
        NewMemory.parse({"id": _id_of(conversation, message, part), "content": part} | shared | marks)
        for part in _PART.findall(message.text)
    ]


def _id_of(conversation: Conversation, message: Message, text: str) -> str:
    """It leaves out the turn's number, which changes when an agent sends only its latest messages."""
    identity = json.dumps([conversation.user_id, conversation.session_id, message.role, squash(text)])
    return TURN_PREFIX + hashlib.sha256(identity.encode()).hexdigest()[:14]
