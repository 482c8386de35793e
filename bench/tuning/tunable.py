"""A published model in PyTorch with this project's heads, and the loop that tunes it."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, TypeVar

import torch
from torch import nn
from tqdm import tqdm
from transformers import AutoModel, AutoModelForSequenceClassification, get_linear_schedule_with_warmup

from memory.encoders import Tuned, download, open_tokenizer, save_changes

WARM_UP = 0.05
# The heads start from nothing, so they learn faster than the layers.
HEAD_SPEED = 10
# It trains three times as fast on a processor that has it, and far slower on one that must emulate it.
HAS_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
STEPS_BETWEEN_SAVES = 200

Tensor = Any
Batch = TypeVar("Batch")


class Tunable:
    def __init__(self, model: Tuned, seed: int, heads: dict[str, int]) -> None:
        """`heads` gives the name and the number of outputs of each linear head to add."""
        torch.manual_seed(seed)
        self.model, self.tokenizer = model, open_tokenizer(download(model, "tokenizer.json"))
        kind = AutoModelForSequenceClassification if model.role == "reader" else AutoModel
        # On a CPU, eager attention trains fastest. The model stays in evaluation mode, without dropout.
        self.published = kind.from_pretrained(
            model.repository, revision=model.revision, attn_implementation="eager"
        )
        self.encoder = deepcopy(self.published.base_model)
        self.published.requires_grad_(False)
        # The vocabulary is most of the weights, and the training data has too few of its words to tune it.
        self.encoder.embeddings.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.heads = nn.ModuleDict({name: nn.Linear(width, size) for name, size in heads.items()})

    def train(
        self, batches: Sequence[Batch], loss_of: Callable[[Batch], Tensor], learning_rate: float
    ) -> None:
        """Tune the layers and the heads, and write the changes where recall reads them."""
        layers = {name: one for name, one in self.encoder.named_parameters() if one.requires_grad}
        groups = [
            {"params": list(layers.values())},
            {"params": list(self.heads.parameters()), "lr": HEAD_SPEED * learning_rate},
        ]
        optimiser = torch.optim.AdamW(groups, learning_rate, weight_decay=0, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP * len(batches)), len(batches))
        progress, smoothed = tqdm(batches, f"Tuning the {self.model.role}", mininterval=10), 1.0
        for step, batch in enumerate(progress, 1):
            loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(layers.values(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            smoothed += (loss.item() - smoothed) / 50
            progress.set_postfix(loss=smoothed, refresh=False)
            if step % STEPS_BETWEEN_SAVES == 0 or step == len(batches):
                self._save(layers)

    def _save(self, layers: dict[str, Tensor]) -> None:
        before = self.published.base_model.state_dict()
        changes = {self.model.prefix + name: one - before[name] for name, one in layers.items()}
        changes |= self.heads.state_dict()
        save_changes(self.model.changes, {name: one.detach().numpy() for name, one in changes.items()})


def run(
    network: Any, tokens: Sequence[Sequence[int]], segments: Sequence[Sequence[int]] = ()
) -> tuple[Any, Tensor]:
    """The network's output, and a mask of the tokens that are not padding."""
    real = padded([[1] * len(one) for one in tokens]).bool()
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        return network(
            padded(tokens), attention_mask=real, token_type_ids=padded(segments) if segments else None
        ), real


def padded(sequences: Sequence[Sequence[int]]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(one) for one in sequences], batch_first=True)
