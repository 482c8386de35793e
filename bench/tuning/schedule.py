"""How long each family of models is tuned."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from memory.encoders import ENGLISH, MULTILINGUAL

Item = TypeVar("Item")

# A last round draws the data in other languages so many times, with this share of the English ledgers' cases.
NATIVE_DRAWS, ENGLISH_BESIDE_NATIVE = 2, 0.05


@dataclass(frozen=True)
class Schedule:
    epochs: int
    # Of the English examples that the reader and the comparer draw.
    share: float = 1

    def thin(self, examples: Iterable[Item], chance: Random) -> list[Item]:
        return [one for one in examples if self.share == 1 or chance.random() < self.share]


# The multilingual models are twice as deep, so they see less in about the same time.
SCHEDULES = {ENGLISH: Schedule(epochs=2), MULTILINGUAL: Schedule(epochs=1, share=0.5)}
