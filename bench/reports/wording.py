"""How figures are named and written, in the terminal and on pages alike."""

from collections.abc import Iterator, Sequence

from bench.quality import Figure

HEADLINES = {
    "top_5": "top-5",
    "top_1": "top-1",
    "answerable_abstained": "answerable but abstained",
    "unrelated_answered": "unrelated answered",
    "near_miss_answered": "near-miss answered",
    "mean_bundle": "mean bundle",
}
CATEGORIES = {
    "kw": "keywords",
    "nq": "natural questions",
    "morph": "other word forms",
    "para": "paraphrases",
    "cross": "asked in English",
    "typo": "typos",
    "list": "lists",
    "turn": "whole chat messages",
    "multi": "questions in several parts",
    "time": "questions on order and duration",
    "task": "tasks",
    "topic": "topics",
    "overview": "overviews",
    "update": "updated facts",
    "change": "changed facts",
    "both": "look-alikes that are both true",
    "same": "restatements",
    "before": "earlier values",
    "period": "events in a period",
    "span": "whole periods",
    "order": "the first or latest",
    "when": "dates of events",
    "standing": "standing facts",
}
HALVES = {"untouched": "untouched half", "tuning": "tuning half (in-sample)", "all": "all (in-sample)"}
TRADED = ("top_5", "near_miss_answered", "unrelated_answered")


def format_figure(figure: Figure | None) -> str:
    if figure is None or figure.value is None:
        return "no cases"
    interval = f" [{figure.low:.2f}-{figure.high:.2f}]" if figure.low is not None else ""
    return f"{figure.value:.2f} ({figure.count}/{figure.total}){interval}"


def figure_label(key: str) -> str:
    group, _, name = key.partition(":")
    name = CATEGORIES.get(name, name) if group == "category" else name
    # A category may ask for more than a right memory among the first five.
    return f"{'right' if group == 'category' else 'top-5'}, {name}" if name else HEADLINES.get(key, key)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    yield ""
    for row in (header, *rows):
        yield "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
