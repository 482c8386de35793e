from typing import Any

from django.core.management import CommandParser

from memory.curation import get_ledger
from memory.management.base import LedgerCommand
from memory.transfer import FORMATS, export_memories


class Command(LedgerCommand):
    help = "Write a ledger to standard output, in UTF-8."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--ledger", required=True)
        parser.add_argument("--format", choices=FORMATS, default="jsonl", help="only jsonl carries history")

    def handle(self, *, ledger: str, **options: Any) -> None:
        # An export must have the same bytes on every system, whatever its default encoding and line endings.
        if hasattr(self.stdout, "reconfigure"):
            self.stdout.reconfigure(encoding="utf-8", newline="")
        for chunk in export_memories(get_ledger(ledger), options["format"]):
            self.stdout.write(chunk, ending="")
        self.stdout.flush()
