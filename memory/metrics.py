"""What `/metrics` reports. Each process counts its own, and no label names a ledger or holds text."""

from collections.abc import Callable
from functools import wraps
from time import perf_counter
from typing import ParamSpec, TypeVar

from prometheus_client import Counter, Histogram

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.075, 0.1, 0.25, 0.5, 1, 2.5, 10)

RECALLS = Counter("emr_recalls", "Recalls, by verdict.", ["profile", "verdict"])
RECALL_SECONDS = Histogram(
    "emr_recall_seconds", "A whole recall, with its log.", ["profile"], buckets=_SECONDS
)
STAGE_SECONDS = Histogram("emr_stage_seconds", "One stage of a recall.", ["stage"], buckets=_SECONDS)


def count_recall(profile: str, verdict: str, seconds: float) -> None:
    RECALLS.labels(profile, verdict).inc()
    RECALL_SECONDS.labels(profile).observe(seconds)


def stage(name: str) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    observe = STAGE_SECONDS.labels(name).observe

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def timed(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            started = perf_counter()
            result = function(*args, **kwargs)
            observe(perf_counter() - started)
            return result

        return timed

    return decorate
