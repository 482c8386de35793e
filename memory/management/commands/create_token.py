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
        parser.add_argument("--user-id", default="", help="let it act only for this person")
        parser.add_argument("--rate-limit", default="", help="such as 600/m; EMR_RATE_LIMIT by default")

    def handle(self, *, ledger: str, scope: str, name: str, **options: Any) -> None:
        secret = create_token(
            get_ledger(ledger), scope, name=name, user_id=options["user_id"], rate_limit=options["rate_limit"]
        )
        self.stderr.write(f"A {scope} token for {ledger}. Copy it now; it cannot be shown again.", str)
        self.stdout.write(secret)
