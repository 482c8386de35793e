from typing import Any

from django.core.management import CommandParser

from memory.curation import get_ledger, undo_import
from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Delete the memories that an import added, with any later changes to them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("import_id", type=int, help="a wrong one lists the right ones")
        parser.add_argument("--ledger", required=True)

    def handle(self, *, import_id: int, ledger: str, **options: Any) -> None:
        deleted = undo_import(get_ledger(ledger), import_id, by="command line")
        self.stdout.write(f"Memories deleted: {deleted}.")
