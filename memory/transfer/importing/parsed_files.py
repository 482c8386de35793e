"""An importer's output: rows with the ledger's field names, each with its position in the file."""

from dataclasses import dataclass, field
from typing import Any

from memory.errors import InvalidError
from memory.transfer.importing.options import Controls, ImportOptions

MAX_ROWS = 1_000_000


@dataclass(frozen=True, slots=True, order=True)
class Place:
    # The file or sheet, when there are several.
    within: str
    # It is 0 for a whole file.
    line: int
    # Its number in a JSON list, which may be all on one line.
    item: int = 0

    def __str__(self) -> str:
        parts = [self.within, f"line {self.line}" * bool(self.line), f"item {self.item}" * bool(self.item)]
        return ", ".join(filter(None, parts)) or "the file"


@dataclass(frozen=True, slots=True, order=True)
class Problem:
    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


JsonRows = list[tuple[Place, dict[str, Any]]]


class TooManyRowsError(InvalidError):
    pass


@dataclass(frozen=True)
class Column:
    name: str
    # A field of the ledger, or one of the other roles in `options.py`.
    role: str
    example: str = ""
    is_named: bool = True


@dataclass(frozen=True)
class TableShape:
    """What tells a table's rows apart, besides content, subject and user."""

    compared: tuple[str, ...]
    # The column of row numbers, which change when a sheet is sorted.
    numbering: str


@dataclass(slots=True)
class RawRow:
    place: Place
    fields: dict[str, Any]
    # Names the list that the row is in, such as the bullets under a heading. Items of one list can all be
    # true.
    group: str | None = None
    # Values that go to metadata, whatever their names.
    others: dict[str, Any] | None = None
    shape: TableShape | None = None
    # What other rows call it in `superseded_by`, if that is not its id.
    alias: str | None = None


@dataclass
class ParsedFiles:
    options: ImportOptions
    controls: Controls
    format: str = ""
    # The file that is being read, and what a place calls it.
    file: str = ""
    within: str = ""
    rows: list[RawRow] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)
    left_out: list[Problem] = field(default_factory=list)
    columns: dict[str, Column] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def at(self, line: int, item: int = 0) -> Place:
        return Place(self.within, line, item)

    def add(self, place: Place, fields: dict[str, Any], group: str | None = None) -> None:
        self.add_row(RawRow(place, fields, group))

    def add_row(self, row: RawRow) -> None:
        self._check_row_limit()
        self.rows.append(row)

    def reject(self, place: Place, cause: object) -> None:
        self._check_row_limit()
        self.rejected.append(Problem(place, str(cause)))

    def leave_out(self, place: Place, cause: str) -> None:
        """For what is no memory and no fault. The cause outlives the upload, so it must not quote it."""
        self._check_row_limit()
        self.left_out.append(Problem(place, cause))

    def _check_row_limit(self) -> None:
        if len(self.rows) + len(self.rejected) + len(self.left_out) >= MAX_ROWS:
            raise TooManyRowsError(f"There are over {MAX_ROWS:,} rows. Split the file, and import each part.")
