"""A whole installation as one SQLite file, whichever database it runs on."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader

from memory.db import as_default, copy_tables, erase_deleted_rows, sqlite_file, unnamed_sqlite
from memory.errors import IdTakenError, InvalidError, UnavailableError
from memory.models import Change, Ledger


def back_up(path: Path) -> None:
    """A consistent copy, made while others write. It appears under its name only once it is whole."""
    if path.exists():
        raise IdTakenError(f"{path} exists already. Name a new file.")
    try:
        with TemporaryDirectory(prefix=".emr-backup-", dir=path.parent) as folder:
            partial = Path(folder) / "backup.sqlite3"
            partial.touch(mode=0o600)
            _write_copy(partial)
            with closing(sqlite3.connect(partial)) as copy:
                copy.execute("PRAGMA journal_mode=DELETE")
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            partial.rename(path)
    except (OSError, sqlite3.Error) as error:
        raise UnavailableError(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from None


def restore(path: Path, *, replace: bool = False) -> None:
    """Replace all data with the backup's, in one transaction. Running servers pick up the change."""
    if not replace and (Ledger.objects.exists() or User.objects.exists()):
        raise IdTakenError("This installation is not empty. Give --replace to discard all that it holds.")
    # An older backup needs migrating, which must not change the only copy of it.
    with unnamed_sqlite("backup"):
        _copy_if_sound(path)
        with as_default("backup"):
            _require_known_version(path)
            call_command("migrate", database="backup", verbosity=0)
            # New stamps make every running process see that the journal has changed, and rebuild its index.
            Change.objects.update(stamp=uuid4())
        _read_copy()
    erase_deleted_rows()


def _write_copy(target: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(target)) as copy:
            connection.connection.backup(copy)
        return
    with sqlite_file(target):
        call_command("migrate", verbosity=0)
    with sqlite_file(target, alias="backup"):
        copy_tables("default", "backup")


def _read_copy() -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with connection.wrap_database_errors:
            connections["backup"].connection.backup(connection.connection)
    else:
        copy_tables("backup", "default")


def _copy_if_sound(path: Path) -> None:
    connections["backup"].ensure_connection()
    copy = connections["backup"].connection
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as backup:
            backup.backup(copy)
        copy.execute("SELECT 1 FROM memory_ledger").fetchone()
        [verdict] = copy.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise InvalidError(f"{path} is not a sound backup of EMR ({verdict}). Nothing was changed.")


def _require_known_version(path: Path) -> None:
    loader = MigrationLoader(connection)
    if unknown := loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise InvalidError(
            f"{path} is from a later version of EMR (it has {min(unknown)[1]}). Upgrade first."
        )
