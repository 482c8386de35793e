"""Opens databases other than the default, and copies all tables between engines."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Model
from django.db.utils import load_backend

from memory.db.locks import lock_for_deletion
from memory.db.urls import database_settings, sqlite_url

ROWS_A_STATEMENT = 1000


@contextmanager
def other_database(overrides: dict[str, Any], alias: str = DEFAULT_DB_ALIAS) -> Iterator[None]:
    """Point one of this thread's connections elsewhere. Other threads keep theirs."""
    real = connections[DEFAULT_DB_ALIAS]
    other = load_backend(overrides["ENGINE"]).DatabaseWrapper(real.settings_dict | overrides, alias)
    connections[alias] = other
    try:
        yield
    finally:
        other.close()
        del connections[alias]
        connections[DEFAULT_DB_ALIAS] = real


def sqlite_file(path: Path, alias: str = DEFAULT_DB_ALIAS) -> AbstractContextManager[None]:
    return other_database(database_settings(sqlite_url(path)), alias)


def unnamed_sqlite(alias: str) -> AbstractContextManager[None]:
    """SQLite keeps a database without a name in a file that is unlinked, so even a kill leaves nothing."""
    return other_database(database_settings(sqlite_url(Path("unused"))) | {"NAME": "file:"}, alias)


@contextmanager
def as_default(alias: str) -> Iterator[None]:
    """For code that knows only the default connection, such as migrations."""
    real = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = connections[alias]
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real


def copy_tables(source: str, target: str) -> None:
    """Replace every row of `target` with a consistent snapshot of `source`, keeping the primary keys."""
    models, writer = apps.get_models(include_auto_created=True), connections[target]
    with transaction.atomic(source), transaction.atomic(target), writer.cursor() as cursor:
        if connections[source].vendor == "postgresql":
            connections[source].cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        if writer.vendor == "postgresql":
            # Wait for running recalls and writes to end, since they would deadlock with the TRUNCATE.
            lock_for_deletion()
            cursor.execute("LOCK TABLE memory_ledger")
        for sql in writer.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(sql)
        for model in models:
            _copy_table(model, source, target)
        for sql in writer.ops.sequence_reset_sql(no_style(), list(models)):
            cursor.execute(sql)


def _copy_table(model: type[Model], source: str, target: str) -> None:
    """Use plain INSERTs, because saving through the ORM would overwrite `auto_now` fields."""
    writer, fields = connections[target], model._meta.concrete_fields
    columns = ", ".join(writer.ops.quote_name(field.column or "") for field in fields)
    insert = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    rows = model._base_manager.using(source).values_list(*(field.attname for field in fields)).iterator()
    with writer.cursor() as cursor:
        while chunk := list(islice(rows, ROWS_A_STATEMENT)):
            prepared = [
                [field.get_db_prep_save(one, writer) for field, one in zip(fields, row, strict=True)]
                for row in chunk
            ]
            cursor.executemany(insert, prepared)
