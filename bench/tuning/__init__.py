"""Rebuilds what the semantic profile ships: the tuned weights and the fitted gate."""

from bench.tuning.fitting import NEAR_MISSES_ALLOWED, Ablation, ablate, fit_gate, observe_for_fitting
from bench.tuning.training import ROLES, tune_models

__all__ = [
    "NEAR_MISSES_ALLOWED",
    "ROLES",
    "Ablation",
    "ablate",
    "fit_gate",
    "observe_for_fitting",
    "tune_models",
]
