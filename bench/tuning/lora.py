"""A published model in PyTorch with low-rank adapters (LoRA), and the loop that trains them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from safetensors.numpy import load_file, save_file
from torch.nn import functional
from tqdm import tqdm

from memory.encoders.files import Tuned, fetch
from memory.encoders.network import open_tokenizer

RANK = 16
WARM_UP = 0.05

Tensor = Any
Batch = TypeVar("Batch")


class Tunable:
    def __init__(self, model: Tuned, seed: int) -> None:
        torch.manual_seed(seed)
        self.model, self.tokenizer = model, open_tokenizer(fetch(model, "tokenizer.json"))
        published = load_file(fetch(model, "model.safetensors"))
        self.weights = {name: torch.tensor(values) for name, values in published.items()}
        self.adapter = {}
        for name, weight in sorted(self.weights.items()):
            if name == "qa_outputs.weight":
                self.adapter[name] = torch.zeros_like(weight)
            elif ".layer." in name and weight.dim() == 2:
                outputs, inputs = weight.shape
                self.adapter[f"{name}.up"] = torch.zeros(outputs, RANK)
                self.adapter[f"{name}.down"] = torch.randn(RANK, inputs) / inputs**0.5
                self.weights[name] = weight.bfloat16()
        for tensor in self.adapter.values():
            tensor.requires_grad_()

    def encode(self, sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Each token's state, and a mask of the tokens that are not padding."""
        tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(one) for one in sequences], batch_first=True)
        real = torch.arange(tokens.shape[1]) < torch.tensor([len(one) for one in sequences])[:, None]
        name = f"{self.model.prefix}embeddings"
        hidden = (
            self.weights[f"{name}.word_embeddings.weight"][tokens]
            + self.weights[f"{name}.position_embeddings.weight"][self.model.first_position :][
                : tokens.shape[1]
            ]
            + self.weights[f"{name}.token_type_embeddings.weight"][0]
        )
        with torch.autocast("cpu", torch.bfloat16):
            hidden = self._normalise(name, hidden)
            for number in range(self.model.layers):
                hidden = self._layer(f"{self.model.prefix}encoder.layer.{number}", hidden, real)
        return hidden.float(), real

    def train(
        self, batches: Sequence[Batch], loss_of: Callable[[Batch], Tensor], learning_rate: float
    ) -> None:
        """Train the adapter, and write it where recall reads it."""
        optimiser = torch.optim.AdamW(self.adapter.values(), learning_rate, weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (WARM_UP * len(batches)), 1 - step / len(batches))
        )
        progress, smoothed = tqdm(batches, f"Tuning the {self.model.role}", mininterval=10), 1.0
        for batch in progress:
            loss = loss_of(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.adapter.values(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            smoothed += (loss.item() - smoothed) / 50
            progress.set_postfix(loss=smoothed, refresh=False)
        save_file(
            {name: values.detach().half().numpy() for name, values in self.adapter.items()},
            self.model.adapter,
        )

    def _layer(self, name: str, hidden: Tensor, real: Tensor) -> Tensor:
        heads = [
            self._linear(f"{name}.attention.self.{part}", hidden)
            .unflatten(2, (self.model.heads, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        ]
        attended = functional.scaled_dot_product_attention(*heads, real[:, None, None])
        attended = self._linear(f"{name}.attention.output.dense", attended.transpose(1, 2).flatten(2))
        hidden = self._normalise(f"{name}.attention.output", hidden + attended)
        widened = functional.gelu(self._linear(f"{name}.intermediate.dense", hidden))
        return self._normalise(f"{name}.output", hidden + self._linear(f"{name}.output.dense", widened))

    def _linear(self, name: str, values: Tensor) -> Tensor:
        values = values.bfloat16()
        narrow = functional.linear(values, self.adapter[f"{name}.weight.down"])
        published = functional.linear(values, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        return published + functional.linear(narrow, self.adapter[f"{name}.weight.up"])

    def _normalise(self, name: str, values: Tensor) -> Tensor:
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(values, scale.shape, scale, bias, self.model.epsilon)
