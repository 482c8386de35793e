"""What changed between two versions of a memory, word by word."""

import json
import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from memory.models import may_lack_links
from memory.records import RECORD_JSON, MemoryRecord

_NOT_SHOWN = {"id", "version", "created_at", "updated_at", "supersedes", "superseded_by"}


@dataclass(frozen=True)
class Difference:
    field: str
    # Runs of text, each "kept", "removed" or "added".
    runs: list[tuple[str, str]]


def differences(earlier: MemoryRecord, later: MemoryRecord) -> list[Difference]:
    if may_lack_links(later):
        # An old link that only moved out of the snapshot, or back into it, has not changed.
        earlier, later = _without_oldest_link(earlier, later), _without_oldest_link(later, earlier)
    before, after = (RECORD_JSON.dump_python(one, mode="json") for one in (earlier, later))
    return [
        Difference(name.replace("_", " "), _runs(before.get(name), value))
        for name, value in after.items()
        if name not in _NOT_SHOWN and value != before.get(name)
    ]


def _without_oldest_link(memory: MemoryRecord, other: MemoryRecord) -> MemoryRecord:
    links = memory.links[-len(other.links) :]
    return replace(memory, links=links if not links or links[0] in other.links else links[1:])


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return "" if value is None else str(value)


def _row_as_text(row: Any) -> str:
    """A tag, a link or a row of evidence."""
    if not isinstance(row, dict):
        return str(row)
    return " ".join(name if value is True else value for name, value in row.items() if value)


def _runs(before: Any, after: Any) -> list[tuple[str, str]]:
    if isinstance(after, list):
        removed_rows = [("removed", _row_as_text(row)) for row in before if row not in after]
        return removed_rows + [("added", _row_as_text(row)) for row in after if row not in before]
    old, new = (re.findall(r"\S+\s*", _as_text(value)) for value in (before, after))
    runs = []
    matcher = SequenceMatcher(None, [word.strip() for word in old], [word.strip() for word in new])
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        runs += [("kept", added)] if operation == "equal" else [("removed", removed), ("added", added)]
    return [(kind, text) for kind, text in runs if text]
