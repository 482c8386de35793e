from typing import Any

from django.core.management import CommandParser

from memory.curation import forget_user, get_ledger
from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Forget one person's memories, recalls, labels and working sets. This cannot be undone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user_id")
        parser.add_argument("--ledger", required=True)

    def handle(self, *, user_id: str, ledger: str, **options: Any) -> None:
        forgotten = forget_user(get_ledger(ledger), user_id, by="command line")
        self.stdout.write(f"Memories forgotten: {forgotten}.")
