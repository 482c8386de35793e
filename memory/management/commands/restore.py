from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from memory.management.base import LedgerCommand
from memory.models import Ledger, Memory
from memory.transfer import restore


class Command(LedgerCommand):
    help = "Make this installation what a backup holds, on either database. Servers may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="discard all that it holds now")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        restore(file, replace=replace)
        self.stdout.write(f"Restored. Ledgers: {Ledger.objects.count()}. Memories: {Memory.objects.count()}.")
