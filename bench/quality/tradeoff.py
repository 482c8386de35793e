"""What the logged relevances say beyond the one threshold that was in force."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from bench.quality.metrics import Answer, Figure, Figures, measure, rate
from memory.provenance import provenance
from memory.relevance import RELEVANCE_THRESHOLDS
from memory.retrieval import Finding, Outcome, Trace

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
CALIBRATION_EDGES = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
_WITHHELD = {Outcome.DISPUTED, Outcome.OVERRULED, Outcome.UPDATED, Outcome.RESTATED, Outcome.OUT_OF_PERIOD}


@dataclass(frozen=True)
class Scored:
    memory_id: str
    relevance: float
    # The strictest threshold at which it would pass. Negative if something else keeps it out.
    passes_up_to: float
    # Of its recall, whose mode decides it.
    band: float


@dataclass(frozen=True)
class CalibrationBin:
    low: float
    high: float
    predicted: float | None
    observed: Figure


def scored_in(trace: Trace) -> list[Scored]:
    """In order of activation."""
    return [
        Scored(finding.memory.id, finding.relevance.value, _passes_up_to(finding, trace), trace.band)
        for finding in trace.findings
        if finding.via == "match"
    ]


def _passes_up_to(finding: Finding, trace: Trace) -> float:
    checks, trust, least = (
        {one.key: one for one in finding.checks},
        provenance(finding.memory).value,
        trace.settings.min_top_score,
    )
    if finding.outcome in _WITHHELD:
        return -1
    if finding.served and not finding.passed:
        # It is served in the place of a match, and has that one's relevance.
        return finding.relevance.value
    held_to = next((name for name in RELEVANCE_THRESHOLDS if name in checks), None)
    if held_to is None:
        # A question that gives only a time is held to no threshold.
        return 1 if finding.passed else -1
    others_pass = all(check.passed for key, check in checks.items() if key not in (held_to, "min_top_score"))
    if not others_pass or trust < least:
        return -1
    relevance = finding.relevance.value
    if relevance * trust >= least:
        return relevance
    # `min_top_score` gives way only as the threshold falls.
    return min(relevance, RELEVANCE_THRESHOLDS[held_to] * relevance * trust / least)


def trade_off(answers: Sequence[tuple[Answer, list[Scored]]]) -> dict[float, Figures]:
    """Replayed from the log. A real run at another threshold may read a few memories more or fewer."""
    return {
        threshold: measure(
            [
                replace(answer, served_ids=served_at(threshold, scored), promoted=None)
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
        if one.memory_id not in answer.case.bearing_ids
    ]
    bins = []
    for low, high in pairwise(CALIBRATION_EDGES):
        inside = [(chance, right) for chance, right in pairs if low < chance <= high]
        predicted = fmean(chance for chance, _ in inside) if inside else None
        bins.append(CalibrationBin(low, high, predicted, rate(right for _, right in inside)))
    return bins


def served_at(threshold: float, scored: list[Scored]) -> list[str]:
    passing = [one for one in scored if one.passes_up_to >= threshold]
    best = max((one.relevance for one in passing), default=0)
    return [one.memory_id for one in passing if best - one.relevance <= one.band]
