from typing import Any

from django.core.management import CommandParser

from memory.curation import get_ledger, rename_ledger
from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Give a ledger another name. Its tokens go on working."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("new_name")

    def handle(self, *, name: str, **options: Any) -> None:
        rename_ledger(get_ledger(name), options["new_name"])
        self.stdout.write(f"Renamed {name} to {options['new_name']}.")
