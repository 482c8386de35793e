"""The two exports of OpenMemory, which include what their owner has deleted."""

from typing import Any

from memory.records import Status
from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles

NAME = "OpenMemory"
_STATES = ("active", "paused", "archived", "deleted")


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return "content" in first and "schema" not in first and str(first.get("state")).lower() in _STATES


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    user = wrapper["user"] if isinstance(wrapper.get("user"), dict) else {}
    for place, fields in rows:
        state = str(fields.get("state")).lower()
        if state == "deleted":
            parsed.leave_out(place, "was deleted in OpenMemory")
            continue
        renamed = {"tags": fields.get("categories"), "source_agent": fields.get("app")}
        ours = {name: value for name, value in renamed.items() if isinstance(value, str | list)} | fields
        if state in ("paused", "archived"):
            ours["status"] = Status.ARCHIVED
        # A row has the database's key of its user, and agents know them by the name beside that key.
        if user.get("user_id") and fields.get("user_id") in (None, user.get("id")):
            ours["user_id"] = user["user_id"]
        parsed.add(place, ours)
