"""A suite's result as text for a terminal."""

from collections.abc import Iterator, Sequence

from bench.metrics import Figure
from bench.runner import SuiteResult
from bench.suite import Half

HEADLINES = {
    "top_5": "top-5",
    "top_1": "top-1",
    "answerable_abstained": "answerable but abstained",
    "unrelated_answered": "unrelated answered",
    "near_miss_answered": "near-miss answered",
    "mean_bundle": "mean bundle",
}
COLUMNS = {"untouched": "untouched half", "tuning": "tuning half (in-sample)", "all": "all (in-sample)"}
ALARMING_NEAR_MISS_RATE = 0.5


def describe(result: SuiteResult) -> Iterator[str]:
    yield f"{result.suite}: {result.memories} memories, {result.cases} cases, profile {result.profile}"
    yield "Each figure: value (count/cases) [95% interval]"
    yield ""
    rows = [
        [_label(key), *(format_figure(result.figures[half].get(key)) for half in COLUMNS)]
        for key in result.figures["all"]
    ]
    yield from table(["", *COLUMNS.values()], rows)

    near = result.figures["all"]["near_miss_answered"]
    if near.value is not None and near.value > ALARMING_NEAR_MISS_RATE:
        yield ""
        yield (
            f"{near.count} of {near.total} near-misses were answered: on this suite the {result.profile} "
            "profile cannot tell a memory on the topic from one that answers."
        )

    yield ""
    systems = {f"EMR {result.profile}": result.figures, **result.baselines}
    rows = [
        [_label(key), *(format_figure(figures["untouched"][key]) for figures in systems.values())]
        for key in result.figures["untouched"]
        if not key.startswith("category:")
    ]
    yield from table(["Baselines, untouched half", *systems], rows)

    yield ""
    for gate in result.safety:
        yield f"{'pass' if gate.passed else 'FAIL'}  {gate.name} ({gate.attempts} attempts)"
        yield from (f"      {violation}" for violation in gate.violations)


def describe_failures(result: SuiteResult, halves: Sequence[Half]) -> Iterator[str]:
    for half in halves:
        failures = [failure for failure in result.failures if failure.half == half]
        yield ""
        yield f"Failures in the {half} half: {len(failures)}"
        for failure in failures:
            yield f"  {failure.case_id} ({failure.verdict}) {failure.query!r}"
            yield from (f"      {memory_id} {cause}" for memory_id, cause in failure.causes.items())


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        yield "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def format_figure(figure: Figure | None) -> str:
    if figure is None or figure.value is None:
        return "no cases"
    interval = f" [{figure.low:.2f}-{figure.high:.2f}]" if figure.low is not None else ""
    return f"{figure.value:.2f} ({figure.count}/{figure.total}){interval}"


def _label(key: str) -> str:
    return HEADLINES.get(key) or f"top-5, {key.partition(':')[2]}"
