"""Fits the gate on the tuning halves of some suites, and measures what each signal is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bench.data import FITTED_ON, Half, load_crowd, load_suite
from bench.quality import NEAR_MISS
from bench.tuning.curves import fit_curves, fit_slope
from bench.tuning.observations import CROWDED, Observation, RememberingReader, observe
from memory.encoders import EMBEDDER, READER, Tuned, load_encoders, sha256_of
from memory.index import current_index
from memory.relevance import (
    CROWD,
    CROWD_SIGNAL,
    SIGNALS,
    FittedGate,
    FittedModel,
    Models,
    Signal,
    measure_reference,
)
from memory.retrieval import Profile

# The varied ledgers repeat each question, so they count for less than the whole one.
LEDGER_WEIGHTS = {"whole": 1.0, "tiny": 0.5, "without answer": 0.3}
REFERENCE_PAIR = ("Which port does the relay use?", "The relay listens on port 3479.")
NEAR_MISSES_ALLOWED = 0.15
CROWD_SIZE = 10_000


@dataclass(frozen=True)
class Ablation:
    without: str
    log_loss: float
    # The share of answerable cases that pass when NEAR_MISSES_ALLOWED of the near-misses do.
    found: float


def observe_for_fitting() -> tuple[FittedGate, list[Observation]]:
    """A gate with no curves yet, and the observations to fit them on."""
    encoders = load_encoders()
    embedder, reader = encoders.embedder, RememberingReader()
    blank = FittedGate(
        embedder=_described(EMBEDDER, embedder.name),
        reader=_described(READER, reader.name),
        reference=measure_reference(embedder, reader, *REFERENCE_PAIR),
        fitted_on=list(FITTED_ON),
        intercept=0,
        curves={},
    )
    models = Models(embedder, reader, blank)
    crowd = current_index(load_crowd(CROWD_SIZE, Profile.LEXICAL), "english", embedder)
    return blank, [
        seen for name in FITTED_ON for seen in observe(load_suite(name), Half.TUNING, models, crowd)
    ]


def _described(model: Tuned, name: str) -> FittedModel:
    sha256 = model.sha256 | {"adapter": sha256_of(model.adapter)}
    return FittedModel(name=name, repository=model.repository, revision=model.revision, sha256=sha256)


def fit_gate(
    blank: FittedGate, observations: Sequence[Observation], signals: Mapping[str, Signal] = SIGNALS
) -> FittedGate:
    small = [seen for seen in observations if seen.ledger != CROWDED]
    rows = [row for seen in small for row in seen.candidates]
    weights = [LEDGER_WEIGHTS[seen.ledger] for seen in small for _ in seen.candidates]
    intercept, curves = fit_curves(signals, rows, weights)

    crowded = [row for seen in observations if seen.ledger == CROWDED for row in seen.candidates]
    log_odds = [intercept + sum(curve(row[key]) for key, curve in curves.items()) for row, _ in crowded]
    curves[CROWD] = fit_slope(CROWD_SIGNAL, [(row[CROWD], answers) for row, answers in crowded], log_odds)
    return blank.model_copy(update={"intercept": intercept, "curves": curves})


def ablate(blank: FittedGate, observations: Sequence[Observation]) -> list[Ablation]:
    """Refit without each signal in turn. Every suite is scored by a gate fitted on the others."""
    results = []
    for left_out in ["nothing", *SIGNALS]:
        signals = {key: signal for key, signal in SIGNALS.items() if key != left_out}
        losses, answerable, near = [], [], []
        for suite in sorted({seen.suite for seen in observations}):
            gate = fit_gate(blank, [seen for seen in observations if seen.suite != suite], signals)
            for seen in (seen for seen in observations if seen.suite == suite and seen.ledger != CROWDED):
                scored = [
                    (gate.probability(measured).value, answers) for measured, answers in seen.candidates
                ]
                losses += [-np.log(chance if answers else 1 - chance) for chance, answers in scored]
                if seen.ledger == "whole" and seen.case.relevant_ids:
                    answerable.append(max((chance for chance, answers in scored if answers), default=0))
                elif seen.ledger == "whole" and seen.case.category == NEAR_MISS:
                    near.append(max((chance for chance, _ in scored), default=0))
        found = np.mean(np.array(answerable) > np.quantile(near, 1 - NEAR_MISSES_ALLOWED))
        results.append(Ablation(left_out, float(np.mean(losses)), float(found)))
    return results
