"""What the gate asks of a profile, and what it gets back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from memory.index import Entry, Mask, Slots
from memory.relevance.question import Question
from memory.score import Score

# One term of five equal ones is 0.2 on paper; rounding must not decide such a case.
TOLERANCE = 1e-9
# A recall cannot serve more memories than this either.
MAX_CANDIDATES = 32


@dataclass(frozen=True, slots=True)
class Check:
    key: str
    value: float
    threshold: float
    passed: bool

    @classmethod
    def at_least(cls, key: str, value: float, threshold: float) -> "Check":
        return cls(key, float(value), float(threshold), passed=bool(value >= threshold - TOLERANCE))


LackKind = Literal[
    "words",
    "noun",
    "contrast",
    "who",
    "when",
    "where",
    "why",
    "figure",
    "answer",
    "bearing",
    "novelty",
    "time",
]


@dataclass(frozen=True, slots=True)
class Lack:
    """What a memory lacks of the question. It describes the gate's decision, and plays no part in it."""

    kind: LackKind
    # The missing words, the missing noun, or for a contrast the memory's word and then the question's.
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Assessment:
    """What a scorer says of one memory, before its provenance is considered."""

    relevance: Score
    checks: tuple[Check, ...]
    # The setting that the relevance was held to.
    threshold_name: str
    lack: Lack | None
    # Whether it is close enough to be listed when nothing answers.
    near: bool
    # The words that answer, and the words to keep if the memory must be cut. Background has only the second.
    span: tuple[int, int] | None = None
    focus: tuple[int, int] | None = None
    # True when the semantic profile scored it by its terms, because the text is not English.
    fell_back: bool = False


class Judged(NamedTuple):
    """How a candidate did at the whole gate."""

    relevance: float
    passed: bool
    # True if it passed, but only says again what an earlier candidate said.
    repeats: bool = False


# For some slots, what ranking will multiply their relevance by.
Standings = Callable[[Slots], NDArray[np.float64]]


class Scorer(Protocol):
    """Scores the visible memories against one query."""

    @property
    def question(self) -> Question: ...

    @property
    def band(self) -> float:
        """How far a match may trail the most relevant one."""

    def candidates(self, standings: Standings) -> list[int]:
        """The slots that are worth a full score, the likeliest first."""

    def narrowed(self, among: Mask) -> "Scorer":
        """One that finds its candidates among those alone, and gives each memory the same score."""

    def next_batch(self, waiting: list[int], judged: Sequence[Judged], wanted: int) -> list[int]:
        """Which of the waiting candidates to assess next, for a caller who wants so many. Empty to stop."""

    def assess(self, entries: Sequence[Entry]) -> list[Assessment]:
        """Each gets the assessment that it would get alone."""

    def contrast(self, entry: Entry) -> Lack | None:
        """A word of the memory that stands where the question has another. Finding one may run a model."""
