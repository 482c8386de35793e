"""An importer's output: rows with the ledger's field names, each with its position in the file."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from memory.errors import InvalidError

MAX_ROWS = 1_000_000


@dataclass(frozen=True, slots=True, order=True)
class Place:
    # The file or sheet, when there are several.
    within: str
    line: int
    # Its number in a JSON list, which may be all on one line.
    item: int = 0

    def __str__(self) -> str:
        return ", ".join(
            filter(None, [self.within, f"line {self.line}", f"item {self.item}" * bool(self.item)])
        )


@dataclass(frozen=True, slots=True, order=True)
class Problem:
    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(slots=True)
class RawRow:
    place: Place
    fields: dict[str, Any]
    # Names the list that the row is in, such as the bullets under a heading. Items of one list can all be
    # true.
    group: str | None = None


@dataclass
class ParsedFiles:
    format: str = ""
    within: str = ""
    rows: list[RawRow] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def at(self, line: int, item: int = 0) -> Place:
        return Place(self.within, line, item)

    def add(self, place: Place, fields: dict[str, Any], group: str | None = None) -> None:
        self._check_row_limit()
        self.rows.append(RawRow(place, fields, group))

    def reject(self, place: Place, cause: object) -> None:
        self._check_row_limit()
        self.rejected.append(Problem(place, str(cause)))

    def _check_row_limit(self) -> None:
        if len(self.rows) + len(self.rejected) >= MAX_ROWS:
            raise InvalidError(f"There are over {MAX_ROWS:,} rows. Split the file, and import each part.")


def with_choice(fields: dict[str, Any], name: str, value: object, choices: type[StrEnum]) -> dict[str, Any]:
    """Another tool's own word for a type or status is kept in metadata, rather than refused."""
    if value is None or str(value).strip().lower() in list(choices):
        return fields | {name: value}
    metadata = fields.get("metadata") or {}
    kept = {name: value} | metadata if isinstance(metadata, dict) else metadata
    return fields | {name: None, "metadata": kept}
