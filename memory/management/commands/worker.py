import os
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from django.core.management import CommandParser, call_command
from django.db import DatabaseError, connection

from memory.management.base import LedgerCommand
from memory.models import Upload

SECONDS_BETWEEN_CLEANUPS = 600


class Command(LedgerCommand):
    help = "Run queued jobs, which are imports, extractions and benchmarks. `serve` starts one itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--until-input-closes", action="store_true", help="stop when standard input does")

    def handle(self, *, until_input_closes: bool, **options: Any) -> None:
        if until_input_closes:
            threading.Thread(target=_exit_with_input, daemon=True).start()
        threading.Thread(target=_discard_old_uploads, daemon=True).start()
        call_command("db_worker", "--no-reload", "--no-startup-delay", verbosity=0)


def _discard_old_uploads() -> None:
    while True:
        with suppress(DatabaseError):
            Upload.discard_old()
        connection.close()
        time.sleep(SECONDS_BETWEEN_CLEANUPS)


def _exit_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    # Exit even in the middle of a job. Its heartbeat then stops, which shows that it has lost its worker.
    os._exit(0)
