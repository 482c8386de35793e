"""Places vectors on a plane with neighbours kept close, by t-SNE (van der Maaten and Hinton, 2008)."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

NEIGHBOURS, STEPS = 12, 220
# For these first steps neighbours pull this much harder, which lets clusters form before they spread.
EARLY_STEPS, EARLY_PULL = 60, 6
MOMENTUM = 0.7


def lay_out(vectors: Matrix) -> Matrix:
    """Each coordinate is from 0 to 1. The same vectors always get the same places."""
    count = len(vectors)
    if count < 3:
        return np.array([[0.3, 0.5], [0.7, 0.5]], np.float32)[:count]
    pull = _affinities(vectors)
    left, spread, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    # Equal vectors would otherwise hide one another.
    places = (left[:, :2] * spread[:2] + np.random.default_rng(0).normal(0, 0.01, (count, 2))).astype(
        np.float32
    )
    places, velocity = places / 100, np.zeros_like(places)
    for step in range(STEPS):
        squares = (places**2).sum(axis=1)
        nearness = 1 / (1 + squares[:, None] + squares - 2 * places @ places.T)
        np.fill_diagonal(nearness, 0)
        forces = (pull * (EARLY_PULL if step < EARLY_STEPS else 1) - nearness / nearness.sum()) * nearness
        velocity = MOMENTUM * velocity - count / EARLY_PULL * (
            forces.sum(axis=1)[:, None] * places - forces @ places
        )
        places += velocity
    return np.asarray((places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9))


def place_among(vector: Matrix, vectors: Matrix, places: Matrix) -> Matrix:
    """Near its three closest neighbours, without moving anything."""
    cosines = vectors @ vector
    closest = np.argsort(-cosines)[:3]
    weights = np.exp(20 * (cosines[closest] - cosines.max()))
    return np.asarray(weights @ places[closest] / weights.sum())


def _affinities(vectors: Matrix) -> Matrix:
    distances = 1 - vectors @ vectors.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.sort(distances, axis=1)[:, : min(NEIGHBOURS, len(vectors) // 3)]
    # Each memory's own scale, so that a sparse topic holds together as a dense one does.
    scales = np.maximum((nearest - nearest[:, :1]).mean(axis=1, keepdims=True) / 2, 0.02)
    weights = np.exp(-(distances - nearest[:, :1]) / scales)
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray((weights + weights.T) / (2 * len(vectors)), np.float32)
