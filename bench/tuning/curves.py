"""Logistic regression on one monotone, piecewise-linear curve a signal."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from memory.relevance import Curve, Signal

RIDGE = 1.0
ROUNDS = 50


def fit_curves(
    signals: Mapping[str, Signal], rows: Sequence[tuple[Mapping[str, float], bool]], weights: Sequence[float]
) -> tuple[float, dict[str, Curve]]:
    """The intercept, and curves that are zero at each signal's neutral value."""
    values = {key: np.array([measured[key] for measured, _ in rows]) for key in signals}
    ramps = {key: _ramps(signal, values[key]) for key, signal in signals.items()}
    design = np.column_stack([np.ones(len(rows)), *ramps.values()])
    fitted = _fit_non_negative(design, np.array([answers for _, answers in rows]), np.array(weights))

    intercept, position, curves = fitted[0], 1, {}
    for key, signal in signals.items():
        rises = fitted[position : (position := position + len(signal.knots) - 1)]
        adds = signal.direction * np.concatenate([[0], np.cumsum(rises)])
        typical = np.interp(signal.neutral, signal.knots, adds)
        intercept += typical
        curves[key] = Curve(
            label=signal.label, at=list(signal.knots), adds=(np.round(adds - typical, 3) + 0).tolist()
        )
    return round(float(intercept), 3), curves


def fit_slope(
    signal: Signal, rows: Sequence[tuple[float, bool]], log_odds: Sequence[float], weights: Sequence[float]
) -> Curve:
    """The straight line from zero that best corrects log-odds which are already fitted."""
    values, signs = (
        np.array([value for value, _ in rows]),
        np.array([1 if answers else -1 for _, answers in rows]),
    )
    slopes = signal.direction * np.arange(0, 4, 0.05)
    losses = np.logaddexp(0, -signs * (np.array(log_odds) + slopes[:, None] * values)) @ np.array(weights)
    adds = np.round(slopes[losses.argmin()] * np.array(signal.knots), 3) + 0
    return Curve(label=signal.label, at=list(signal.knots), adds=adds.tolist())


def _ramps(signal: Signal, values: NDArray[np.float64]) -> NDArray[np.float64]:
    knots = np.array(signal.knots)
    return np.asarray(signal.direction * np.clip((values[:, None] - knots[:-1]) / np.diff(knots), 0, 1))


def _fit_non_negative(
    design: NDArray[np.float64], labels: NDArray[np.bool_], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Newton's method, with every coefficient but the first held at zero or above."""
    fitted = np.zeros(design.shape[1])
    bounded = np.arange(len(fitted)) > 0
    for _ in range(ROUNDS):
        predicted = 1 / (1 + np.exp(-design @ fitted))
        gradient = design.T @ (weights * (predicted - labels)) + RIDGE * bounded * fitted
        curvature = (design.T * weights * predicted * (1 - predicted)) @ design + RIDGE * np.diag(bounded)
        free = ~bounded | (fitted > 0) | (gradient < 0)
        # Half steps: a full one can overshoot while the set of free coefficients is still changing.
        fitted[free] -= np.linalg.solve(curvature[np.ix_(free, free)], gradient[free]) / 2
        fitted[bounded] = np.maximum(fitted[bounded], 0)
    return fitted
