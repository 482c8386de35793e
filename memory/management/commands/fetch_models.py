from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from memory.encoders import ENGLISH, FAMILIES
from memory.management.base import LedgerCommand
from memory.relevance import load_models


class Command(LedgerCommand):
    help = "Download, build and check the models. Copy their folder to a machine that will be offline."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--multilingual",
            action="store_true",
            help="also those for ledgers in other languages than English",
        )

    def handle(self, *, multilingual: bool, **options: Any) -> None:
        for family in FAMILIES if multilingual else [ENGLISH]:
            version = load_models(family).gate.version
            self.stdout.write(f"The {family.name} models for {version} are ready in {settings.MODEL_DIR}")
