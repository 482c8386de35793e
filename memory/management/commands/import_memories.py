from collections.abc import Iterator
from typing import Any

from django.core.management import CommandParser
from django.utils.text import Truncator

from memory.management.base import LedgerCommand
from memory.transfer import DAY_FIRST, MONTH_FIRST, ImportSummary, RejectedRowsError, import_memories, listed


class Command(LedgerCommand):
    help = "Import a file of memories, or a folder of Markdown. A file with a bad row imports nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="JSONL, JSON, CSV, TSV, xlsx or Markdown, told apart by content")
        parser.add_argument("--ledger", required=True, help="created if it does not exist")
        parser.add_argument("--dry-run", action="store_true", help="check and count, but write nothing")
        parser.add_argument("--skip-bad-rows", action="store_true", help="import the rest")
        parser.add_argument("--date-order", choices=[DAY_FIRST, MONTH_FIRST], help="how to read 03/04/2026")
        parser.add_argument("--encoding", help="for a file not in UTF-8, UTF-16 or Windows-1252")

    def handle(self, *, file: str, ledger: str, dry_run: bool, **options: Any) -> None:
        chosen = {name: options[name] for name in ("skip_bad_rows", "date_order", "encoding")}
        try:
            summary = import_memories(file, ledger, dry_run=dry_run, **chosen)
        except RejectedRowsError as refusal:
            if dry_run:
                self.write_lines(
                    _describe(refusal.summary, f"Without its bad rows, would import into {ledger}")
                )
            raise
        self.write_lines(_describe(summary, f"{'Would import' if dry_run else 'Imported'} into {ledger}"))
        if summary.rejected:
            self.write_lines(["Rejected:", *listed(summary.rejected)])
        if summary.import_id:
            self.stdout.write(f"To undo it: undo_import {summary.import_id} --ledger {ledger}")


def _describe(summary: ImportSummary, opening: str) -> Iterator[str]:
    counts = [f"{summary.new} new", f"{summary.duplicates} already there"]
    counts += [f"{len(summary.conflicting)} conflicting"] * bool(summary.conflicting)
    counts += [f"{len(summary.rejected)} rejected"] * bool(summary.rejected)
    yield f"{opening}: {', '.join(counts)}. Format: {summary.format}."
    yield from summary.remarks()
    if summary.sample:
        yield "Some rows, as they were read:"
    for row in summary.sample:
        yield f"  {row.place}: {Truncator(row.content).chars(200)!r}"
        yield from (f"    {name}: {value}" for name, value in row.fields.items())
    if summary.conflicting:
        yield "Conflicting rows are imported, and wait for an editor:"
        yield from listed(summary.conflicting)
