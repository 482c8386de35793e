"""Loads the models and their gate, once in each process."""

import logging
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass
from time import monotonic

from memory.encoders import Embedder, Encoders, Reader, load_encoders
from memory.errors import UnavailableError
from memory.relevance.semantic.gate import FittedGate, Reference, load_gate
from memory.text import is_foreign

logger = logging.getLogger(__name__)

# Processors round the quantised reader differently; a wrong model or a broken kernel is off by far more.
COSINE_TOLERANCE, MARGIN_TOLERANCE = 0.01, 1.0
# How long a request waits for a server's start-up. Loading takes seconds; a download may take minutes.
START_UP_WAIT_SECONDS = 15
SECONDS_BETWEEN_TRIES = 15


@dataclass(frozen=True)
class Models(Encoders):
    gate: FittedGate

    def can_read(self, text: str) -> bool:
        return not is_foreign(text, self.embedder.dictionary)


def measure_reference(embedder: Embedder, reader: Reader, question: str, text: str) -> Reference:
    asked, stored = embedder.embed([question, text])
    margin = reader.read(question, "", text).answers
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
    """After a failure it tries again now and then, in the background, so that no recall waits for that."""

    def __init__(self) -> None:
        self._result: Future[Models] = Future()
        self._started, self._retrying = threading.Lock(), threading.Lock()
        self._timeout: float | None = None
        self._tried_at = monotonic()

    def start_in_background(self) -> None:
        self._timeout = START_UP_WAIT_SECONDS
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._load, args=[self._result], name="load-models", daemon=True).start()

    def get(self) -> Models:
        if self._started.acquire(blocking=False):
            self._load(self._result)
        wait([self._result], self._timeout)
        if problem := self.problem:
            self.retry_if_due()
            raise UnavailableError(f"'semantic' is unavailable. {problem}", field="profile")
        return self._result.result()

    def wait(self) -> None:
        wait([self._result])

    def retry_if_due(self) -> None:
        is_due = self.problem and not self.is_loading and monotonic() - self._tried_at > SECONDS_BETWEEN_TRIES
        if is_due and self._retrying.acquire(blocking=False):
            threading.Thread(target=self._retry, name="load-models", daemon=True).start()

    @property
    def is_loading(self) -> bool:
        return self._started.locked() and not self._result.done()

    @property
    def problem(self) -> str | None:
        if self.is_loading:
            return "The models are still downloading or loading."
        error = self._result.exception() if self._result.done() else None
        return str(error) if error else None

    def _retry(self) -> None:
        attempt = Future[Models]()
        self._load(attempt)
        self._result = attempt
        self._retrying.release()

    def _load(self, result: Future[Models]) -> None:
        earlier_problem = self.problem
        try:
            result.set_result(load_models())
        except BaseException as error:
            self._tried_at = monotonic()
            # Whatever went wrong, those who wait must hear of it.
            result.set_exception(error)
            if not isinstance(error, Exception):
                raise
            if str(error) != earlier_problem:
                logger.warning("The models could not be loaded, so recall is lexical. %s", error)


loader = Loader()
