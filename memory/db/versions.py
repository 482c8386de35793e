"""What EMR needs of the database's own version."""

import sqlite3
from typing import Any

from django.core import checks
from django.db import connection

from memory.db.plain_sql import select_rows
from memory.errors import UnavailableError

# The first with iterative index scans, without which a filter can empty a search.
LEAST_PGVECTOR = (0, 8)
SQLITE_WITHOUT_THE_WAL_RESET_BUG = (3, 51, 3)

_PGVECTOR_VERSIONS = (
    "SELECT installed_version, default_version FROM pg_available_extensions WHERE name = 'vector'"
)


def require_pgvector() -> None:
    if connection.vendor != "postgresql":
        return
    installed, available = next(iter(select_rows(_PGVECTOR_VERSIONS)), (None, None))
    if not available:
        raise UnavailableError("This PostgreSQL has no pgvector. Install pgvector 0.8 or later.")
    if tuple(map(int, (version := installed or available).split(".")[:2])) < LEAST_PGVECTOR:
        raise UnavailableError(
            f"This database has pgvector {version}, and EMR needs 0.8 or later. "
            "Install that, and run: ALTER EXTENSION vector UPDATE"
        )


def check_sqlite_version(**_: Any) -> list[checks.CheckMessage]:
    """It only informs, because an operator often cannot choose the SQLite that Python was built with."""
    if connection.vendor != "sqlite" or sqlite3.sqlite_version_info >= SQLITE_WITHOUT_THE_WAL_RESET_BUG:
        return []
    return [
        checks.Info(
            f"SQLite {sqlite3.sqlite_version} has the WAL-reset bug, which on rare occasions corrupts a "
            "database when several connections write and checkpoint at once. Forgetting forces a checkpoint.",
            hint="Use a Python with SQLite 3.51.3 or later, or PostgreSQL. Until then, keep backups.",
            id="memory.I001",
        )
    ]
