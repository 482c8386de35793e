"""Loads each family of models once in a process, when a ledger first needs it."""

import logging
import math
import threading
from concurrent.futures import Future, wait
from time import monotonic

from memory.encoders import ENGLISH, FAMILIES, Family, are_built, family_for
from memory.errors import UnavailableError
from memory.relevance.semantic.models import Models, load_models

logger = logging.getLogger(__name__)

# From the start of a load, how long a server's requests wait for it. A download may take minutes.
WAIT_SECONDS = 15
SECONDS_BETWEEN_TRIES = 15


class Loader:
    """After a failure it tries again now and then, in the background, so that no recall waits for that."""

    def __init__(self, family: Family) -> None:
        self.family, self.in_background = family, False
        self._result: Future[Models] = Future()
        self._started, self._retrying = threading.Lock(), threading.Lock()
        self._tried_at, self._wait_until = monotonic(), math.inf

    def start(self) -> None:
        if not self._started.acquire(blocking=False):
            return
        if not self.in_background:
            self._load(self._result)
            return
        # A ledger that was answering by its words goes on doing so during the download.
        is_worth_waiting = self.family is ENGLISH or are_built(self.family)
        self._wait_until = monotonic() + WAIT_SECONDS * is_worth_waiting
        threading.Thread(target=self._load, args=[self._result], name="load-models", daemon=True).start()

    def get(self) -> Models:
        self.start()
        wait(
            [self._result], min(self._wait_until - monotonic(), WAIT_SECONDS) if self.in_background else None
        )
        if problem := self.problem:
            self.retry_if_due()
            raise UnavailableError(f"'semantic' is unavailable. {problem}", field="profile")
        return self._result.result()

    def wait(self) -> None:
        wait([self._result])

    def retry_if_due(self) -> None:
        is_due = not self.is_loading and self.problem and monotonic() - self._tried_at > SECONDS_BETWEEN_TRIES
        if is_due and self._retrying.acquire(blocking=False):
            threading.Thread(target=self._retry, name="load-models", daemon=True).start()

    @property
    def is_loading(self) -> bool:
        return self._started.locked() and not self._result.done()

    @property
    def problem(self) -> str | None:
        if self.is_loading:
            return self._progress()
        error = self._result.exception() if self._result.done() else None
        return str(error) if error else None

    def _progress(self) -> str:
        if are_built(self.family):
            return "The models are still loading."
        done, whole = self.family.downloaded_megabytes, self.family.megabytes
        return f"The models are still downloading or being built: {done} of {whole} MB have arrived."

    def _retry(self) -> None:
        attempt = Future[Models]()
        self._load(attempt)
        self._result = attempt
        self._retrying.release()

    def _load(self, result: Future[Models]) -> None:
        earlier_problem = self.problem
        try:
            result.set_result(load_models(self.family))
        except BaseException as error:
            self._tried_at = monotonic()
            # Whatever went wrong, those who wait must hear of it.
            result.set_exception(error)
            if not isinstance(error, Exception):
                raise
            if str(error) != earlier_problem:
                logger.warning(
                    "The %s models could not be loaded, so recall is lexical. %s", self.family.name, error
                )


_loaders = {family: Loader(family) for family in FAMILIES}


def loader_for(language: str) -> Loader:
    return _loaders[family_for(language)]


def load_in_background() -> None:
    """For a server, where no request should wait for a download."""
    for loader in _loaders.values():
        loader.in_background = True
