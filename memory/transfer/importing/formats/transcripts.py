"""Conversations as `POST /api/v1/conversations` takes them, or one bare list of messages."""

from typing import Any

from memory.conversations import ROLES, Conversation, Message, drafts_of, why_left_out
from memory.errors import InvalidError
from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles, Place

NAME = "chat transcripts"
_MESSAGE_FIELDS = {*Message.model_fields, "name", "tool_calls", "tool_call_id", "refusal"}


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return _is_a_message(first) or (isinstance(first.get("messages"), list) and "content" not in first)


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    if _is_a_message(rows[0][1]):
        rows = [(rows[0][0], {"messages": [fields for _, fields in rows]})]
    unread = {name for _, fields in rows for name in fields} - (
        Conversation.model_fields.keys() - {"extract"}
    )
    for place, fields in rows:
        try:
            _read_one(
                parsed, place, Conversation.parse({name: fields[name] for name in fields.keys() - unread})
            )
        except InvalidError as error:
            parsed.reject(place, error)
    if unread:
        parsed.notes.append(
            f"These fields of a conversation were not read: {', '.join(sorted(unread))[:200]}."
        )


def _is_a_message(fields: dict[str, Any]) -> bool:
    return fields.get("role") in ROLES and fields.keys() <= _MESSAGE_FIELDS


def _read_one(parsed: ParsedFiles, start: Place, conversation: Conversation) -> None:
    for turn, message in enumerate(conversation.messages, start=1):
        place = parsed.at(start.line, turn)
        if reason := why_left_out(conversation, message):
            parsed.leave_out(place, reason)
            continue
        for draft in drafts_of(conversation, message, turn):
            parsed.add(place, draft.model_dump(mode="json", exclude_defaults=True))
