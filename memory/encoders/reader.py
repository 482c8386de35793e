"""An extractive reader, tuned to say whether a text answers a question and with which words."""

from dataclasses import dataclass

import numpy as np

from memory.encoders.files import READER
from memory.encoders.network import Network
from memory.encoders.prompts import conflict_question, prompt_for

MAX_SPAN_TOKENS = 40


@dataclass(frozen=True, slots=True)
class Reading:
    # Log-odds that the answer is somewhere in the text rather than nowhere.
    margin: float
    span: tuple[int, int]


class Reader:
    def __init__(self) -> None:
        self._network = Network(READER)
        self.name = self._network.name

    def read(self, question: str, subject: str, text: str) -> Reading:
        prompt = prompt_for(self._network.tokenizer, question, subject, text)
        logits = self._network.run(prompt.tokens, kept=[0, *range(prompt.first, len(prompt.tokens) - 1)])
        inside = logits[1:]
        margin = (np.logaddexp.reduce(inside) - logits[0]).mean()

        length = np.arange(len(inside))[None] - np.arange(len(inside))[:, None]
        spans = np.where((length >= 0) & (length < MAX_SPAN_TOKENS), inside[:, :1] + inside[:, 1], -np.inf)
        first, last = divmod(int(spans.argmax()), len(inside))
        return Reading(float(margin), (prompt.offsets[first][0], prompt.offsets[last][1]))

    def conflict_margin(self, subject: str, first: str, second: str) -> float:
        """Log-odds that two statements cannot both hold. Sorted, so that their order does not matter."""
        first, second = sorted([first, second])
        return self.read(conflict_question(subject, first), "", second).margin
