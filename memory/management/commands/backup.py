from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from memory.management.base import LedgerCommand
from memory.transfer import back_up


class Command(LedgerCommand):
    help = "Copy the whole installation to one new file. Servers may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(f"Backed up to {file} ({file.stat().st_size / 1e6:.1f} MB).")
