"""What the logged relevances say beyond the one threshold that was in force."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from bench.quality.metrics import Answer, Figure, Figures, measure, rate
from memory.retrieval import Outcome, Trace

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
CALIBRATION_EDGES = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
_THRESHOLD_CHECKS = {"min_answer_probability", "min_top_query_alignment"}


@dataclass(frozen=True)
class Scored:
    memory_id: str
    relevance: float
    # Whether only the threshold stands between it and the bundle.
    otherwise_servable: bool


@dataclass(frozen=True)
class CalibrationBin:
    low: float
    high: float
    predicted: float | None
    observed: Figure


def scored_in(trace: Trace) -> list[Scored]:
    """In order of activation."""
    return [
        Scored(
            finding.memory.id,
            finding.relevance.value,
            finding.outcome not in (Outcome.DISPUTED, Outcome.OVERRULED, Outcome.FILTERED)
            and all(check.passed or check.key in _THRESHOLD_CHECKS for check in finding.checks),
        )
        for finding in trace.findings
        if finding.via == "match"
    ]


def trade_off(answers: Sequence[tuple[Answer, list[Scored]]], band: float) -> dict[float, Figures]:
    """Replayed from the log. A real run at another threshold may read a few memories more or fewer."""
    return {
        threshold: measure(
            [
                replace(answer, served_ids=served_at(threshold, band, scored), promoted=None)
                for answer, scored in answers
            ]
        )
        for threshold in THRESHOLDS
    }


def calibration(answers: Sequence[tuple[Answer, list[Scored]]]) -> list[CalibrationBin]:
    pairs = [
        (one.relevance, one.memory_id in answer.case.relevant_ids)
        for answer, scored in answers
        for one in scored
    ]
    bins = []
    for low, high in pairwise(CALIBRATION_EDGES):
        inside = [(chance, right) for chance, right in pairs if low < chance <= high]
        predicted = fmean(chance for chance, _ in inside) if inside else None
        bins.append(CalibrationBin(low, high, predicted, rate(right for _, right in inside)))
    return bins


def served_at(threshold: float, band: float, scored: list[Scored]) -> list[str]:
    passing = [one for one in scored if one.otherwise_servable and one.relevance >= threshold]
    best = max((one.relevance for one in passing), default=0)
    return [one.memory_id for one in passing if best - one.relevance <= band]
