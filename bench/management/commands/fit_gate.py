from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from bench.data import scratch_database
from bench.tuning import fit_gate, observe_for_fitting
from memory.management import LedgerCommand
from memory.relevance import GATE_FILE


class Command(LedgerCommand):
    help = "Fit the semantic gate on the tuning halves of the fitting suites, and write it as JSON."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--output", type=Path, default=GATE_FILE, help="default: the gate that recall uses"
        )

    def handle(self, *, output: Path, **options: Any) -> None:
        with scratch_database():
            blank, observations = observe_for_fitting()
        gate = fit_gate(blank, observations)
        output.write_text(gate.model_dump_json(indent=1) + "\n")
        self.stdout.write(f"Wrote {gate.version} to {output}, fitted on {len(observations)} observations.")
