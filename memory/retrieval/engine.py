"""All that differs between the two profiles. It is chosen once a recall, so that no stage asks which."""

from collections.abc import Callable, Sequence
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
    loader_for,
    semantic_scorer,
)
from memory.retrieval.settings import Profile, RecallSettings

# More than this share of some texts is much, and so many characters show which language a text is in.
MUCH, TELLS_THE_LANGUAGE = 0.25, 400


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
    # False for a text that is matched by its words, because the models do not know its language.
    can_read: Callable[[str], bool] = lambda text: True

    def misses_much_of(self, texts: Sequence[str]) -> bool:
        """Whether so many are in a language that it cannot read that the ledger needs another `language`."""
        return sum(not self.can_read(text[:TELLS_THE_LANGUAGE]) for text in texts) > MUCH * len(texts)


LEXICAL = Engine(Profile.LEXICAL, LEXICAL_VERSION, lexical_scorer, BY_WORDS, embedder=None)


def semantic_engine(models: Models) -> Engine:
    scorer_for = partial(semantic_scorer, models)
    judge, version = ReaderJudge(models), models.gate.version
    return Engine(Profile.SEMANTIC, version, scorer_for, judge, models.embedder, can_read=models.can_read)


def engine_for(settings: RecallSettings, requested: Profile | None = None) -> Engine:
    """Without the models it is lexical. Only a caller who asked for `semantic` by name is refused instead."""
    if (requested or settings.profile) == Profile.LEXICAL:
        return LEXICAL
    try:
        return semantic_engine(loader_for(settings.language).get())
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
