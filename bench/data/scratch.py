"""Where a benchmark runs: on a fixed clock, in a database that holds nobody's ledger."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from uuid import uuid4

from django.core.management import call_command
from django.db import connection

from bench.data.suite import Suite
from memory.curation import configure_ledger, create_ledger
from memory.db import database_settings, is_postgresql, other_database, sqlite_url
from memory.errors import InvalidError
from memory.models import Ledger
from memory.retrieval import Profile
from memory.transfer import import_memories

CLOCK = datetime(2026, 1, 1, 12, tzinfo=UTC)


@dataclass(frozen=True)
class Database:
    url: str

    def connected(self) -> AbstractContextManager[None]:
        return other_database(database_settings(self.url))


@contextmanager
def new_database(server_url: str | None = None) -> Iterator[Database]:
    """An empty one for as long as it is needed: on that PostgreSQL server, or else a SQLite file."""
    if server_url is None:
        with TemporaryDirectory(prefix="emr-bench-") as folder:
            yield Database(sqlite_url(Path(folder) / "scratch.sqlite3"))
        return
    if not is_postgresql(server_url):
        raise InvalidError("--postgres: should be a URL such as postgres://user:password@host/postgres")
    name = f"emr_scratch_{uuid4().hex}"
    _on_server(server_url, f"CREATE DATABASE {name}")
    try:
        yield Database(urlsplit(server_url)._replace(path=f"/{name}").geturl())
    finally:
        _on_server(server_url, f"DROP DATABASE {name} WITH (FORCE)")


def _on_server(url: str, statement: str) -> None:
    with Database(url).connected(), connection.cursor() as cursor:
        cursor.execute(statement)


@contextmanager
def scratch_database(server_url: str | None = None) -> Iterator[None]:
    with new_database(server_url) as database, database.connected():
        call_command("migrate", "memory", verbosity=0)
        yield


def load_ledger(suite: Suite, profile: Profile | None, **settings: object) -> Ledger:
    ledger = create_ledger(f"bench-{uuid4().hex}")
    configure_ledger(ledger, by="bench", profile=profile, language=suite.language, **settings)
    import_memories(suite.memories_path, ledger.name, by="bench", now=CLOCK)
    stored = set(ledger.memories.values_list("public_id", flat=True))
    for case in suite.cases:
        if unknown := case.relevant_ids - stored:
            raise InvalidError(
                f"Case {case.id} names {min(unknown)!r}, which is not in {suite.memories_path}."
            )
    return ledger
