from dataclasses import dataclass
from datetime import datetime, tzinfo

from memory.conflicts import Relatives
from memory.dates import AskedTime, MemoryTime, has_no_topic, read_time
from memory.index import Entry, VisibleMemories, index_as_of
from memory.metrics import stage
from memory.models import Ledger
from memory.relevance import ModeChoice, PeriodScorer, Question, Scorer, period_choice, read_question
from memory.retrieval.activation import activation
from memory.retrieval.engine import Engine, ready_index
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings
from memory.retrieval.stages.filters import apply_filters
from memory.score import Score


@dataclass(frozen=True)
class RecallContext:
    """All that the stages may know. They read no clock, and no table but pgvector's."""

    request: RecallRequest
    settings: RecallSettings
    # The present, or the request's `as_of`.
    now: datetime
    # The zone in which dates are read.
    zone: tzinfo
    engine: Engine
    visible: VisibleMemories
    relatives: Relatives
    scorer: Scorer
    # The caller's recent turns, as terms.
    trajectory: Question

    @property
    def choice(self) -> ModeChoice:
        return self.scorer.question.choice

    @property
    def time(self) -> AskedTime:
        return self.scorer.question.time

    def entry(self, memory_id: str) -> Entry:
        return self.visible.index.entry(memory_id)

    def time_of(self, entry: Entry) -> MemoryTime:
        return entry.time_in(self.zone)

    def may_serve(self, entry: Entry) -> bool:
        """Whether it may come without passing the gate itself: by a link, or as a later value."""
        slot = self.visible.index.slots[entry.memory.id]
        trusted = self.visible.index.columns["provenance"][slot] >= self.settings.min_top_score
        return bool(trusted and self.visible.servable[slot] and self.time.admits(self.time_of(entry)))

    def activation_of(self, entry: Entry, relevance: Score) -> Score:
        return activation(entry, relevance, self.trajectory, self.now)


def open_context(
    ledger: Ledger, request: RecallRequest, settings: RecallSettings, now: datetime
) -> RecallContext:
    index, engine = ready_index(ledger, settings, request.profile)
    settings = settings.with_threshold(request.threshold).model_copy(update={"profile": engine.profile})
    if request.as_of:
        now = min(settings.local(request.as_of), now)
        index = index_as_of(ledger, index, now, engine.embedder)
    visible = apply_filters(index, request, settings, now)
    asked_at = settings.local(request.asked_at or now)
    scorer = _scorer_for(engine, request, visible, settings, asked_at)
    trajectory = read_question("\n".join(request.trajectory), visible)
    assert asked_at.tzinfo
    relatives = Relatives(visible, engine.judge)
    return RecallContext(
        request, settings, now, asked_at.tzinfo, engine, visible, relatives, scorer, trajectory
    )


@stage("question")
def _scorer_for(
    engine: Engine,
    request: RecallRequest,
    visible: VisibleMemories,
    settings: RecallSettings,
    asked_at: datetime,
) -> Scorer:
    time, query = AskedTime(), request.query
    if settings.language == "english":
        began = visible.index.columns["created"].min(initial=asked_at.timestamp(), where=visible.mask)
        time, query = read_time(query, asked_at, began)
    if time.period:
        rest = read_question(
            query.replace(time.period.phrase, ""), visible, period_choice(request.mode), time
        )
        if has_no_topic(term.word for term in rest.terms):
            return PeriodScorer(rest, visible, settings, time.period)
    return engine.scorer_for(query, request.mode, time, visible, settings)
