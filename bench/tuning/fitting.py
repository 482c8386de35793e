"""Fits the gate on the tuning halves of some suites, and measures what each signal is worth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bench.data import FITTED_ON, Filler, Half, Suite, load_crowd, load_suite
from bench.quality import NEAR_MISS
from bench.tuning.curves import fit_curves, fit_slope
from bench.tuning.list_classifier import fit_list_classifier
from bench.tuning.observations import CROWDED, Observation, RememberingReader, Row, observe
from memory.encoders import (
    ENGLISH,
    MULTILINGUAL,
    Family,
    Tuned,
    family_for,
    load_encoders,
    load_tokenizer,
    sha256_of,
)
from memory.relevance import (
    CROWD,
    CROWD_SIGNAL,
    SIGNALS,
    FittedGate,
    FittedModel,
    Formula,
    Models,
    Purpose,
    measure_reference,
)
from memory.retrieval import Profile

# The varied ledgers repeat each question, so they count for less than the whole one.
LEDGER_WEIGHTS = {"whole": 1.0, CROWDED: 1.0, "tiny": 0.5, "without answer": 0.3}
# A question with several parts brings several right candidates, which would outweigh the near-misses.
MISSING_PARTS_WEIGHT = 3.0
# Whether a question is answered turns on its best candidate. A wrong one beside a right one matters less.
TEMPTING_WEIGHT, ALSO_WRONG_WEIGHT = 1.5, 0.5
REFERENCE_PAIR = ("Which port does the relay use?", "The relay listens on port 3479.")
NEAR_MISSES_ALLOWED = 0.15
CROWD_SIZE = 10_000
_WEIGHED_IN_CONTEXT = {
    Purpose.PART: ("reader", "published", "cosine", "unknown"),
    Purpose.BACKGROUND: ("bears", "cosine"),
}
WEIGHED = {
    ENGLISH: {Purpose.ANSWER: ("reader", "cosine", "alike", "elsewhere"), **_WEIGHED_IN_CONTEXT},
    # Its embedder puts a near-miss closer than a paraphrase, so the cosine let more near-misses through.
    MULTILINGUAL: {Purpose.ANSWER: ("reader", "alike", "elsewhere"), **_WEIGHED_IN_CONTEXT},
}


@dataclass(frozen=True)
class Ablation:
    without: str
    log_loss: float
    # The share of answerable cases that pass when NEAR_MISSES_ALLOWED of the near-misses do.
    found: float


def observe_for_fitting(family: Family) -> tuple[FittedGate, list[Observation]]:
    """A gate with no formulas yet, and the observations to fit them on."""
    embedder, reader = load_encoders(family).embedder, RememberingReader(family, load_tokenizer(family))
    blank = FittedGate(
        embedder=_described(family.embedder, embedder.name),
        reader=_described(family.reader, reader.name),
        reference=measure_reference(embedder, reader, *REFERENCE_PAIR),
        fitted_on=list(FITTED_ON[family]),
        formulas={},
        lists=fit_list_classifier(embedder),
    )
    models = Models(embedder, reader, blank)
    crowd = load_crowd(CROWD_SIZE, Profile.LEXICAL, filler=Filler.STRANGERS)
    suites = (_read_by(family, load_suite(name)) for name in FITTED_ON[family])
    return blank, [seen for suite in suites for seen in observe(suite, Half.TUNING, models, crowd)]


def _read_by(family: Family, suite: Suite) -> Suite:
    return suite if family_for(suite.language) is family else replace(suite, language=family.name)


def _described(model: Tuned, name: str) -> FittedModel:
    sha256 = model.sha256 | {"changes": sha256_of(model.changes)}
    return FittedModel(name=name, repository=model.repository, revision=model.revision, sha256=sha256)


def fit_gate(family: Family, blank: FittedGate, observations: Sequence[Observation]) -> FittedGate:
    formulas = {
        purpose: fit_formula([seen for seen in observations if seen.purpose.formula == purpose], keys)
        for purpose, keys in WEIGHED[family].items()
    }
    return blank.model_copy(update={"formulas": formulas})


def fit_formula(observations: Sequence[Observation], keys: Sequence[str]) -> Formula:
    rows, weights = _weighted_rows(seen for seen in observations if seen.ledger != CROWDED)
    intercept, curves = fit_curves({key: SIGNALS[key] for key in keys}, rows, weights)

    rows, weights = _weighted_rows(seen for seen in observations if seen.ledger == CROWDED)
    log_odds = [intercept + sum(curve(row[key]) for key, curve in curves.items()) for row, _ in rows]
    crowding = [(row[CROWD], answers) for row, answers in rows]
    curves[CROWD] = fit_slope(CROWD_SIGNAL, crowding, log_odds, weights)
    return Formula(intercept=intercept, curves=curves)


def _weighted_rows(observations: Iterable[Observation]) -> tuple[list[Row], list[float]]:
    pairs = [(row, _weight(seen, row)) for seen in observations for row in seen.candidates]
    return [row for row, _ in pairs], [weight for _, weight in pairs]


def _weight(seen: Observation, row: Row) -> float:
    usual, is_real = LEDGER_WEIGHTS[seen.ledger], seen.ledger in ("whole", CROWDED)
    if (seen.purpose, seen.case.category, seen.ledger) == (Purpose.PART, NEAR_MISS, "whole"):
        return MISSING_PARTS_WEIGHT
    if seen.purpose.formula != Purpose.ANSWER or row[1]:
        return usual
    if row is not max(seen.candidates, key=lambda one: (one[1], one[0]["reader"])):
        return usual * ALSO_WRONG_WEIGHT
    return TEMPTING_WEIGHT if is_real else usual


def ablate(family: Family, observations: Sequence[Observation]) -> list[Ablation]:
    """Refit the formula for answers without each signal. Every suite is scored by a fit on the others."""
    results, observations = [], [seen for seen in observations if seen.purpose.formula == Purpose.ANSWER]
    for left_out in ["nothing", *WEIGHED[family][Purpose.ANSWER]]:
        keys = [key for key in WEIGHED[family][Purpose.ANSWER] if key != left_out]
        losses, answerable, near = [], [], []
        for suite in sorted({seen.suite for seen in observations}):
            formula = fit_formula([seen for seen in observations if seen.suite != suite], keys)
            for seen in (seen for seen in observations if seen.suite == suite and seen.ledger != CROWDED):
                scored = [
                    (formula.probability(measured, "").value, answers)
                    for measured, answers in seen.candidates
                ]
                losses += [-np.log(chance if answers else 1 - chance) for chance, answers in scored]
                if seen.ledger == "whole" and seen.case.relevant_ids:
                    answerable.append(max((chance for chance, answers in scored if answers), default=0))
                elif seen.ledger == "whole" and seen.case.category == NEAR_MISS:
                    near.append(max((chance for chance, _ in scored), default=0))
        found = np.mean(np.array(answerable) > np.quantile(near, 1 - NEAR_MISSES_ALLOWED))
        results.append(Ablation(left_out, float(np.mean(losses)), float(found)))
    return results
