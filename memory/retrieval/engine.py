"""All that differs between the two profiles. It is chosen once a recall, so that no stage asks which."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from memory.conflicts import BY_WORDS, Judge, ReaderJudge
from memory.dates import AskedTime
from memory.encoders import Embedder
from memory.errors import UnavailableError
from memory.index import Index, VisibleMemories, current_index
from memory.metrics import stage
from memory.models import Ledger
from memory.relevance import (
    LEXICAL_VERSION,
    Mode,
    Models,
    Scorer,
    Thresholds,
    lexical_scorer,
    loader,
    semantic_scorer,
)
from memory.retrieval.settings import Profile, RecallSettings


@dataclass(frozen=True)
class Engine:
    profile: Profile
    # It is logged with each recall, and changes when other memories could pass.
    version: str
    scorer_for: Callable[[str, Mode, AskedTime, VisibleMemories, Thresholds], Scorer]
    judge: Judge
    # None if the profile needs no vectors.
    embedder: Embedder | None
    # True if the ledger wants the models, and they are not loaded.
    is_fallback: bool = False


LEXICAL = Engine(Profile.LEXICAL, LEXICAL_VERSION, lexical_scorer, BY_WORDS, embedder=None)


def semantic_engine(models: Models) -> Engine:
    scorer_for = partial(semantic_scorer, models)
    return Engine(Profile.SEMANTIC, models.gate.version, scorer_for, ReaderJudge(models), models.embedder)


def engine_for(settings: RecallSettings, requested: Profile | None = None) -> Engine:
    """Without the models it is lexical. Only a caller who asked for `semantic` by name is refused instead."""
    if (requested or settings.profile) == Profile.LEXICAL:
        return LEXICAL
    try:
        return semantic_engine(loader.get())
    except UnavailableError:
        if requested:
            raise
        return replace(LEXICAL, is_fallback=True)


@stage("index")
def ready_index(
    ledger: Ledger, settings: RecallSettings, requested: Profile | None = None
) -> tuple[Index, Engine]:
    """The engine in effect, and the current index with whatever vectors that engine needs."""
    engine = engine_for(settings, requested)
    return current_index(ledger, settings.language, engine.embedder), engine
