"""The gate as `fit_gate` wrote it: for each purpose, one curve a signal, summed and passed to a logistic."""

import hashlib
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from memory.encoders import Family, QueryKind, Vectors
from memory.relevance.modes import ModeChoice
from memory.score import Score


class Purpose(StrEnum):
    """What a memory would be served as. Other signals decide each."""

    ANSWER = "answer"
    # One of the answers to a question that asks for a list.
    ITEM = "item"
    # One of the several memories that an answer must be worked out from.
    PART = "part"
    BACKGROUND = "background"

    @property
    def formula(self) -> "Purpose":
        """Items have the formula of answers. A looser one of their own answered many more near-misses."""
        return Purpose.ANSWER if self == Purpose.ITEM else self


class Curve(BaseModel):
    """What a signal adds to the log-odds: straight lines between points, and flat beyond them."""

    label: str
    at: list[float]
    adds: list[float]

    def __call__(self, value: float) -> float:
        return float(np.interp(value, self.at, self.adds))


class Reference(BaseModel):
    """One pair's scores on the machine that did the fitting."""

    question: str
    text: str
    cosine: float
    margin: float


class FittedModel(BaseModel):
    name: str
    repository: str
    revision: str
    sha256: dict[str, str]


class Formula(BaseModel):
    intercept: float
    curves: dict[str, Curve]

    def log_odds(self, signals: Mapping[str, float]) -> float:
        return self.intercept + sum(curve(signals[key]) for key, curve in self.curves.items())

    def probability(self, signals: Mapping[str, float], label: str) -> Score:
        shares = [
            Score.leaf(f"signal:{key}", f"{curve.label}: {signals[key]:.2f}", curve(signals[key]))
            for key, curve in self.curves.items()
        ]
        start = Score.leaf("intercept", "Starting log-odds", self.intercept)
        return Score.of("logistic", "relevance", label, start, *shares)


class ListClassifier(BaseModel):
    """A linear classifier on a question's vector."""

    weights: list[float]
    bias: float

    def asks_for_a_list(self, vector: Vectors) -> bool:
        return bool(vector @ self.weights + self.bias > 0)


class FittedGate(BaseModel):
    embedder: FittedModel
    reader: FittedModel
    reference: Reference
    fitted_on: list[str]
    formulas: dict[Purpose, Formula]
    lists: ListClassifier

    @cached_property
    def version(self) -> str:
        return f"semantic-{hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]}"


def purpose_of(choice: ModeChoice) -> Purpose:
    if choice.kind == QueryKind.QUESTION:
        return Purpose.ITEM if choice.asks_for_a_list else Purpose.ANSWER
    return Purpose.PART if choice.kind == QueryKind.SEVERAL else Purpose.BACKGROUND


def gate_file(family: Family) -> Path:
    return Path(__file__).with_name("gates") / f"{family.name}.json"


def load_gate(family: Family) -> FittedGate:
    return FittedGate.model_validate_json(gate_file(family).read_bytes())
