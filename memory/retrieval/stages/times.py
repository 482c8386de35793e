"""What a time in the query needs beyond the gate: the latest or earliest match, or one of another date."""

from collections.abc import Callable
from datetime import datetime

import numpy as np

from memory.dates import Order
from memory.index import Mask
from memory.metrics import stage
from memory.relevance import Mode
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.candidates import find_candidates, within_the_period
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.stages.gate import apply_gate

# Each search finds about nine more of a series, and so leaves about a tenth of it to search.
MAX_SEARCHES = 4
# As a share of the best match's relevance.
IN_THE_SERIES_FROM = 0.5


@stage("times")
def search_other_times(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    if context.time.order:
        findings = _search_beyond_the_matches(context, findings)
    if context.time.period:
        findings = _prefer_those_dated_within(context, findings)
    if context.time.period and not any(finding.served for finding in findings):
        # They will fail the period's check, which lets the reply say that the event has another date.
        findings = findings + _gate_among(context, ~within_the_period(context), findings)
    return findings


def order_by_time(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    """A direct question gets only the latest or the earliest, since any other would be a wrong answer."""
    if not context.time.order:
        return findings
    series = _series(findings)
    matches = sorted(series, key=_place_in_time(context)) + [
        one for one in findings if one.served and one not in series
    ]
    if context.choice.mode == Mode.ANSWER and matches:
        reason = wording.not_first_in_time(context.time.order, matches[0].memory.id)
        matches[1:] = [one.with_outcome(Outcome.OUT_OF_PERIOD, reason) for one in matches[1:]]
    return matches + [finding for finding in findings if not finding.served]


def _prefer_those_dated_within(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    """A memory from another time gets the benefit of the doubt only if no good match is from the period."""

    def is_within(finding: Finding) -> bool:
        return context.time.surely_admits(context.time_of(context.entry(finding.memory.id)))

    within = next(filter(is_within, _series(findings)), None)
    if within is None:
        return findings
    reason = wording.another_is_of_the_period(within.memory.id)
    return [
        one.with_outcome(Outcome.OUT_OF_PERIOD, reason) if one.served and not is_within(one) else one
        for one in findings
    ]


def _search_beyond_the_matches(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    """The closest few of a long series are unlikely to include its end."""
    columns, place, reached = context.visible.index.columns, _place_in_time(context), None
    for _ in range(MAX_SEARCHES):
        matches = _series(findings)
        if not matches or (first := min(matches, key=place)) is reached:
            break
        moment, reached = _moment_of(context, first).timestamp(), first
        latest = context.time.order == Order.LATEST
        beyond = (
            np.minimum(columns["until"], columns["created"] + 1) > moment
            if latest
            else columns["since"] < moment
        )
        findings = findings + _gate_among(context, beyond & within_the_period(context), findings)
    return findings


def _series(findings: list[Finding]) -> list[Finding]:
    """A doubtful match must not lead merely because it is the latest."""
    best = max((one.relevance.value for one in findings if one.served), default=0)
    return [one for one in findings if one.served and one.relevance.value >= IN_THE_SERIES_FROM * best]


def _gate_among(context: RecallContext, among: Mask, assessed: list[Finding]) -> list[Finding]:
    among[[context.visible.index.slots[finding.memory.id] for finding in assessed]] = False
    return apply_gate(context, *find_candidates(context, among))


def _moment_of(context: RecallContext, finding: Finding) -> datetime:
    return context.time_of(context.entry(finding.memory.id)).moment


def _place_in_time(context: RecallContext) -> Callable[[Finding], float]:
    """A sort key that puts first the one that is asked for."""
    asked_at = context.settings.local(context.request.asked_at or context.now)

    def place(finding: Finding) -> float:
        moment = _moment_of(context, finding)
        # What was written after the question's own moment is not the latest as of then.
        is_too_late = context.request.asked_at is not None and finding.memory.created_at > asked_at
        return (-1 if context.time.order == Order.LATEST and not is_too_late else 1) * moment.timestamp()

    return place
