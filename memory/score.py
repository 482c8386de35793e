"""A score is its own explanation: ranking reads the root of the tree that people are shown."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

Op = Literal["value", "sum", "product", "max", "min", "power", "ratio", "logistic"]

_OPERATIONS: dict[Op, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "product": math.prod,
    "max": max,
    "min": min,
    "power": lambda values: math.pow(*values),
    "ratio": lambda values: values[0] / values[1],
    "logistic": lambda values: 1 / (1 + math.exp(-math.fsum(values))),
}
_ARRAY_OPERATIONS = {"sum": np.add, "product": np.multiply, "max": np.maximum, "power": np.power}


@dataclass(frozen=True, slots=True)
class Score:
    key: str
    label: str
    value: float
    op: Op
    children: tuple["Score", ...]

    @classmethod
    def leaf(cls, key: str, label: str, value: float) -> "Score":
        return cls(key, label, float(value), "value", ())

    @classmethod
    def of(cls, op: Op, key: str, label: str, *children: "Score") -> "Score":
        return cls(key, label, float(_OPERATIONS[op]([child.value for child in children])), op, children)

    def walk(self) -> Iterator["Score"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def recomputed(self, replacements: Mapping[str, ArrayLike]) -> ArrayLike:
        """This formula for many memories at once, with an array in place of each node that is named."""
        if self.key in replacements or not self.children:
            return replacements.get(self.key, self.value)
        return reduce(_ARRAY_OPERATIONS[self.op], [child.recomputed(replacements) for child in self.children])
