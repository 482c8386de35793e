"""The memories worth a full score."""

from functools import partial

import numpy as np

from memory.index import Index, Mask
from memory.metrics import stage
from memory.relevance import Scorer
from memory.retrieval.activation import standings
from memory.retrieval.finding import Finding
from memory.retrieval.stages.context import RecallContext

RUNNERS_UP = 4
# The index knows a date in a text only roughly. Of more memories than this, the gate sorts out the rest.
DATED_EXACTLY = 200


@stage("candidates")
def find_candidates(context: RecallContext, among: Mask | None = None) -> tuple[Scorer, list[int]]:
    """Their slots in the index, with the scorer that knows in which order to assess them."""
    among = within_the_period(context) if among is None and context.time.period else among
    scorer = context.scorer if among is None else context.scorer.narrowed(among)
    return scorer, scorer.candidates(partial(standings, context.visible.index, context.now))


def within_the_period(context: RecallContext) -> Mask:
    index, time = context.visible.index, context.time
    if time.period is None:
        return context.visible.servable.copy()
    start, end, columns = time.period.start.timestamp(), time.period.end.timestamp(), index.columns
    is_dated = columns["is_dated"] > 0
    within = (columns["since"] < end) & (columns["until"] > start) | (~is_dated & (not time.dates_by_writing))
    within &= context.visible.servable
    on_the_edge = within & is_dated & ((columns["since"] < start) | (columns["until"] > end))
    for slot in np.flatnonzero(on_the_edge)[:DATED_EXACTLY].tolist():
        within[slot] = time.admits(context.time_of(index.at(slot)))
    return np.asarray(within)


def runners_up(index: Index, candidates: list[int], findings: list[Finding]) -> tuple[str, ...]:
    scored = {index.slots[finding.memory.id] for finding in findings}
    unscored = [slot for slot in candidates if slot not in scored]
    return tuple(index.at(slot).memory.id for slot in unscored[:RUNNERS_UP])
