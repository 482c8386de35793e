from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.errors import InvalidError
from memory.transfer.importing.parsed_files import Problem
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


def listed(problems: Sequence[Problem]) -> Iterator[str]:
    yield from (f"  {problem}" for problem in problems[:PROBLEMS_SHOWN])
    if len(problems) > PROBLEMS_SHOWN:
        yield f"  and {len(problems) - PROBLEMS_SHOWN} more"
