from typing import Any

from django.core.management import CommandError, CommandParser

from memory.curation import configure_ledger, get_ledger
from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Show or change a ledger's recall settings."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "changes", nargs="*", metavar="SETTING=VALUE", help="an empty VALUE is the default"
        )

    def handle(self, *, name: str, changes: list[str], **options: Any) -> None:
        chosen = {}
        for change in changes:
            setting, equals, value = change.partition("=")
            if not equals or setting == "by":
                raise CommandError(f"{change!r} should be written SETTING=VALUE.")
            chosen[setting] = value or None
        for setting, current in configure_ledger(get_ledger(name), by="command line", **chosen):
            self.stdout.write(f"{setting}={current}")
