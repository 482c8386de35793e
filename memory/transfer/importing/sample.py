"""A few rows as they would be stored, so that a misread file shows before it is imported."""

from dataclasses import dataclass
from itertools import islice

from memory.transfer.importing.dates import DATE_FIELDS
from memory.transfer.importing.rows import Row

FIRST_ROWS, ACCENTED_ROWS = 3, 2


@dataclass(frozen=True)
class SampleRow:
    place: str
    content: str
    # Subject, tags, user and dates, where the row has them.
    fields: dict[str, str]


def sample_of(rows: list[Row]) -> tuple[SampleRow, ...]:
    """The first rows, and the first ones after them in which a wrong encoding would show."""
    accented = (row for row in islice(rows, FIRST_ROWS, None) if not row.memory.content.isascii())
    return tuple(map(_shown, [*rows[:FIRST_ROWS], *islice(accented, ACCENTED_ROWS)]))


def _shown(row: Row) -> SampleRow:
    memory = row.memory
    fields = {"subject": memory.subject, "tags": ", ".join(memory.tags), "user_id": memory.user_id}
    fields |= {name: f"{at:%d %b %Y %H:%M %Z}" for name in DATE_FIELDS if (at := getattr(memory, name))}
    return SampleRow(str(row.place), memory.content, {name: text for name, text in fields.items() if text})
