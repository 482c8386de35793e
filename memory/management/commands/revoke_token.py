from typing import Any

from django.core.management import CommandParser

from memory.curation import get_ledger, revoke_token
from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Stop an API token from working."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the token's name; a wrong one lists the right ones")
        parser.add_argument("--ledger", required=True)

    def handle(self, *, name: str, ledger: str, **options: Any) -> None:
        revoke_token(get_ledger(ledger), name)
        self.stdout.write(f"Revoked {name}.")
