from django.apps import AppConfig
from django.core import checks

from memory.db import check_sqlite_version


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        checks.register(check_sqlite_version, deploy=True)
