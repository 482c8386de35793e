"""Why a logged recall left a memory out, and which settings would bring it in."""

import math
from collections.abc import Iterator
from datetime import datetime

from memory.models import Ledger, Revision, read_snapshot
from memory.records import MemoryRecord
from memory.relevance import RELEVANCE_THRESHOLDS
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.pipeline import trace_recall
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings
from memory.retrieval.trace import Trace

_HELD_BACK_BY_SETTINGS = {Outcome.FAILED_GATE, Outcome.OUTSCORED, Outcome.NOT_A_CANDIDATE}


def memories_at(ledger: Ledger, memory_ids: list[str], moment: datetime) -> dict[str, MemoryRecord]:
    """As they stood. One that had not been stored yet is missing."""
    revisions = Revision.objects.filter(
        memory__ledger=ledger, memory__public_id__in=memory_ids, at__lte=moment
    )
    snapshots = dict(revisions.values_list("memory__public_id", "snapshot"))
    return {
        memory_id: read_snapshot(snapshots[memory_id]) for memory_id in memory_ids if memory_id in snapshots
    }


def request_for_trying(trace: Trace) -> RecallRequest:
    """The call's own profile and threshold would override the settings that are tried."""
    return trace.request_at_its_time.model_copy(update={"profile": None, "threshold": None})


def settings_that_serve(ledger: Ledger, trace: Trace, finding: Finding) -> dict[str, object]:
    """The smallest of a few changes that is found, by asking again, to serve it. Empty if none does."""
    if finding.outcome in _HELD_BACK_BY_SETTINGS:
        for changes in _loosenings(trace.settings, finding):
            tried = trace_recall(ledger, request_for_trying(trace), trace.settings.model_copy(update=changes))
            if any(one.memory.id == finding.memory.id for one in tried.served):
                return changes
    return {}


def _loosenings(settings: RecallSettings, finding: Finding) -> Iterator[dict[str, object]]:
    failed = {
        check.key: math.floor(check.value * 100) / 100
        for check in finding.checks
        if not check.passed and check.key in RecallSettings.model_fields
    }
    # `min_top_score` gives way as a threshold falls, so it often needs no change of its own.
    thresholds: dict[str, object] = {name: value for name, value in failed.items() if name != "min_top_score"}
    if any(failed.get(name) == 0 for name in RELEVANCE_THRESHOLDS):
        return
    band = {settings.band_name: 1.0}
    steps = [thresholds, thresholds | band, thresholds | failed, thresholds | failed | band]
    steps.append(steps[-1] | {"thorough": True})
    yield from (one for place, one in enumerate(steps) if one and one not in steps[:place])
