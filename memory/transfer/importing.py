from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.utils import timezone
from tqdm import tqdm

from memory.curation import create_ledger
from memory.curation.bulk import link_stored, store_in_batches
from memory.curation.ledgers import check_ledger_name, find_ledger
from memory.errors import InvalidError
from memory.models import Ledger
from memory.transfer.checking import preview_rows
from memory.transfer.jsonl import numbered_lines, parse_object
from memory.transfer.rows import Row, read_row

PROBLEMS_SHOWN = 20


@dataclass(frozen=True)
class ImportSummary:
    new: int
    duplicates: int
    # Rows with a user_id, which only a recall that names the user will see.
    personal: int
    # Fields that the ledger has no place for, which were kept in metadata.
    other_fields: tuple[str, ...] = ()


def import_memories(
    path: Path | str,
    ledger_name: str,
    *,
    dry_run: bool = False,
    by: str = "import",
    now: datetime | None = None,
) -> ImportSummary:
    """Import a JSONL file, creating the ledger if need be. A file with a bad row imports nothing."""
    check_ledger_name(ledger_name)
    path = Path(path)
    rows, problems = _read_rows(path, now or timezone.now())
    preview = preview_rows(find_ledger(ledger_name), rows)
    if problems := sorted(problems + preview.problems):
        raise InvalidError(_refusal(path, problems))
    new = preview.new if dry_run else _store(create_ledger(ledger_name, exist_ok=True), rows, by, path)
    personal = sum(bool(row.memory.user_id) for row in rows)
    other_fields = tuple(sorted({name for row in rows for name in row.other_fields}))
    return ImportSummary(new, len(rows) - new, personal, other_fields)


def _read_rows(path: Path, now: datetime) -> tuple[list[Row], list[tuple[int, str]]]:
    rows, problems = [], []
    for number, line in numbered_lines(path):
        try:
            rows.append(read_row(number, parse_object(line), now))
        except InvalidError as error:
            problems.append((number, str(error)))
    if not rows and not problems:
        raise InvalidError(f"{path} is empty.")
    return rows, problems


def _refusal(path: Path, problems: list[tuple[int, str]]) -> str:
    lines = [f"  line {number}: {problem}" for number, problem in problems[:PROBLEMS_SHOWN]]
    if len(problems) > PROBLEMS_SHOWN:
        lines.append(f"  and {len(problems) - PROBLEMS_SHOWN} more")
    return "\n".join([f"Nothing was imported from {path}:", *lines])


def _store(ledger: Ledger, rows: list[Row], by: str, path: Path) -> int:
    reason = f"Imported from {path.name!r}"
    storing = store_in_batches(ledger, [row.memory for row in rows], by, reason)
    stored = list(tqdm(storing, "Importing", total=len(rows), unit=" rows", delay=2, disable=None))
    # Links come last because they may name a later row. Duplicates are linked too, so that running
    # an interrupted import again finishes it.
    for row, outcome in zip(rows, stored, strict=True):
        for link in row.links:
            link_stored(ledger, row.memory, outcome, link.kind, link.target, by, reason)
    return sum(created for _, created in stored)
