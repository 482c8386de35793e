from typing import Any

from django.conf import settings

from memory.management.base import LedgerCommand
from memory.relevance import load_models


class Command(LedgerCommand):
    help = "Download, build and check the models. Copy their folder to a machine that will be offline."
    migrates = False

    def handle(self, **options: Any) -> None:
        models = load_models()
        self.stdout.write(f"The models for {models.gate.version} are ready in {settings.MODEL_DIR}")
