"""Conversations as `POST /api/v1/conversations` takes them, or one bare list of messages."""

from typing import Any

from memory.conversations import ROLES, Conversation, LeftOut, read_turns
from memory.errors import InvalidError
from memory.transfer.field_names import canonical_name
from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles, Place

NAME = "chat transcripts"
_READ = Conversation.model_fields.keys() - {"extract"}
# The fields of a memory that a message may have too. A row with any other is a memory.
_ALSO_OF_MESSAGES = {None, "content", "id", "type", "status", "created_at"}


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return _is_a_message(first) or (isinstance(first.get("messages"), list) and "content" not in first)


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    if _is_a_message(rows[0][1]):
        rows = [(rows[0][0], {"messages": [fields for _, fields in rows]})]
    unread = set[str]()
    for place, written in rows:
        fields = {canonical_name(name) or name: value for name, value in written.items()}
        unread |= fields.keys() - _READ
        try:
            _read_one(
                parsed, place, Conversation.parse({name: fields[name] for name in fields.keys() & _READ})
            )
        except InvalidError as error:
            parsed.reject(place, error)
    if unread:
        parsed.notes.append(
            f"These fields of a conversation were not read: {', '.join(sorted(unread))[:200]}."
        )


def _is_a_message(fields: dict[str, Any]) -> bool:
    return fields.get("role") in ROLES and _ALSO_OF_MESSAGES.issuperset(map(canonical_name, fields))


def _read_one(parsed: ParsedFiles, start: Place, conversation: Conversation) -> None:
    for one in read_turns(conversation):
        if isinstance(one, LeftOut):
            parsed.leave_out(parsed.at(start.line, one.turn), one.reason)
        else:
            parsed.add(
                parsed.at(start.line, one.number), one.draft.model_dump(mode="json", exclude_defaults=True)
            )
