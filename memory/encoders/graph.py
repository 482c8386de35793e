"""Writes a model as an ONNX graph, straight from its published weights and this project's changes to them.

Building it on the user's machine spares them PyTorch, and lets the project ship only the changes.
"""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from memory.encoders.files import Tuned
from memory.encoders.weights import Weights, load_changes, quantise

_CONTRIB = "com.microsoft"


class _Graph:
    def __init__(self, model: Tuned, weights: Any) -> None:
        self.model, self.weights, self.changes = model, weights, load_changes(model.changes)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._names = (f"t{number}" for number in count())

    def weight(self, name: str) -> Weights:
        """A published tensor plus what tuning added to it. A head that tuning made has no published part."""
        if name not in self.weights.keys():  # noqa: SIM118
            return self.changes[name]
        return np.asarray(self.weights.get_tensor(name) + self.changes.get(name, 0))

    def constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, next(self._names)))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = next(self._names)
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def linear(self, values: str, *names: str) -> str:
        """Several come out side by side. Weights get seven bits: with eight, x86 without VNNI overflows."""
        weights, biases = (
            np.concatenate([self.weight(f"{name}.{part}") for name in names]) for part in ("weight", "bias")
        )
        levels, scales = quantise(weights, 63)
        inputs = values, self.constant(levels.T), self.constant(scales[:, 0]), "", self.constant(biases)
        return self.node("DynamicQuantizeMatMul", *inputs, domain=_CONTRIB)

    def add_and_normalise(self, name: str, values: str, residual: str) -> str:
        scale, bias = (self.constant(self.weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return self.node(
            "LayerNormalization", self.node("Add", values, residual), scale, bias, epsilon=self.model.epsilon
        )

    def embeddings(self) -> str:
        name = f"{self.model.prefix}embeddings"
        levels, scales = quantise(self.weight(f"{name}.word_embeddings.weight"), 127)
        rows = self.node("Gather", self.constant(levels), "tokens")
        words = self.node(
            "Mul",
            self.node("Cast", rows, to=TensorProto.FLOAT),
            self.node("Gather", self.constant(scales), "tokens"),
        )
        places, segments = (
            self.node("Gather", self.constant(self.weight(f"{name}.{table}_embeddings.weight")), indices)
            for table, indices in (("position", "positions"), ("token_type", "segments"))
        )
        return self.add_and_normalise(name, words, self.node("Add", places, segments))

    def layer(self, number: int, hidden: str, kept: str | None = None) -> str:
        """With `kept`, only those tokens go on once they have attended to the others."""
        name = f"{self.model.prefix}encoder.layer.{number}"
        together = self.linear(
            hidden, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        )
        projections = [next(self._names) for _ in range(3)]
        self.nodes.append(helper.make_node("Split", [together], projections, axis=2))
        attended = self.node("MultiHeadAttention", *projections, domain=_CONTRIB, num_heads=self.model.heads)
        if kept:
            attended, hidden = (self.node("Gather", values, kept, axis=1) for values in (attended, hidden))
        attended = self.linear(attended, f"{name}.attention.output.dense")
        hidden = self.add_and_normalise(f"{name}.attention.output", attended, hidden)
        widened = self.node("Gelu", self.linear(hidden, f"{name}.intermediate.dense"), domain=_CONTRIB)
        return self.add_and_normalise(f"{name}.output", self.linear(widened, f"{name}.output.dense"), hidden)

    def exact_linear(self, values: str, name: str) -> str:
        product = self.node("MatMul", values, self.constant(self.weight(f"{name}.weight").T))
        return self.node("Add", product, self.constant(self.weight(f"{name}.bias")))

    def whole_text_logits(self, hidden: str) -> str:
        first = self.node("Gather", hidden, self.constant(np.array([0])), axis=1)
        pooled = self.node("Tanh", self.exact_linear(first, self.model.pooler))
        return self.exact_linear(pooled, "text_head")


def build_graph(model: Tuned, weights_path: Path) -> bytes:
    """From one unpadded sequence to two outputs: logits for the whole text, and a row for each kept token.

    The embedder's rows are the tokens' states. The reader's are the logits of a span's start and end.
    """
    with safe_open(weights_path, framework="numpy") as weights:
        graph = _Graph(model, weights)
        hidden = graph.embeddings()
        for number in range(model.layers):
            hidden = graph.layer(number, hidden, "kept" if number == model.layers - 1 else None)
        rows = graph.exact_linear(hidden, "span_head") if model.role == "reader" else hidden
        results = [graph.whole_text_logits(hidden), rows]
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "length"])
        for name in ("tokens", "positions", "segments")
    ]
    inputs.append(helper.make_tensor_value_info("kept", TensorProto.INT64, ["wanted"]))
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, None]) for name in results]
    built = helper.make_model(
        helper.make_graph(graph.nodes, model.role, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=9,
    )
    return bytes(built.SerializeToString())
