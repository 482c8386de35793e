from typing import Any

from django.core.management import CommandParser

from bench.tuning import ROLES, tune_models
from memory.encoders import ENGLISH, MULTILINGUAL
from memory.management import LedgerCommand


class Command(LedgerCommand):
    help = "Tune the models on the training ledgers, replacing the shipped weights. Run fit_gate afterwards."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--multilingual", action="store_true", help="those for other languages")
        parser.add_argument("--only", choices=ROLES)
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *, multilingual: bool, only: str | None, seed: int, **options: Any) -> None:
        tune_models(MULTILINGUAL if multilingual else ENGLISH, only, seed)
        self.stdout.write("Tuned. Recall is lexical until fit_gate has been run.")
