"""A cross-encoder: it reads a query with a memory, or one memory with another."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from memory.encoders.files import Family
from memory.encoders.network import Network
from memory.encoders.prompts import comparison, prompt_for

MAX_SPAN_TOKENS = 40


class Relation(StrEnum):
    """How two statements stand to each other."""

    INDEPENDENT = "independent"
    RESTATES = "restates"
    # They cannot both hold, and neither tells of a change.
    DIFFERS = "differs"
    FIRST_UPDATES = "first updates"
    SECOND_UPDATES = "second updates"


CONFLICTING = (Relation.DIFFERS, Relation.FIRST_UPDATES, Relation.SECOND_UPDATES)
# The reader's logits, in order.
LOGITS = ("answers", "bears", "published", *Relation)


@dataclass(frozen=True, slots=True)
class Reading:
    # The log-odds that the text answers the query, and that it bears on it.
    answers: float
    bears: float
    # The published model's search score, which tuning teaches it to keep.
    published: float
    # The characters of the text that come closest to answering.
    span: tuple[int, int]


class Reader:
    def __init__(self, family: Family, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._network, self._comparer = Network(family.reader), Network(family.comparer)
        self.name = self._network.name

    def read(self, question: str, subject: str, text: str) -> Reading:
        prompt = prompt_for(self._tokenizer, question, subject, text)
        output = self._network.run(
            prompt.tokens, prompt.segments, [0, *range(prompt.first, len(prompt.tokens) - 1)]
        )
        answers, bears, published = output.logits[:3].tolist()
        # A text of nothing but control characters has no tokens.
        span = _best_span(output.rows[1:], prompt.offsets) if prompt.offsets else (0, len(text))
        return Reading(answers, bears, published, span)

    def compare(self, subject: str, first: str, second: str) -> dict[Relation, float]:
        """The probability of each relation."""
        prompt = prompt_for(self._tokenizer, comparison(subject, first), "", second)
        logits = self._comparer.run(prompt.tokens, prompt.segments, [0]).logits[-len(Relation) :]
        return dict(zip(Relation, np.exp(logits - np.logaddexp.reduce(logits)).tolist(), strict=True))


def _best_span(logits: NDArray[np.float32], offsets: list[tuple[int, int]]) -> tuple[int, int]:
    length = np.arange(len(logits))[None] - np.arange(len(logits))[:, None]
    spans = np.where((length >= 0) & (length < MAX_SPAN_TOKENS), logits[:, :1] + logits[:, 1], -np.inf)
    first, last = divmod(int(spans.argmax()), len(logits))
    return offsets[first][0], offsets[last][1]
