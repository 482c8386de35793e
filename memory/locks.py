"""SQLite lets one transaction write at a time. PostgreSQL has to be told which must not overlap."""

from django.db import connection

# Any number that no other program on the same database locks.
_DELETION = 0x454D5201


def hold_off_deletions() -> None:
    """For a transaction that adds rows which point at memories, without taking the ledger's turn."""
    _lock("pg_advisory_xact_lock_shared")


def wait_to_delete() -> None:
    """Call it before changing any row, or a holder who waits for that row would deadlock with it."""
    _lock("pg_advisory_xact_lock")


def _lock(function: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [_DELETION])
