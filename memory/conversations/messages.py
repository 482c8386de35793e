"""A conversation as agents hand it over: in the shape of OpenAI's chat messages."""

from enum import StrEnum
from typing import Any

from pydantic import Field, model_validator

from memory.validation import Input, Moment, ShortText

MAX_MESSAGES = 5000
# The Responses API has its own names for a text part.
_TEXT_TYPES = ("text", "input_text", "output_text")


class MessageRole(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"
    SYSTEM = "system"
    DEVELOPER = "developer"
    TOOL = "tool"
    FUNCTION = "function"


ROLES = tuple(role.value for role in MessageRole)


class ContentPart(Input):
    model_config = {"extra": "ignore"}

    type: str
    text: str = ""

    @model_validator(mode="before")
    @classmethod
    def _bare_string_is_text(cls, value: Any) -> Any:
        return {"type": "text", "text": value} if isinstance(value, str) else value


class Message(Input):
    """Other fields, such as `name` and `tool_calls`, are accepted and not stored."""

    model_config = {"extra": "ignore", "use_enum_values": True}

    # The Responses API has items without one, such as a function call.
    role: MessageRole | None = None
    content: str | list[ContentPart] | None = None
    created_at: Moment | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.type in _TEXT_TYPES).strip()
        return (self.content or "").strip()


class Conversation(Input):
    messages: list[Message] = Field(min_length=1, max_length=MAX_MESSAGES)
    user_id: ShortText = Field(
        default="", description="Who is talking. Without it, everyone sees the memories."
    )
    session_id: ShortText = Field(default="", description="Within one, the same words are stored once.")
    include_assistant: bool = Field(default=False, description="Store the assistant's words too, as its own.")
    extract: bool = Field(default=False, description="Also have the operator's language model distil facts.")

    model_config = {
        "json_schema_extra": {
            "examples": [
                {"messages": [{"role": "user", "content": "I have moved to Bristol."}], "user_id": "ana"}
            ]
        }
    }

    @model_validator(mode="before")
    @classmethod
    def _only_what_may_be_stored(cls, values: Any) -> Any:
        """A tool's output may be anything. It is never stored, so it is not checked either."""
        if not (isinstance(values, dict) and isinstance(values.get("messages"), list)):
            return values
        stored = ("user", "assistant") if values.get("include_assistant") else ("user",)
        messages = [
            {
                name: one.get(name)
                for name in (Message.model_fields if one.get("role") in stored else ["role"])
            }
            if isinstance(one, dict)
            else one
            for one in values["messages"]
        ]
        return values | {"messages": messages}
