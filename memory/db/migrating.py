from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from memory.db.locks import migration_lock
from memory.db.versions import require_pgvector


def migrate_if_needed() -> None:
    require_pgvector()
    if _is_behind():
        with migration_lock():
            call_command("migrate", verbosity=0)


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
