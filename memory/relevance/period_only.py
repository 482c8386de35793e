"""Relevance to a query that names a time and no topic, such as "What did I do last week?"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from memory.dates import Period
from memory.encoders import QueryKind
from memory.index import Entry, Mask, VisibleMemories, highest
from memory.relevance.modes import Mode, ModeChoice, choose_mode
from memory.relevance.question import Question
from memory.relevance.scorer import MAX_CANDIDATES, Assessment, Check, Judged, Lack, Standings
from memory.relevance.thresholds import Thresholds
from memory.score import Score

THRESHOLD_NAME = "min_context_relevance"
# A fact that was noted in the period is part of it, but less so than something that happened then.
STANDING_FACT = 0.5
# "Last year" overlaps last week too, so a share counts as its square.
SHARE_POWER = 2


@dataclass(frozen=True)
class PeriodScorer:
    question: Question
    visible: VisibleMemories
    thresholds: Thresholds
    period: Period

    @property
    def band(self) -> float:
        return 1

    def candidates(self, standings: Standings) -> list[int]:
        columns, start, end = (
            self.visible.index.columns,
            self.period.start.timestamp(),
            self.period.end.timestamp(),
        )
        written_then = (columns["created"] >= start) & (columns["created"] < end)
        told_of_then = (columns["is_dated"] > 0) & (columns["since"] < end) & (columns["until"] > start)
        slots = np.flatnonzero(self.visible.servable & (written_then | told_of_then))
        return list(highest(slots, standings(slots), MAX_CANDIDATES).tolist())

    def narrowed(self, among: Mask) -> "PeriodScorer":
        return replace(self, visible=self.visible.narrowed(among))

    def next_batch(self, waiting: list[int], judged: Sequence[Judged], wanted: int) -> list[int]:
        return waiting

    def assess(self, entries: Sequence[Entry]) -> list[Assessment]:
        return [self._assess(entry) for entry in entries]

    def contrast(self, entry: Entry) -> Lack | None:
        return None

    def _assess(self, entry: Entry) -> Assessment:
        time = entry.time_in(self.period.zone)
        relevance = Score.of(
            "product",
            "relevance",
            "Relevance: how surely it belongs to the period",
            Score.leaf(
                "within",
                "Share of its time within the period, squared",
                max(map(self.period.share_of, time.periods)) ** SHARE_POWER,
            ),
            Score.leaf(
                "event", "An event, or else a standing fact", STANDING_FACT if time.is_standing else 1
            ),
        )
        check = Check.at_least(THRESHOLD_NAME, relevance.value, self.thresholds.min_context_relevance)
        return Assessment(
            relevance, (check,), THRESHOLD_NAME, None if check.passed else Lack("time"), near=False
        )


def period_choice(requested: Mode) -> ModeChoice:
    if requested == Mode.ANSWER:
        return choose_mode(requested, {})
    return ModeChoice(QueryKind.SEVERAL, "period" if requested == Mode.AUTO else "caller")
