"""A query as weighted terms."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from memory.dates import AskedTime
from memory.index import VisibleMemories
from memory.relevance.modes import ModeChoice
from memory.text import read_words


@dataclass(frozen=True, slots=True)
class Term:
    stem: str
    # The word of the query that gave this term, as it was written.
    word: str
    weight: float
    unseen: bool


@dataclass(frozen=True)
class Question:
    text: str
    terms: tuple[Term, ...]
    function_words: tuple[str, ...]
    # How many memories the weights were taken over.
    memories: int
    choice: ModeChoice = field(default_factory=ModeChoice)
    time: AskedTime = field(default_factory=AskedTime)

    @cached_property
    def weights(self) -> dict[str, float]:
        return {term.stem: term.weight for term in self.terms}

    @property
    def known_share(self) -> float:
        """The share of the question's weight that occurs anywhere in the ledger."""
        known = sum(term.weight for term in self.terms if not term.unseen)
        return known / sum(self.weights.values()) if known else 0.0


def term_weight(holders: int, memories: int) -> float:
    """BM25's inverse document frequency. An unseen term weighs as the rarest real one, not more."""
    holders, memories = max(holders, 1), max(memories, 1)
    return math.log(1 + (memories - holders + 0.5) / (holders + 0.5))


def read_question(
    text: str, visible: VisibleMemories, choice: ModeChoice | None = None, time: AskedTime | None = None
) -> Question:
    words = list(read_words(text, visible.index.language))
    memories = int(np.count_nonzero(visible.mask))
    terms: dict[str, Term] = {}
    for word in words:
        for stem in word.terms:
            if stem not in terms:
                holders = visible.holders(stem)
                terms[stem] = Term(stem, word.text, term_weight(holders, memories), unseen=not holders)
    function_words = dict.fromkeys(word.text.lower() for word in words if not word.terms)
    return Question(
        text,
        tuple(terms.values()),
        tuple(function_words),
        memories,
        choice or ModeChoice(),
        time or AskedTime(),
    )
