"""Loads the models and their gate once a process, and says which profile a recall really gets."""

import logging
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass

from memory.encoders.embedder import Embedder
from memory.encoders.pair import load_encoders
from memory.encoders.reader import Reader
from memory.errors import UnavailableError
from memory.retrieval.semantic.fitted import FittedGate, Reference, load_gate
from memory.retrieval.settings import Profile, RecallSettings

logger = logging.getLogger(__name__)

# Processors round the quantised reader differently; a wrong model or a broken kernel is off by far more.
COSINE_TOLERANCE, MARGIN_TOLERANCE = 0.01, 1.0
# How long a request waits for a server's start-up. Loading takes seconds; a download may take minutes.
PATIENCE_SECONDS = 15


@dataclass(frozen=True)
class Models:
    embedder: Embedder
    reader: Reader
    gate: FittedGate


def measure_reference(embedder: Embedder, reader: Reader, question: str, text: str) -> Reference:
    asked, stored = embedder.embed([question, text])
    margin = reader.read(question, "", text).margin
    return Reference(
        question=question, text=text, cosine=round(float(asked @ stored), 3), margin=round(margin, 2)
    )


def load_models() -> Models:
    encoders, gate = load_encoders(), load_gate()
    embedder, reader, expected = encoders.embedder, encoders.reader, gate.reference
    if (embedder.name, reader.name) != (gate.embedder.name, gate.reader.name):
        raise UnavailableError("The gate was fitted to other models than these. Run fit_gate.")
    got = measure_reference(embedder, reader, expected.question, expected.text)
    if (
        abs(got.cosine - expected.cosine) > COSINE_TOLERANCE
        or abs(got.margin - expected.margin) > MARGIN_TOLERANCE
    ):
        raise UnavailableError(
            f"The models score the reference pair {got.cosine} and {got.margin}, "
            f"where the gate expects {expected.cosine} and {expected.margin}."
        )
    return Models(embedder, reader, gate)


class Loader:
    """One attempt a process: a failed download is not repeated for every recall."""

    def __init__(self) -> None:
        self._outcome: Future[Models] = Future()
        self._claim = threading.Lock()
        self._patience: float | None = None

    def start_in_background(self) -> None:
        self._patience = PATIENCE_SECONDS
        if self._claim.acquire(blocking=False):
            threading.Thread(target=self._load, name="load-models", daemon=True).start()

    def get(self) -> Models:
        if self._claim.acquire(blocking=False):
            self._load()
        wait([self._outcome], self._patience)
        if problem := self.problem:
            raise UnavailableError(f"profile: 'semantic' is unavailable. {problem}")
        return self._outcome.result()

    def wait(self) -> None:
        wait([self._outcome])

    @property
    def is_loading(self) -> bool:
        return self._claim.locked() and not self._outcome.done()

    @property
    def problem(self) -> str | None:
        if self.is_loading:
            return "The models are still downloading or loading."
        error = self._outcome.exception() if self._outcome.done() else None
        return str(error) if error else None

    def _load(self) -> None:
        try:
            self._outcome.set_result(load_models())
        except BaseException as error:
            # Whatever went wrong, those who wait must hear of it.
            self._outcome.set_exception(error)
            if not isinstance(error, Exception):
                raise
            logger.warning("The models could not be loaded, so recall is lexical. %s", error)


loader = Loader()


def models_for(settings: RecallSettings, requested: Profile | None = None) -> Models | None:
    """None means lexical. Only a caller who asked for `semantic` by name is refused instead."""
    if (requested or settings.profile) == Profile.LEXICAL:
        return None
    try:
        return loader.get()
    except UnavailableError:
        if requested:
            raise
        return None


def profile_of(models: Models | None) -> Profile:
    return Profile.SEMANTIC if models else Profile.LEXICAL
