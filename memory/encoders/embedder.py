"""Texts to unit vectors, whose dot product is their cosine."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory.encoders.cores import parallel_map
from memory.encoders.files import EMBEDDER
from memory.encoders.network import Network

DIMENSIONS = 384
MAX_TOKENS = 256

Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self) -> None:
        self._network = Network(EMBEDDER)
        self._network.tokenizer.enable_truncation(MAX_TOKENS)
        # Stored with each vector, so that vectors of two models are never compared.
        self.name = self._network.name
        # Its vocabulary of 30,000 doubles as a dictionary of common English words and names.
        self.dictionary = frozenset(word for word in self._network.tokenizer.get_vocab() if word.isalpha())

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.array(parallel_map(self._pooled, texts), np.float32).reshape(-1, DIMENSIONS)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _pooled(self, text: str) -> Vectors:
        return np.asarray(self._network.run(self._network.tokenizer.encode(text).ids).mean(axis=0))


def passage(subject: str, text: str) -> str:
    return f"{subject}: {text}" if subject else text
