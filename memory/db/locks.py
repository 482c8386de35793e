"""SQLite lets one transaction write at a time. PostgreSQL has to be told which must not overlap."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from filelock import FileLock

# Any numbers that no other program on the same database locks.
_DELETION, _MIGRATION = 0x454D5201, 0x454D5202


def block_deletions() -> None:
    """Make deletions wait. For transactions that add rows referring to memories without the write lock."""
    _lock("pg_advisory_xact_lock_shared")


def lock_for_deletion() -> None:
    """Call it before changing any row.

    A transaction in `block_deletions` that needs the row would deadlock.
    """
    _lock("pg_advisory_xact_lock")


@contextmanager
def migration_lock() -> Iterator[None]:
    """Processes that start together would otherwise create the same tables."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION])


def _lock(function: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [_DELETION])
