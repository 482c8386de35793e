from importlib.util import find_spec
from typing import Any

from django.core.management import CommandError, CommandParser

from memory.management.base import LedgerCommand


class Command(LedgerCommand):
    help = "Tune the models on the training ledgers, replacing the shipped adapters. Run fit_gate afterwards."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--only", choices=["embedder", "reader"])
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *, only: str | None, seed: int, **options: Any) -> None:
        if not find_spec("torch"):
            raise CommandError("Tuning needs PyTorch: pip install -e '.[train]'")
        from bench.tuning.embedder import tune_embedder
        from bench.tuning.reader import tune_reader

        # In this order: the embedder picks the memories that the reader learns to refuse.
        if only != "reader":
            tune_embedder(seed)
        if only != "embedder":
            tune_reader(seed)
        self.stdout.write("Tuned. Recall is lexical until fit_gate has been run.")
