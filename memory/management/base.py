from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from memory.errors import LedgerError


class LedgerCommand(BaseCommand):
    """Works on a fresh data folder, and reports a caller's mistake as a message, not a traceback."""

    requires_system_checks = []
    migrates = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.migrates:
                _migrate_if_needed()
            return super().execute(*args, **options)
        except LedgerError as error:
            raise CommandError(str(error)) from error
        except DatabaseError as error:
            raise CommandError(f"The database failed: {error}") from error


def _migrate_if_needed() -> None:
    # Processes that start together would otherwise create the same tables.
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
