from typing import Any

from django.core.management import CommandParser

from memory.curation import delete_ledger, get_ledger
from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Delete a ledger with its memories, log, members and tokens. This cannot be undone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--confirm", required=True, metavar="NAME", help="its name again")

    def handle(self, *, name: str, **options: Any) -> None:
        delete_ledger(get_ledger(name), confirm=options["confirm"])
        self.stdout.write(f"Deleted {name}.")
