import os
import sys
import threading
from typing import Any

from django.core.management import CommandParser, call_command

from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Run queued jobs, such as benchmarks. `serve` starts one of these itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--until-input-closes", action="store_true", help="stop when standard input does")

    def handle(self, *, until_input_closes: bool, **options: Any) -> None:
        if until_input_closes:
            threading.Thread(target=_exit_with_input, daemon=True).start()
        call_command("db_worker", "--no-reload", "--no-startup-delay", verbosity=0)


def _exit_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    # At once, even in the middle of a job: its silent heartbeat will mark it failed.
    os._exit(0)
