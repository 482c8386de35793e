from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from bench.data import scratch_database
from bench.tuning import fit_gate, observe_for_fitting
from memory.encoders import ENGLISH, MULTILINGUAL
from memory.management import LedgerCommand
from memory.relevance import gate_file


class Command(LedgerCommand):
    help = "Fit the semantic gate on the tuning halves of the fitting suites, and write it as JSON."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--multilingual", action="store_true", help="the gate for other languages")
        parser.add_argument("--output", type=Path, help="default: the gate that recall uses")

    def handle(self, *, multilingual: bool, output: Path | None, **options: Any) -> None:
        family = MULTILINGUAL if multilingual else ENGLISH
        output = output or gate_file(family)
        with scratch_database():
            blank, observations = observe_for_fitting(family)
        gate = fit_gate(family, blank, observations)
        output.write_text(gate.model_dump_json(indent=1) + "\n")
        self.stdout.write(f"Wrote {gate.version} to {output}, fitted on {len(observations)} observations.")
