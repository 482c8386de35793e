import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from django.core.management import CommandError, CommandParser

from bench.data import Half, Suite, buried, load_suite, scratch_database, shipped_suites
from bench.quality import (
    Summary,
    measure_conflict_detection,
    measure_relation_detection,
    run_suite,
    summarise,
)
from bench.reports import (
    describe_ablations,
    describe_conflicts,
    describe_families,
    describe_imports,
    describe_long_texts,
    describe_many_ledgers,
    describe_pages,
    describe_relations,
    describe_soak,
    describe_speed,
    describe_suites,
)
from bench.soak import run_soak
from bench.speed import (
    SIZES,
    measure_families,
    measure_imports,
    measure_long_texts,
    measure_many_ledgers,
    measure_pages,
    measure_speed,
)
from bench.tuning import ablate, observe_for_fitting
from memory.encoders import family_for
from memory.management import LedgerCommand
from memory.retrieval import Profile, RecallSettings, engine_for


class Command(LedgerCommand):
    help = "Measure recall on labelled suites, in a scratch database. Fails if a safety gate does."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--suite",
            action="append",
            metavar="NAME|DIR",
            help=f"a folder, or one of {', '.join(shipped_suites())}; repeat to pool (default: core)",
        )
        parser.add_argument("--profile", type=Profile, choices=list(Profile))
        parser.add_argument("--language", help="the ledger's setting (default: the suite's own, or english)")
        parser.add_argument(
            "--show-failures",
            nargs="?",
            const="all",
            choices=["all", *(half.value for half in Half)],
            help="say why each case failed; when changing the scorer, ask for 'tuning' alone",
        )
        parser.add_argument(
            "--crowd", type=int, metavar="MEMORIES", help="bury each suite in filler that cannot answer it"
        )
        parser.add_argument("--json", action="store_true")
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--conflicts", action="store_true", help="measure conflict detection instead")
        instead.add_argument(
            "--relations", action="store_true", help="measure how updates and restatements are told instead"
        )
        instead.add_argument(
            "--ablation", action="store_true", help="measure each signal of the gate instead"
        )
        instead.add_argument("--pages", action="store_true", help="time the dashboard at two sizes instead")
        instead.add_argument("--imports", action="store_true", help="time imports at two sizes instead")
        instead.add_argument("--ledgers", action="store_true", help="time many small ledgers in turn instead")
        instead.add_argument(
            "--families", action="store_true", help="time the multilingual models against the English instead"
        )
        instead.add_argument(
            "--soak",
            type=int,
            metavar="KILLS",
            help="write, recall and forget while servers are killed instead",
        )
        instead.add_argument(
            "--speed",
            nargs="*",
            type=int,
            metavar="MEMORIES",
            help=f"time the suite's recalls over HTTP at these sizes instead (default: {SIZES})",
        )
        parser.add_argument("--postgres", metavar="URL", help="make the scratch databases on this server")

    def handle(self, *, profile: Profile | None, **options: Any) -> None:
        self.as_json = options["json"]
        suites = [load_suite(name) for name in options["suite"] or ["core"]]
        language = RecallSettings.parse({"language": options["language"]}).language
        if options["language"]:
            suites = [replace(suite, language=language) for suite in suites]
        if options["families"]:
            costs = measure_families(suites[0], options["postgres"])
            self._print({"families": costs}, describe_families(costs))
            return
        if options["speed"] is not None:
            for suite in suites:
                speeds = measure_speed(suite, sorted(options["speed"] or SIZES), options["postgres"])
                self._print({"speed": speeds}, describe_speed(suite.name, speeds))
            return
        if options["soak"] is not None:
            self._soak(options["soak"], options["postgres"])
            return
        with scratch_database(options["postgres"]):
            if options["conflicts"]:
                profile = engine_for(RecallSettings(), profile).profile
                figures = measure_conflict_detection(profile)
                self._print({"profile": profile, "conflicts": figures}, describe_conflicts(profile, figures))
            elif options["relations"]:
                figures = measure_relation_detection(language)
                self._print({"relations": figures}, describe_relations(figures))
            elif options["ablation"]:
                family = family_for(language)
                ablations = ablate(family, observe_for_fitting(family)[1])
                self._print({"ablation": ablations}, describe_ablations(ablations))
            elif options["pages"]:
                times = measure_pages()
                self._print({"pages": times}, describe_pages(times))
            elif options["ledgers"]:
                in_turn = measure_many_ledgers()
                self._print({"ledgers": in_turn}, describe_many_ledgers(in_turn))
            elif options["imports"]:
                imports, long_texts = measure_imports(), measure_long_texts()
                lines = [*describe_imports(imports), *describe_long_texts(long_texts)]
                self._print({"imports": imports, "long_texts": long_texts}, lines)
            else:
                halves = [half for half in Half if options["show_failures"] in ("all", half)]
                with buried(suites, options["crowd"]) as crowded:
                    self._run(crowded, profile, halves)

    def _soak(self, kills: int, database_url: str | None) -> None:
        soak = run_soak(kills, database_url)
        self._print({"soak": soak}, describe_soak(soak))
        if not soak.passed:
            raise CommandError("The soak run broke a promise, or was too short to try each.")

    def _run(self, suites: list[Suite], profile: Profile | None, halves: list[Half]) -> None:
        runs = [run_suite(suite, profile) for suite in suites]
        each, together = [summarise([run]) for run in runs], summarise(runs)
        self._print(
            {"suites": [_for_json(summary, halves) for summary in each], "together": _for_json(together, [])},
            describe_suites(each, together, halves),
        )
        if failed := {gate.name for run in runs for gate in run.safety if not gate.passed}:
            raise CommandError(f"Safety gates failed: {'; '.join(sorted(failed))}.")

    def _print(self, data: dict[str, Any], lines: Iterable[str]) -> None:
        self.stdout.write(json.dumps(data, indent=2, default=asdict) if self.as_json else "\n".join(lines))


def _for_json(summary: Summary, halves: list[Half]) -> dict[str, Any]:
    return asdict(summary) | {
        "safety": [asdict(gate) | {"passed": gate.passed} for gate in summary.safety],
        "failures": [failure for failure in summary.failures if failure.half in halves],
    }
