"""The timed benchmarks as text for a terminal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise

from bench.reports.wording import TRADED, figure_label, format_figure, table
from bench.soak import Soak
from bench.speed import CLIENTS, FamilyCosts, ImportTime, LedgersTime, PageTime, Speed
from memory.retrieval import Mode

_ROWS: dict[str, Callable[[Speed], str]] = {
    "baseline p50": lambda one: f"{one.milliseconds['baseline']:.1f} ms",
    "empty request p50": lambda one: f"{one.milliseconds['empty']:.1f} ms",
    "recall p50, less that": lambda one: f"{one.net('recall'):.1f} ms",
    "recall p95, less that": lambda one: f"{one.net('p95'):.1f} ms",
    "recall / baseline": lambda one: _to_baseline(one, "recall"),
    "the same, answer mode": lambda one: _to_baseline(one, Mode.ANSWER),
    "the same, context mode": lambda one: _to_baseline(one, Mode.CONTEXT),
    "after a write / steady": lambda one: f"{one.net('after a write') / one.net('steady'):.2f}×",
    "after another process's / steady": lambda one: (
        f"{one.net('after a write elsewhere') / one.net('steady'):.2f}×"
    ),
    "MCP / JSON": lambda one: f"{one.milliseconds['mcp'] / one.milliseconds['steady']:.2f}×",
    "recalls a second, 1 client": lambda one: f"{one.throughput[0]:.0f}",
    f"{CLIENTS} clients / 1": lambda one: f"{one.throughput[1] / one.throughput[0]:.2f}×",
    "peak MB, server + worker": lambda one: _summed(one.peak_megabytes),
    "start to first recall": lambda one: f"{one.seconds_to_start:.1f} s",
}


def _summed(megabytes: Sequence[float] | None) -> str:
    return " + ".join(f"{size:.0f}" for size in megabytes or ())


def _to_baseline(speed: Speed, kind: str) -> str:
    return (
        f"{speed.net(kind) / speed.milliseconds['baseline']:.2f}×"
        if kind in speed.milliseconds
        else "no cases"
    )


def describe_speed(suite: str, speeds: Sequence[Speed]) -> Iterator[str]:
    sizes = [f"{one.memories:,}" for one in speeds]
    growth = [
        [f"{kind} / the size before", "", *(f"{b.net(kind) / a.net(kind):.2f}×" for a, b in pairwise(speeds))]
        for kind in ("recall", "after a write")
    ]
    yield from table([suite, *sizes], [[name, *map(cell, speeds)] for name, cell in _ROWS.items()] + growth)
    stages = [
        [name, *(f"{one.stage_means_ms[name]:.1f}" for one in speeds)] for name in speeds[0].stage_means_ms
    ]
    yield from table(["Mean ms by stage", *sizes], stages)
    quality = [
        [figure_label(key) + suffix, *(format_figure(getattr(one, kind)[key]) for one in speeds)]
        for key in TRADED
        for kind, suffix in (("figures", ""), ("thorough_figures", ", thorough"))
    ]
    yield from table(["Untouched half", *sizes], quality)


def describe_families(costs: FamilyCosts) -> Iterator[str]:
    english, multilingual = costs.milliseconds.values()
    rows = [
        *([f"recall p50, {name}", f"{taken:.1f} ms"] for name, taken in costs.milliseconds.items()),
        ["multilingual / english", f"{multilingual / english:.2f}×"],
        ["peak MB, server + worker", _summed(costs.peak_megabytes)],
    ]
    yield from table(["Two ledgers, each of", f"{costs.memories:,}"], rows)


def describe_imports(times: Sequence[ImportTime]) -> Iterator[str]:
    small, large = times
    rows = [
        [kind, f"{seconds:.1f} s", f"{large.seconds[kind]:.1f} s", f"{large.seconds[kind] / seconds:.1f}×"]
        for kind, seconds in small.seconds.items()
    ]
    rows.append(
        [
            "share of the embedder's speed",
            *(f"{one.seconds['embedder'] / one.seconds['semantic']:.2f}" for one in times),
            "",
        ]
    )
    yield from table(["", *(f"{one.rows:,} rows" for one in times), "ratio"], rows)


def describe_long_texts(ratios: dict[str, float]) -> Iterator[str]:
    yield from table(
        ["Ten times the", "takes"], [[label, f"{ratio:.1f}×"] for label, ratio in ratios.items()]
    )


def describe_many_ledgers(times: LedgersTime) -> Iterator[str]:
    alone = times.milliseconds["one ledger"]
    rows = [[name, f"{ms:.1f} ms", f"{ms / alone:.2f}×"] for name, ms in times.milliseconds.items()]
    yield from table([f"{times.ledgers:,} ledgers", "p50", "ratio"], rows)
    yield f"Their indexes are counted as {times.index_megabytes:.0f} MB."


def describe_soak(soak: Soak) -> Iterator[str]:
    yield from table(
        ["Soak", ""], [[name.replace("_", " "), str(count)] for name, count in asdict(soak).items()]
    )


def describe_pages(times: Sequence[PageTime]) -> Iterator[str]:
    rows = [
        [f"/{one.page}", *(f"{ms:.1f} ms" for ms in one.p50_ms.values()), f"{one.ratio:.1f}×"]
        for one in times
    ]
    yield from table(["Page, p50", *(f"{size} memories" for size in times[0].p50_ms), "ratio"], rows)
