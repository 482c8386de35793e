"""The memories in an export of Claude's data: one Markdown text for the account, and one for each project."""

from typing import Any

from memory.transfer.importing.formats import markdown
from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles

NAME = "Claude"


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return bool({"conversations_memory", "project_memories"} & first.keys())


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    for place, fields in rows:
        projects = fields.get("project_memories") or {}
        texts = {"": fields.get("conversations_memory")} | (
            projects if isinstance(projects, dict) else {"?": projects}
        )
        for project, text in texts.items():
            if isinstance(text, str):
                metadata = {"project": project} if project else {}
                markdown.read(parsed, text, markdown.Origin(parsed.file, place=place, metadata=metadata))
            elif text is not None:
                parsed.reject(place, "conversations_memory, and each of project_memories, should be text")
