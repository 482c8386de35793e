from typing import Any

from django.core.management import CommandParser

from memory.curation import get_ledger
from memory.management.base import LedgerCommand
from memory.retrieval.index_cache import ready_index
from memory.retrieval.settings import settings_of
from memory.transfer import import_memories


class Command(LedgerCommand):
    help = "Import a JSONL file of memories. A file with a bad row imports nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--ledger", required=True, help="created if it does not exist")
        parser.add_argument("--dry-run", action="store_true", help="check and count, but write nothing")

    def handle(self, *, file: str, ledger: str, dry_run: bool, **options: Any) -> None:
        summary = import_memories(file, ledger, dry_run=dry_run)
        if not dry_run:
            # Embed now, so that the first recall does not have to.
            imported = get_ledger(ledger)
            ready_index(imported, settings_of(imported))
        verb = "Would import" if dry_run else "Imported"
        self.stdout.write(f"{verb} into {ledger}: {summary.new} new, {summary.duplicates} already there.")
        if summary.personal:
            self.stdout.write(
                f"Rows with a user_id: {summary.personal}. A recall must name the user to see them."
            )
        if summary.other_fields:
            self.stdout.write(f"Kept in metadata: {', '.join(map(repr, summary.other_fields))}.")
