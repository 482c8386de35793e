"""From what each case was served to figures with their uncertainty."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from bench.data import Case, Half
from memory.encoders import QueryKind
from memory.retrieval import Mode

Z_95 = statistics.NormalDist().inv_cdf(0.975)
NEAR_MISS = "near"
# These ask for several memories, or carry several topics, so their bundles say nothing about padding.
BROAD_CATEGORIES = {"list", "turn", "span"}
# For the cases of these categories that need several memories, each of them is counted.
ITEMS_COUNTED = {
    "list items served": {"list"},
    "task and topic items served": {"task", "topic"},
    "a period's memories served": {"span"},
    "parts of an answer served": {"multi", "time"},
}
AGE_BANDS = {
    "under a week": timedelta(weeks=1),
    "1-4 weeks": timedelta(days=30),
    "over a month": timedelta.max,
}


@dataclass(frozen=True)
class Figure:
    """A mean over `total` cases and its 95% interval. `count` is their sum."""

    value: float | None
    count: int
    total: int
    low: float | None
    high: float | None


Figures = dict[str, Figure]


@dataclass(frozen=True)
class Answer:
    case: Case
    served_ids: Sequence[str]
    # Of the memory that answers.
    age: timedelta | None
    # Whether a right memory entered a new working set. None if that was not tried.
    promoted: bool | None = None
    mode: Mode | None = None
    # Those that came as what held before.
    earlier_ids: Sequence[str] = ()

    def hit(self, depth: int) -> bool:
        return not self.case.relevant_ids.isdisjoint(self.served_ids[:depth])

    @property
    def right(self) -> bool:
        relevant, served = self.case.relevant_ids, self.served_ids
        if not relevant:
            return not served
        by_category = {
            "change": self.hit(1),
            "order": self.hit(1),
            "both": relevant <= set(served),
            "same": len(relevant.intersection(served)) == 1,
            "before": not relevant.isdisjoint([*served, *self.earlier_ids]),
        }
        return by_category.get(self.case.category, self.hit(5)) and self.case.wrong_ids.isdisjoint(served)


def rate(trials: Iterable[bool]) -> Figure:
    """A share with Wilson's interval, which stays honest at 0 of 10."""
    outcomes = list(trials)
    count, total = sum(outcomes), len(outcomes)
    if not total:
        return Figure(None, 0, 0, None, None)
    centre = (count + Z_95**2 / 2) / (total + Z_95**2)
    spread = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4) / (total + Z_95**2)
    return Figure(count / total, count, total, max(centre - spread, 0), min(centre + spread, 1))


def mean(sizes: Sequence[int]) -> Figure:
    if len(sizes) < 2:
        return Figure(sizes[0] if sizes else None, sum(sizes), len(sizes), None, None)
    value, spread = statistics.fmean(sizes), Z_95 * statistics.stdev(sizes) / math.sqrt(len(sizes))
    return Figure(value, sum(sizes), len(sizes), value - spread, value + spread)


def measure(answers: Sequence[Answer]) -> Figures:
    answerable = [answer for answer in answers if answer.case.relevant_ids]
    empty = [answer for answer in answers if not answer.case.relevant_ids]
    focused = [answer for answer in answerable if answer.case.category not in BROAD_CATEGORIES]
    figures = {
        "top_5": rate(answer.hit(5) for answer in answerable),
        "top_1": rate(answer.hit(1) for answer in answerable),
        "answerable_abstained": rate(not answer.served_ids for answer in answerable),
        "unrelated_answered": rate(not answer.right for answer in empty if answer.case.category != NEAR_MISS),
        "near_miss_answered": rate(not answer.right for answer in empty if answer.case.category == NEAR_MISS),
        "mean_bundle": mean([len(answer.served_ids) for answer in focused if answer.served_ids]),
    }
    for name, categories in ITEMS_COUNTED.items():
        plural = [
            one for one in answerable if one.case.category in categories and len(one.case.relevant_ids) > 1
        ]
        if plural:
            figures[name] = rate(item in one.served_ids for one in plural for item in one.case.relevant_ids)
    if classified := [answer for answer in answers if answer.mode and answer.case.kind]:
        figures["mode as labelled"] = rate(
            (answer.mode == Mode.ANSWER) == (answer.case.kind == QueryKind.QUESTION) for answer in classified
        )
    if direct := [answer for answer in answerable if answer.case.kind == QueryKind.QUESTION]:
        figures["kind:direct questions"] = rate(answer.hit(5) for answer in direct)
    for category in dict.fromkeys(answer.case.category for answer in answerable):
        figures[f"category:{category}"] = rate(a.right for a in answerable if a.case.category == category)
    for band in AGE_BANDS:
        aged = [answer for answer in answerable if _age_band(answer.age) == band]
        figures[f"age:{band}"] = rate(answer.hit(5) for answer in aged)
        if tried := [answer.promoted for answer in aged if answer.promoted is not None]:
            figures[f"promoted, {band}"] = rate(tried)
    return figures


def measure_halves(answers: Sequence[Answer]) -> dict[str, Figures]:
    by_half = {half.value: [answer for answer in answers if answer.case.half == half] for half in Half}
    return {name: measure(part) for name, part in {**by_half, "all": answers}.items()}


def _age_band(age: timedelta | None) -> str | None:
    return next((band for band, limit in AGE_BANDS.items() if age is not None and age < limit), None)
