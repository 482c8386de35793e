"""Folds the matches that say the same into one, so that they leave room for other facts."""

from dataclasses import replace

from memory.conflicts import Relative, Stance
from memory.encoders import QueryKind
from memory.index import Entry
from memory.metrics import stage
from memory.records import Status
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext


@stage("restatements")
def fold_restatements(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    """A verified memory is kept before a draft, and otherwise the more active."""
    by_id, kept = {finding.memory.id: finding for finding in findings}, list[Entry]()
    matches = (finding for finding in findings if finding.served)
    for match in sorted(
        matches, key=lambda one: (one.memory.status != Status.VERIFIED, -one.tree.value, one.memory.id)
    ):
        entry = context.entry(match.memory.id)
        # One that has a rival stays, so that the reply goes on naming the conflict.
        same = None if match.rivals else _said_already(context, entry, kept)
        if same is None:
            kept.append(entry)
            continue
        keeper = by_id[same.entry.memory.id]
        replaces = tuple(dict.fromkeys(keeper.replaces + match.replaces))
        by_id[keeper.memory.id] = replace(
            keeper, restated_by=(*keeper.restated_by, match.memory.id), replaces=replaces
        )
        by_id[match.memory.id] = match.with_outcome(
            Outcome.RESTATED, wording.restated(keeper.memory.id, same.probability)
        )
    return list(by_id.values())


def _said_already(context: RecallContext, entry: Entry, kept: list[Entry]) -> Relative | None:
    others = [one for one in kept if _may_fold(context, entry, one)]
    known = (one for one in context.relatives.of(entry, Stance.RESTATEMENT) if one.entry in others)
    return next(known, None) or context.engine.judge.restatement(entry, others)


def _may_fold(context: RecallContext, entry: Entry, other: Entry) -> bool:
    """Two runs on two days read alike. Where the query counts or dates things, they stay two."""
    if other.memory.id in entry.memory.compatible_ids:
        return False
    time = context.time
    if not (context.choice.kind == QueryKind.SEVERAL or time.period or time.order or time.wants_a_date):
        return True
    ours, theirs = context.time_of(entry), context.time_of(other)
    return ours.is_standing or any(
        one.overlaps(another) for one in ours.periods for another in theirs.periods
    )
