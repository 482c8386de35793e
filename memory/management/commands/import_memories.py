import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.management import CommandParser
from django.utils.text import Truncator

from memory.management.base import LedgerCommand
from memory.transfer import (
    DAY_FIRST,
    MONTH_FIRST,
    PROBLEMS_SHOWN,
    Change,
    ImportSummary,
    RejectedRowsError,
    import_memories,
    listed,
)


class Command(LedgerCommand):
    help = "Import a file of memories, or a folder or zip of notes. A file with a bad row imports nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", help="JSONL, JSON, CSV, TSV, xlsx, Markdown or text, told apart by content"
        )
        parser.add_argument("--ledger", required=True, help="created if it does not exist")
        parser.add_argument("--dry-run", action="store_true", help="check and count, but write nothing")
        parser.add_argument("--skip-bad-rows", action="store_true", help="import the rest")
        parser.add_argument("--date-order", choices=[DAY_FIRST, MONTH_FIRST], help="how to read 03/04/2026")
        parser.add_argument("--encoding", help="for a file not in UTF-8, UTF-16 or Windows-1252")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=_column,
            metavar="NAME=FIELD",
            help="read a table's column as a field such as content or subject, or as ignore; repeatable",
        )
        parser.add_argument(
            "--sync",
            action="store_true",
            help="also supersede what changed since the last import, and archive what is gone",
        )
        parser.add_argument("--source", help="what --sync knows these files by (default: their full path)")

    def handle(self, *, file: str, ledger: str, dry_run: bool, verbosity: int, **options: Any) -> None:
        chosen = {
            name: options[name] for name in ("skip_bad_rows", "date_order", "encoding", "sync", "source")
        }
        limit = sys.maxsize if verbosity > 1 else PROBLEMS_SHOWN
        try:
            summary = import_memories(
                file, ledger, dry_run=dry_run, columns=dict(options["column"]), **chosen
            )
        except RejectedRowsError as refusal:
            if dry_run:
                self.write_lines(
                    _describe(refusal.summary, f"Without its bad rows, would import into {ledger}", limit)
                )
            raise
        self.write_lines(
            _describe(summary, f"{'Would import' if dry_run else 'Imported'} into {ledger}", limit)
        )
        if summary.rejected:
            self.write_lines(["Rejected:", *listed(summary.rejected, limit)])
        if summary.import_id:
            self.stdout.write(f"To undo it: undo_import {summary.import_id} --ledger {ledger}")


def _column(written: str) -> tuple[str, str]:
    name, separator, role = written.rpartition("=")
    if not separator:
        raise ArgumentTypeError(f"{written!r} should be like Note=content or Owner=ignore")
    return name.strip(), role.strip()


def _describe(summary: ImportSummary, opening: str, limit: int) -> Iterator[str]:
    others: dict[str, Sequence[object]] = {
        "merged": summary.merged,
        "replaced": summary.replaced,
        "archived": summary.archived,
        "left out": summary.left_out,
        "conflicting": summary.conflicting,
        "rejected": summary.rejected,
    }
    counts = [f"{summary.new} new", f"{summary.duplicates - len(summary.merged)} already there"]
    counts += [f"{len(items)} {name}" for name, items in others.items() if items]
    yield f"{opening}: {', '.join(counts)}. Format: {summary.format}."
    yield from summary.remarks()
    if summary.columns:
        roles = ", ".join(f"{one.name}={one.role}" for one in summary.columns)
        yield f"Columns: {roles}. Change one with --column."
    if summary.sample:
        yield "Some rows, as they were read:"
    for row in summary.sample:
        yield f"  {row.place}: {_quoted(row.content)}"
        yield from (f"    {name}: {value}" for name, value in row.fields.items())
    lists: dict[str, Sequence[object]] = {
        "Replaced:": list(map(_changed, summary.replaced)),
        "Archived, since they are gone from the files:": list(map(_changed, summary.archived)),
        "Merged:": summary.merged,
        "Skipped:": summary.skipped,
        "Left out:": summary.left_out,
        "Conflicting rows are imported, and wait for an editor:": summary.conflicting,
    }
    for title, items in lists.items():
        if items:
            yield from [title, *listed(items, limit)]
    if any(len(items) > limit for items in lists.values()):
        yield "To list them all, add --verbosity 2."


def _changed(change: Change) -> str:
    if not change.after:
        return f"{change.memory_id}: {_quoted(change.before)}"
    waiting = " once an editor verifies it" * change.awaits_an_editor
    return f"{change.place}: {_quoted(change.after)} replaces {_quoted(change.before)}{waiting}"


def _quoted(content: str) -> str:
    return repr(Truncator(content).chars(200))
