"""How tuned weights are shipped: as their difference from the published ones, coarsely rounded."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float32]

# A difference is small beside its weight. Ten levels read no better than five, and three read worse.
CHANGE_LEVELS = 5


def quantise(rows: Weights, largest: int) -> tuple[NDArray[np.int8], Weights]:
    """Whole numbers up to `largest` either way, and each row's scale."""
    scales = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12) / largest
    return np.rint(rows / scales).astype(np.int8), scales


def save_changes(path: Path, changes: Mapping[str, Weights]) -> None:
    """The matrices of the encoder's layers are rounded. Everything else is small, and is kept exactly."""
    stored: dict[str, Any] = dict(changes)
    for name, change in changes.items():
        if ".layer." in name and change.ndim == 2:
            stored[name], stored[f"{name}.scales"] = quantise(change, CHANGE_LEVELS)
    np.savez_compressed(path, **stored)


def load_changes(path: Path) -> dict[str, Weights]:
    with np.load(path) as stored:
        names = [name for name in stored if not name.endswith(".scales")]
        return {name: stored[name] * stored.get(f"{name}.scales", np.float32(1)) for name in names}
