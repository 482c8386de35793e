"""The gate as `fit_gate` wrote it: one curve a signal, summed and passed through a logistic."""

import hashlib
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from memory.score import Score

GATE_FILE = Path(__file__).with_name("gate.json")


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


class FittedGate(BaseModel):
    embedder: FittedModel
    reader: FittedModel
    reference: Reference
    fitted_on: list[str]
    intercept: float
    curves: dict[str, Curve]

    @cached_property
    def version(self) -> str:
        return f"semantic-{hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]}"

    def log_odds(self, signals: dict[str, float]) -> float:
        return self.intercept + sum(curve(signals[key]) for key, curve in self.curves.items())

    def probability(self, signals: dict[str, float]) -> Score:
        shares = [
            Score.leaf(f"signal:{key}", f"{curve.label}: {signals[key]:.2f}", curve(signals[key]))
            for key, curve in self.curves.items()
        ]
        start = Score.leaf("intercept", "Starting log-odds", self.intercept)
        return Score.of("logistic", "relevance", "Relevance: probability that it answers", start, *shares)


def load_gate() -> FittedGate:
    return FittedGate.model_validate_json(GATE_FILE.read_bytes())
