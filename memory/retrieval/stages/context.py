from dataclasses import dataclass
from datetime import datetime

from memory.index import Entry, Index, VisibleMemories
from memory.metrics import stage
from memory.relevance import ModeChoice, Question, Scorer, read_question
from memory.retrieval.activation import activation
from memory.retrieval.engine import Engine
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings
from memory.retrieval.stages.filters import apply_filters
from memory.score import Score


@dataclass(frozen=True)
class RecallContext:
    """All that the stages may know. They read no clock, and no table but pgvector's."""

    request: RecallRequest
    settings: RecallSettings
    now: datetime
    engine: Engine
    visible: VisibleMemories
    scorer: Scorer
    # The caller's recent turns, as terms.
    trajectory: Question

    @property
    def choice(self) -> ModeChoice:
        return self.scorer.question.choice

    def rivals_of(self, entry: Entry) -> list[Entry]:
        return self.engine.find_rivals(self.visible, entry)

    def activation_of(self, entry: Entry, relevance: Score) -> Score:
        return activation(entry, relevance, self.trajectory, self.now)


@stage("question")
def open_context(
    index: Index, engine: Engine, request: RecallRequest, settings: RecallSettings, now: datetime
) -> RecallContext:
    visible = apply_filters(index, request, settings, now)
    scorer = engine.scorer_for(request.query, request.mode, visible, settings)
    trajectory = read_question("\n".join(request.trajectory), visible)
    return RecallContext(request, settings, now, engine, visible, scorer, trajectory)
