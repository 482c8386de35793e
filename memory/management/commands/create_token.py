from typing import Any

from django.core.management import CommandParser

from memory.curation import create_token, get_ledger
from memory.management.base import LedgerCommand
from memory.models import Scope


class Command(LedgerCommand):
    help = "Create an API token for one ledger. The token is the last line printed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--ledger", required=True)
        parser.add_argument("--scope", required=True, choices=Scope.values)
        parser.add_argument("--name", default="", help="how history and the recall log name it")

    def handle(self, *, ledger: str, scope: str, name: str, **options: Any) -> None:
        secret = create_token(get_ledger(ledger), scope, name=name)
        self.stderr.write(f"A {scope} token for {ledger}. Copy it now; it cannot be shown again.", str)
        self.stdout.write(secret)
