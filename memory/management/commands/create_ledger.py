from typing import Any

from django.core.management import CommandParser

from memory.curation import create_ledger
from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Create an empty ledger."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        self.stdout.write(f"Created the ledger {create_ledger(name)}.")
