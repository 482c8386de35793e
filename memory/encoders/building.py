"""Makes what a model runs on, from its published weights and this project's changes to them.

Doing that on the user's machine spares them PyTorch, and lets the project ship only the changes.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from memory.encoders.files import Tuned
from memory.encoders.weights import Weights, load_changes, quantise

Tensors = dict[str, NDArray[Any]]

# So that a vocabulary of 250,000 is never in memory in full precision.
WORDS_AT_ONCE = 10_000
# The quantised products of each layer. Those of one key are computed side by side.
_PRODUCTS = {
    "projections": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attended": ("attention.output.dense",),
    "widened": ("intermediate.dense",),
    "narrowed": ("output.dense",),
}
_NORMS = {"attended": "attention.output", "narrowed": "output"}


def build_vocabulary(model: Tuned, published: Path) -> NDArray[np.void]:
    """A row for each token, with its `levels` and their `scale`. Tuning leaves the vocabulary as it is."""
    with safe_open(published, framework="numpy") as weights:
        table = weights.get_slice(f"{model.prefix}embeddings.word_embeddings.weight")
        words, width = table.get_shape()
        rows = np.empty(words, [("levels", np.int8, width), ("scale", "<f4", (1,))])
        for start in range(0, words, WORDS_AT_ONCE):
            part = slice(start, min(start + WORDS_AT_ONCE, words))
            rows["levels"][part], rows["scale"][part] = quantise(table[part], 127)
    return rows


def build_tensors(model: Tuned, published: Path) -> Tensors:
    """All but the vocabulary, by the names that the model's graph gives them."""
    with safe_open(published, framework="numpy") as weights:
        return {name: np.ascontiguousarray(one) for name, one in _TunedWeights(model, weights).tensors()}


class _TunedWeights:
    def __init__(self, model: Tuned, published: Any) -> None:
        self.model, self.published, self.changes = model, published, load_changes(model.changes)

    def tensors(self) -> Iterator[tuple[str, NDArray[Any]]]:
        embeddings = f"{self.model.prefix}embeddings"
        yield "positions", self._get(f"{embeddings}.position_embeddings.weight")[self.model.first_position :]
        yield "segments", self._get(f"{embeddings}.token_type_embeddings.weight")
        yield from self._exact("embedded.norm", f"{embeddings}.LayerNorm")
        for number in range(self.model.layers):
            layer = f"{self.model.prefix}encoder.layer.{number}"
            for name, parts in _PRODUCTS.items():
                yield from self._quantised(f"{number}.{name}", [f"{layer}.{part}" for part in parts])
            for name, part in _NORMS.items():
                yield from self._exact(f"{number}.{name}.norm", f"{layer}.{part}.LayerNorm")
        yield from self._exact("pooler", self.model.pooler)
        for head in ("text_head", "span_head") if self.model.role == "reader" else ("text_head",):
            yield from self._exact(head, head)

    def _exact(self, name: str, source: str) -> Iterator[tuple[str, Weights]]:
        yield f"{name}.weight", self._get(f"{source}.weight").T
        yield f"{name}.bias", self._get(f"{source}.bias")

    def _quantised(self, name: str, sources: list[str]) -> Iterator[tuple[str, NDArray[Any]]]:
        """Weights get seven bits: with eight, x86 without VNNI overflows."""
        levels, scales = quantise(np.concatenate([self._get(f"{one}.weight") for one in sources]), 63)
        yield f"{name}.levels", levels.T
        yield f"{name}.scales", scales[:, 0]
        yield f"{name}.bias", np.concatenate([self._get(f"{one}.bias") for one in sources])

    def _get(self, name: str) -> Weights:
        """A published tensor plus what tuning added to it. A head that tuning made has no published part."""
        if name not in self.published.keys():  # noqa: SIM118
            return self.changes[name]
        return np.asarray(self.published.get_tensor(name) + self.changes.get(name, 0))
