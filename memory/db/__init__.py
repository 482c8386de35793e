"""Database helpers that Django lacks: URLs, locks, plain SQL, copying, migrating and job heartbeats."""

from memory.db.copying import copy_tables, empty_write_ahead_log, other_database, sqlite_file
from memory.db.heartbeats import heartbeat, stalled_before
from memory.db.locks import block_deletions, lock_for_deletion
from memory.db.migrating import migrate_if_needed
from memory.db.plain_sql import execute_each, select_rows
from memory.db.urls import database_settings, is_postgresql, sqlite_url

__all__ = [
    "block_deletions",
    "copy_tables",
    "database_settings",
    "empty_write_ahead_log",
    "execute_each",
    "heartbeat",
    "is_postgresql",
    "lock_for_deletion",
    "migrate_if_needed",
    "other_database",
    "select_rows",
    "sqlite_file",
    "sqlite_url",
    "stalled_before",
]
