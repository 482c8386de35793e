"""For the few statements that every recall runs. The ORM took longer to build each than to run it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import connection


def select_rows(sql: str, *values: object) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        return list(cursor.fetchall())


def execute_each(sql: str, rows: Sequence[Sequence[object]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(sql, [_adapted(row) for row in rows])


def _adapted(values: Sequence[object]) -> list[Any]:
    """Convert values to the form in which Django stores them.

    PostgreSQL also accepts a UUID without hyphens.
    """
    adapt = connection.ops.adapt_datetimefield_value
    return [
        value.hex if isinstance(value, UUID) else adapt(value) if isinstance(value, datetime) else value
        for value in values
    ]
