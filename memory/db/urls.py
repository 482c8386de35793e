"""From a database's URL to Django's settings for it, with the options that EMR relies on."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dj_database_url

from memory.errors import InvalidError

_SQLITE_OPTIONS = {
    # A deferred transaction that starts to write fails at once when another writer got in first.
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
}
# pgvector must go on scanning until enough rows have passed the filters.
_PGVECTOR_OPTIONS = "-c hnsw.iterative_scan=relaxed_order -c hnsw.ef_search=100"


def sqlite_url(path: Path) -> str:
    return f"sqlite:///{quote(str(path))}"


def is_postgresql(url: str) -> bool:
    return url.startswith(("postgres://", "postgresql://"))


def database_settings(url: str) -> dict[str, Any]:
    is_sqlite = url.startswith("sqlite://")
    if not (is_sqlite or is_postgresql(url)):
        raise InvalidError("The URL should look like postgres://user:password@host/name.")
    if not (is_sqlite or find_spec("psycopg")):
        raise InvalidError("PostgreSQL needs EMR's extra: pip install '.[postgres]'")
    parsed: dict[str, Any] = dict(dj_database_url.parse(url))
    given = parsed.get("OPTIONS", {})
    if is_sqlite:
        return parsed | {"OPTIONS": _SQLITE_OPTIONS | given}
    return parsed | {
        "OPTIONS": given | {"options": f"{_PGVECTOR_OPTIONS} {given.get('options', '')}".strip()}
    }
