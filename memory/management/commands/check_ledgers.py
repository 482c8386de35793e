from typing import Any

from django.core.management import CommandError, CommandParser

from memory.curation import database_damage, get_ledger, inspect_ledger
from memory.management.base import LedgerCommand
from memory.models import Ledger

IDS_SHOWN = 5


class Command(LedgerCommand):
    help = "Compare each ledger with its history, fingerprints and vectors. Fails if they differ."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--ledger", help="only this one")
        parser.add_argument(
            "--rebuild", action="store_true", help="mend them, and have every process rebuild its index"
        )

    def handle(self, *, ledger: str | None, rebuild: bool, **options: Any) -> None:
        if damage := database_damage():
            raise CommandError("\n".join(["The database is damaged. Restore a backup.", *damage]))
        sound = True
        for one in [get_ledger(ledger)] if ledger else Ledger.objects.all():
            faults = inspect_ledger(one, repair=rebuild)
            sound &= not faults
            self.stdout.write(f"{one}: {'sound' if not faults else 'mended' if rebuild else 'faulty'}")
            for fault, ids in faults.items():
                self.stdout.write(f"  {fault}: {len(ids)}, such as {', '.join(ids[:IDS_SHOWN])}")
        if not (sound or rebuild):
            raise CommandError("Some derived data is wrong. The memories are whole; run it with --rebuild.")
