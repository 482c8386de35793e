import json
from dataclasses import asdict
from typing import Any

from django.core.management import CommandError, CommandParser

from bench.report import describe, describe_failures
from bench.runner import SuiteResult, run_suite
from bench.scratch import scratch_database
from bench.suite import Half, load_suite, shipped_suites
from memory.management.base import LedgerCommand
from memory.retrieval.settings import Profile


class Command(LedgerCommand):
    help = "Measure recall on labelled suites, in a scratch database. Fails if a safety gate does."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--suite",
            action="append",
            metavar="NAME|DIR",
            help=f"a folder, or one of {', '.join(shipped_suites())}; may be repeated (default: core)",
        )
        parser.add_argument("--profile", type=Profile, choices=list(Profile))
        parser.add_argument(
            "--show-failures",
            nargs="?",
            const="all",
            choices=["all", *(half.value for half in Half)],
            help="say why each case failed; when changing the scorer, ask for 'tuning' alone",
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *, profile: Profile | None, show_failures: str | None, **options: Any) -> None:
        suites = [load_suite(name) for name in options["suite"] or ["core"]]
        halves = [half for half in Half if show_failures in ("all", half)]
        with scratch_database():
            results = [run_suite(suite, profile) for suite in suites]

        if options["json"]:
            self.stdout.write(
                json.dumps({"suites": [_as_json(result, halves) for result in results]}, indent=2)
            )
        else:
            for result in results:
                self.stdout.write("\n".join([*describe(result), *describe_failures(result, halves), "\n"]))
        if failed := {gate.name for result in results for gate in result.safety if not gate.passed}:
            raise CommandError(f"Safety gates failed: {'; '.join(sorted(failed))}.")


def _as_json(result: SuiteResult, halves: list[Half]) -> dict[str, Any]:
    return asdict(result) | {
        "safety": [asdict(gate) | {"passed": gate.passed} for gate in result.safety],
        "failures": [asdict(failure) for failure in result.failures if failure.half in halves],
    }
