"""Where a benchmark runs: on a fixed clock, in a database that holds nobody's ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.core.management import call_command

from bench.suite import Suite
from memory.curation import configure_ledger, create_ledger
from memory.databases import sqlite_file
from memory.errors import InvalidError
from memory.models import Ledger
from memory.retrieval.settings import Profile
from memory.transfer import import_memories

CLOCK = datetime(2026, 1, 1, 12, tzinfo=UTC)


@contextmanager
def scratch_database() -> Iterator[None]:
    """Point this thread's default connection at a temporary SQLite file. Other threads keep theirs."""
    with TemporaryDirectory(prefix="emr-bench-") as folder, sqlite_file(Path(folder) / "scratch.sqlite3"):
        call_command("migrate", "memory", verbosity=0)
        yield


def load_ledger(suite: Suite, profile: Profile | None, **settings: object) -> Ledger:
    ledger = create_ledger(f"bench-{uuid4().hex}")
    configure_ledger(ledger, by="bench", profile=profile, **settings)
    import_memories(suite.memories_path, ledger.name, by="bench", now=CLOCK)
    stored = set(ledger.memories.values_list("public_id", flat=True))
    for case in suite.cases:
        if unknown := case.relevant_ids - stored:
            raise InvalidError(
                f"Case {case.id} names {min(unknown)!r}, which is not in {suite.memories_path}."
            )
    return ledger
