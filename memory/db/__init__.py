"""Database helpers that Django lacks: URLs, locks, plain SQL, copying, erasing, migrating and heartbeats."""

from memory.db.copying import as_default, copy_tables, other_database, sqlite_file, unnamed_sqlite
from memory.db.erasing import (
    erase_deleted_rows,
    erasure_is_pending,
    finish_erasures,
    keep_finishing_erasures,
)
from memory.db.heartbeats import heartbeat, stalled_before
from memory.db.locks import block_deletions, lock_for_deletion
from memory.db.migrating import migrate_if_needed
from memory.db.plain_sql import execute_each, select_rows
from memory.db.threads import in_thread
from memory.db.urls import database_settings, is_postgresql, sqlite_url
from memory.db.versions import check_sqlite_version

__all__ = [
    "as_default",
    "block_deletions",
    "check_sqlite_version",
    "copy_tables",
    "database_settings",
    "erase_deleted_rows",
    "erasure_is_pending",
    "execute_each",
    "finish_erasures",
    "heartbeat",
    "in_thread",
    "is_postgresql",
    "keep_finishing_erasures",
    "lock_for_deletion",
    "migrate_if_needed",
    "other_database",
    "select_rows",
    "sqlite_file",
    "sqlite_url",
    "stalled_before",
    "unnamed_sqlite",
]
