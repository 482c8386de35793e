from typing import Any

from django.core.management import CommandParser

from memory.curation import TokenFields, get_ledger
from memory.management.base import LedgerCommand
from memory.mcp import Caller, serve_stdio
from memory.models import Scope, Token
from memory.retrieval import keep_warm


class Command(LedgerCommand):
    help = "Serve one ledger over MCP on standard input and output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--ledger", required=True)
        parser.add_argument("--name", default="mcp", help="how provenance and the log name this agent")
        parser.add_argument("--user-id", default="", help="act only for this person")
        parser.add_argument("--read-only", action="store_true")
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="the dashboard, for links to it")

    def handle(self, *, ledger: str, name: str, user_id: str, read_only: bool, **options: Any) -> None:
        fields = TokenFields.parse({"name": name, "user_id": user_id})
        scope = Scope.READ if read_only else Scope.WRITE
        # The models load in the background, because an MCP client times out if the handshake is slow.
        keep_warm([get_ledger(ledger)])

        def identify() -> Caller:
            # The token is never saved, since whoever runs this command can open the database anyway. The
            # ledger is read on each call because its settings may change.
            token = Token(ledger=get_ledger(ledger), scope=scope, **dict(fields))
            return Caller(token, origin=options["url"].rstrip("/"))

        serve_stdio(identify)
