"""Texts to unit vectors, whose dot product is their cosine. The same run says what kind a query is."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from memory.encoders.cores import parallel_map
from memory.encoders.files import Family
from memory.encoders.network import Network

DIMENSIONS = 384
MAX_TOKENS = 256

Vectors = NDArray[np.float32]


class QueryKind(StrEnum):
    """In the order of the embedder's logits."""

    QUESTION = "question"
    # A question that takes several memories: how many, which came first, how long between.
    SEVERAL = "several"
    TASK = "task"
    TOPIC = "topic"
    OVERVIEW = "overview"

    @property
    def seeks_an_answer(self) -> bool:
        """False if a model can do what was asked without any memory."""
        return self in (QueryKind.QUESTION, QueryKind.SEVERAL)


class Embedder:
    def __init__(self, family: Family, tokenizer: Tokenizer) -> None:
        self.family, self._tokenizer, self._network = family, tokenizer, Network(family.embedder)
        # Stored with each vector, so that vectors of two models are never compared.
        self.name = self._network.name

    @cached_property
    def dictionary(self) -> frozenset[str]:
        """The English vocabulary of 30,000 doubles as a dictionary of common words and names."""
        return frozenset(word for word in self._tokenizer.get_vocab() if word.isalpha())

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.array(parallel_map(lambda text: self._run(text)[0], texts), np.float32).reshape(
            -1, DIMENSIONS
        )

    def embed_query(self, query: str) -> tuple[Vectors, dict[QueryKind, float]]:
        """Its vector, and the probability of each kind."""
        vector, logits = self._run(query)
        return vector, dict(
            zip(QueryKind, np.exp(logits - np.logaddexp.reduce(logits)).tolist(), strict=True)
        )

    def _run(self, text: str) -> tuple[Vectors, NDArray[np.float32]]:
        *words, end = self._tokenizer.encode(text).ids
        tokens = [*words[: MAX_TOKENS - 1], end]
        output = self._network.run(tokens, segments=[0] * len(tokens), kept=range(len(tokens)))
        pooled = output.rows.mean(axis=0)
        return pooled / np.linalg.norm(pooled), output.logits


def passage(subject: str, text: str) -> str:
    return f"{subject}: {text}" if subject else text
