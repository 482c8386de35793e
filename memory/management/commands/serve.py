import contextlib
import secrets
from typing import Any

import uvicorn
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandParser
from django.db import connections

from memory import demo
from memory.management.base import LedgerCommand
from memory.management.listening import listen, server_config
from memory.management.supervisor import keep_worker_running
from memory.models import Ledger, parse_rate
from memory.retrieval import keep_warm

FIRST_USER = "admin"
# The others are indexed when they are first asked.
LEDGERS_WARMED = 64
EVERY_INTERFACE = {"0.0.0.0", "::"}


class Command(LedgerCommand):
    help = "Migrate the database, then serve the pages, the API and MCP, and run the job worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument("--demo", action="store_true", help="load the demo ledger unless it exists")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if settings.API_RATE_LIMIT:
            parse_rate(settings.API_RATE_LIMIT)
        # Listen first: the first password is shown only once, and should not be spent on a start that fails.
        listener = listen(host, port)
        # The demo is stored without waiting for the models; warming up embeds it.
        if options["demo"]:
            demo.load_demo()
        keep_warm(Ledger.objects.all()[:LEDGERS_WARMED])
        keep_worker_running()
        name = "localhost" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)

        self.stdout.write(f"EMR is at http://{name}:{listener.getsockname()[1]}/")
        self.stdout.write(f"Its data is in {settings.DATA_DIR}")
        self.stdout.write(_first_login())
        if host in EVERY_INTERFACE:
            self.stdout.write("Other machines must use a name that is listed in EMR_ALLOWED_HOSTS.")
        self.stdout.flush()

        connections.close_all()
        config = server_config()
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run(sockets=[listener])


def _first_login() -> str:
    if User.objects.exists():
        return f"Lost a password? Set another with the command: changepassword {FIRST_USER}"
    password = secrets.token_urlsafe(12)
    User.objects.create_superuser(FIRST_USER, password=password)
    return f"First login, shown only once:\n  username: {FIRST_USER}\n  password: {password}"
