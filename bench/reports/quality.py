"""Results as text for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from bench.data import Half
from bench.quality import Figures, Summary
from bench.reports.wording import HALVES, TRADED, figure_label, format_figure, table
from bench.tuning import NEAR_MISSES_ALLOWED, Ablation
from memory.retrieval import Profile

ALARMING_NEAR_MISS_RATE = 0.5


def describe_suites(
    each: Sequence[Summary], together: Summary, failure_halves: Sequence[Half]
) -> Iterator[str]:
    size = f"{together.memories} memories, {together.cases} cases"
    yield f"{together.suite}: {size}, profile {together.profile}"
    yield "Each figure: value (count/cases) [95% interval]"
    yield from _by_half(together.figures)
    yield from _near_miss_warning(together)
    if len(each) > 1:
        yield from _by_row(
            "By suite, untouched half", {s.suite: s.figures["untouched"] for s in each}, TRADED
        )

    systems = {f"EMR {together.profile}": together.figures, **together.baselines}
    untouched = {name: figures["untouched"] for name, figures in systems.items()}
    yield from _by_row("Baselines, untouched half", untouched, [*TRADED, "age:over a month"])
    thresholds = {f"{threshold:.1f}": figures for threshold, figures in together.trade_off.items()}
    yield from _by_row("Threshold, untouched half", thresholds, TRADED)
    yield from _calibration(together)

    yield ""
    for gate in together.safety:
        yield f"{'pass' if gate.passed else 'FAIL'}  {gate.name} ({gate.attempts} attempts)"
        yield from (f"      {violation}" for violation in gate.violations)
    for summary in each:
        for half in failure_halves:
            yield from _failures(summary, half)


def describe_conflicts(profile: Profile, figures: Mapping[str, Figures]) -> Iterator[str]:
    yield f"Conflict detection on labelled pairs, profile {profile}"
    yield from _by_half(figures)


def describe_relations(figures: Mapping[str, Figures]) -> Iterator[str]:
    yield "How two memories stand to each other, on labelled pairs that are written months apart or together"
    yield from _by_half(figures)


def describe_ablations(ablations: Sequence[Ablation]) -> Iterator[str]:
    yield "Tuning halves (in-sample); each suite is scored by a gate fitted on the others."
    rows = [[one.without, f"{one.log_loss:.4f}", f"{one.found:.3f}"] for one in ablations]
    yield from table(
        ["Without", "log loss", f"answers found at {NEAR_MISSES_ALLOWED:.0%} of near-misses"], rows
    )


def _by_half(figures: Mapping[str, Figures]) -> Iterator[str]:
    rows = [
        [figure_label(key), *(format_figure(figures[half].get(key)) for half in HALVES)]
        for key in figures["all"]
    ]
    return table(["", *HALVES.values()], rows)


def _by_row(title: str, rows: Mapping[str, Figures], keys: Sequence[str]) -> Iterator[str]:
    cells = [[name, *(format_figure(figures[key]) for key in keys)] for name, figures in rows.items()]
    return table([title, *map(figure_label, keys)], cells)


def _near_miss_warning(summary: Summary) -> Iterator[str]:
    near = summary.figures["all"]["near_miss_answered"]
    if near.value is not None and near.value > ALARMING_NEAR_MISS_RATE:
        yield ""
        yield (
            f"{near.count} of {near.total} near-misses were answered: here the {summary.profile} "
            "profile cannot tell a memory on the topic from one that answers."
        )


def _calibration(summary: Summary) -> Iterator[str]:
    rows = [
        [f"{one.low:.1f} to {one.high:.1f}", f"{one.predicted:.2f}", format_figure(one.observed)]
        for one in summary.calibration
        if one.predicted is not None
    ]
    if rows:
        yield from table(["Calibration, untouched half", "mean probability", "really answered"], rows)


def _failures(summary: Summary, half: Half) -> Iterator[str]:
    failures = [failure for failure in summary.failures if failure.half == half]
    yield ""
    yield f"Failures in the {half} half of {summary.suite}: {len(failures)}"
    for failure in failures:
        yield f"  {failure.case_id} ({failure.verdict}) {failure.query!r}"
        yield from (f"      {memory_id} {cause}" for memory_id, cause in failure.causes.items())
