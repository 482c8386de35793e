import unicodedata
from collections.abc import Iterable
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from memory.db import finish_erasures, migrate_if_needed
from memory.errors import LedgerError, database_problem


class LedgerCommand(BaseCommand):
    """Migrates the database first, and reports a caller's mistake as a message instead of a traceback."""

    requires_system_checks = []
    migrates = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.migrates:
                migrate_if_needed()
                finish_erasures()
            return super().execute(*args, **options)
        except LedgerError as error:
            raise CommandError("\n".join(map(_without_control_characters, str(error).split("\n")))) from error
        except DatabaseError as error:
            raise CommandError(database_problem(error)) from error
        except OSError as error:
            raise CommandError(f"{error.strerror}: {error.filename or 'standard output'}") from error

    def write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.stdout.write(_without_control_characters(line))


def _without_control_characters(line: str) -> str:
    """Replace control characters, so that stored text cannot move the terminal's cursor or fake a line."""
    return "".join(
        " " if unicodedata.category(character) in ("Cc", "Cs") else character for character in line
    )
