"""Writes a model's ONNX graph. It holds no weights, so it can be shipped, and users need no `onnx`."""

from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from memory.encoders import DIMENSIONS, Tensors, Tuned, build_tensors, download

_CONTRIB = "com.microsoft"


class _Graph:
    def __init__(self, model: Tuned, tensors: Tensors) -> None:
        self.model, self.tensors = model, tensors
        self.nodes: list[onnx.NodeProto] = []
        self.constants = [numpy_helper.from_array(np.array([0], np.int64), "first")]
        self._names = (f"t{number}" for number in count())

    def weights(self, name: str, *parts: str) -> list[str]:
        """Declare them as external data, which `Network` supplies by name."""
        names = [f"{name}.{part}" for part in parts]
        for one in names:
            declared = TensorProto(
                name=one,
                dims=self.tensors[one].shape,
                data_type=helper.np_dtype_to_tensor_dtype(self.tensors[one].dtype),
                data_location=TensorProto.EXTERNAL,
            )
            declared.external_data.add(key="location", value="supplied")
            self.constants.append(declared)
        return names

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = next(self._names)
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def linear(self, values: str, name: str) -> str:
        levels, scales, bias = self.weights(name, "levels", "scales", "bias")
        return self.node("DynamicQuantizeMatMul", values, levels, scales, "", bias, domain=_CONTRIB)

    def exact_linear(self, values: str, name: str) -> str:
        weight, bias = self.weights(name, "weight", "bias")
        return self.node("Add", self.node("MatMul", values, weight), bias)

    def normalise(self, values: str, name: str) -> str:
        weights = self.weights(f"{name}.norm", "weight", "bias")
        return self.node("LayerNormalization", values, *weights, epsilon=self.model.epsilon)

    def add_linear(self, values: str, residual: str, name: str) -> str:
        return self.normalise(self.node("Add", self.linear(values, name), residual), name)

    def layer(self, number: int, hidden: str, kept: str | None = None) -> str:
        """With `kept`, only those tokens go on once they have attended to the others."""
        together = self.linear(hidden, f"{number}.projections")
        projections = [next(self._names) for _ in range(3)]
        self.nodes.append(helper.make_node("Split", [together], projections, axis=2))
        attended = self.node("MultiHeadAttention", *projections, domain=_CONTRIB, num_heads=self.model.heads)
        if kept:
            attended, hidden = (self.node("Gather", values, kept, axis=1) for values in (attended, hidden))
        hidden = self.add_linear(attended, hidden, f"{number}.attended")
        widened = self.node("Gelu", self.linear(hidden, f"{number}.widened"), domain=_CONTRIB)
        return self.add_linear(widened, hidden, f"{number}.narrowed")

    def whole_text_logits(self, hidden: str) -> str:
        first = self.node("Gather", hidden, "first", axis=1)
        return self.exact_linear(self.node("Tanh", self.exact_linear(first, "pooler")), "text_head")


def build_graph(model: Tuned) -> bytes:
    """From one unpadded sequence to two outputs: logits for the whole text, and a row for each kept token.

    The embedder's rows are the tokens' states. The reader's are the logits of a span's start and end.
    """
    graph = _Graph(model, build_tensors(model, download(model, "model.safetensors")))
    hidden = graph.normalise("embedded", "embedded")
    for number in range(model.layers):
        hidden = graph.layer(number, hidden, "kept" if number == model.layers - 1 else None)
    rows = graph.exact_linear(hidden, "span_head") if model.role == "reader" else hidden
    results = [graph.whole_text_logits(hidden), rows]
    inputs = [
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, [1, "length", DIMENSIONS]),
        helper.make_tensor_value_info("kept", TensorProto.INT64, ["wanted"]),
    ]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, None]) for name in results]
    built = helper.make_model(
        helper.make_graph(graph.nodes, model.role, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=9,
    )
    return bytes(built.SerializeToString())
