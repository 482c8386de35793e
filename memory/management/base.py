import unicodedata
from collections.abc import Iterable
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from memory.db import migrate_if_needed
from memory.errors import LedgerError, database_problem


class LedgerCommand(BaseCommand):
    """Works on a fresh data folder, and reports a caller's mistake as a message, not a traceback."""

    requires_system_checks = []
    migrates = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.migrates:
                migrate_if_needed()
            return super().execute(*args, **options)
        except LedgerError as error:
            raise CommandError("\n".join(map(_inert, str(error).split("\n")))) from error
        except DatabaseError as error:
            raise CommandError(database_problem(error)) from error
        except OSError as error:
            raise CommandError(f"{error.strerror}: {error.filename or 'standard output'}") from error

    def write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.stdout.write(_inert(line))


def _inert(line: str) -> str:
    """Users' text must not move the cursor or forge a line."""
    return "".join(
        " " if unicodedata.category(character) in ("Cc", "Cs") else character for character in line
    )
