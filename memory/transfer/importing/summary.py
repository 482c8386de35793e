from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.errors import InvalidError
from memory.transfer.importing.accounting import Change
from memory.transfer.importing.parsed_files import Column, Problem
from memory.transfer.importing.sample import SampleRow

PROBLEMS_SHOWN = 20


@dataclass(frozen=True)
class ImportSummary:
    new: int
    duplicates: int
    # Rows with a user_id, which only a recall that names the user will see.
    personal: int
    # Fields that the ledger has no place for, which were kept in metadata.
    other_fields: tuple[str, ...] = ()
    format: str = ""
    rejected: tuple[Problem, ...] = ()
    # New rows that disagree with another. Only a dry run looks for them.
    conflicting: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    # What `undo_import` takes. None if nothing was written.
    import_id: int | None = None
    # Only a dry run has one.
    sample: tuple[SampleRow, ...] = ()
    # `duplicates` counts both: rows that repeat an earlier row, and rows that the ledger already has.
    merged: tuple[Problem, ...] = ()
    skipped: tuple[Problem, ...] = ()
    # Files and lines that give no memory and are no fault, such as struck-out text.
    left_out: tuple[Problem, ...] = ()
    # How each column of a table was read.
    columns: tuple[Column, ...] = ()
    # Only a sync has these.
    replaced: tuple[Change, ...] = ()
    archived: tuple[Change, ...] = ()

    def remarks(self) -> Iterator[str]:
        if self.personal:
            yield f"Rows with a user_id: {self.personal}. A recall must name the user to see them."
        if self.other_fields:
            yield f"Kept in metadata: {', '.join(map(repr, self.other_fields[:PROBLEMS_SHOWN]))}."
        yield from self.notes


class RejectedRowsError(InvalidError):
    def __init__(self, name: str, summary: ImportSummary) -> None:
        advice = "Mend those rows, or leave them out with --skip-bad-rows."
        super().__init__("\n".join([f"Nothing was imported from {name}:", *listed(summary.rejected), advice]))
        self.summary = summary


def listed(items: Sequence[object], limit: int = PROBLEMS_SHOWN) -> Iterator[str]:
    yield from (f"  {item}" for item in items[:limit])
    if len(items) > limit:
        yield f"  and {len(items) - limit} more"
