"""A published model in PyTorch with this project's heads, and the loop that tunes it."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple, TypeVar

import torch
from torch import nn
from tqdm import tqdm
from transformers import AutoModel, AutoModelForSequenceClassification, get_linear_schedule_with_warmup

from memory.encoders import Tuned, download, load_changes, open_tokenizer, save_changes

WARM_UP = 0.05
# The heads start from nothing, so they learn faster than the layers.
HEAD_SPEED = 10
# It trains three times as fast on a processor that has it, and far slower on one that must emulate it.
HAS_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
STEPS_BETWEEN_SAVES = 200
# Only the last layers are tuned, so that a deeper model ships no larger a file. The vocabulary is most of the
# weights, and the training data has too few of its words to tune it.
TUNED_LAYERS = 6

Tensor = Any
Batch = TypeVar("Batch")
Tokens = Sequence[Sequence[int]]


class States(NamedTuple):
    by_token: Tensor
    # Of each text as a whole.
    pooled: Tensor
    # A mask of the tokens that are not padding.
    real: Tensor


class Tunable:
    def __init__(self, model: Tuned, seed: int, heads: dict[str, int]) -> None:
        """`heads` gives the name and the number of outputs of each linear head to add."""
        torch.manual_seed(seed)
        self.model, self.tokenizer = model, open_tokenizer(download(model, "tokenizer.json"))
        kind = AutoModelForSequenceClassification if model.score_head else AutoModel
        # On a CPU, eager attention trains fastest. The model stays in evaluation mode, without dropout.
        self.published = kind.from_pretrained(
            model.repository, revision=model.revision, attn_implementation="eager"
        ).requires_grad_(False)
        self._network = deepcopy(self.published)
        self._network.base_model.encoder.layer[-TUNED_LAYERS:].requires_grad_()
        self._network.get_submodule(model.pooler).requires_grad_()
        self._tuned = {name: one for name, one in self._network.named_parameters() if one.requires_grad}
        width = self._network.config.hidden_size
        self.heads = nn.ModuleDict({name: nn.Linear(width, size) for name, size in heads.items()})

    def start_from(self, model: Tuned) -> None:
        """Take up the weights that an earlier round saved."""
        changes = {name: torch.tensor(one) for name, one in load_changes(model.changes).items()}
        published = self.published.state_dict()
        self._network.load_state_dict({name: one + changes.get(name, 0) for name, one in published.items()})
        self.heads.load_state_dict({name: changes[name] for name in self.heads.state_dict()})

    def run(self, tokens: Tokens, segments: Tokens = (), *, as_published: bool = False) -> States:
        network = self.published if as_published else self._network
        real = _padded([[1] * len(one) for one in tokens]).bool()
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            by_token = network.base_model(
                _padded(tokens), attention_mask=real, token_type_ids=_padded(segments) if segments else None
            ).last_hidden_state.float()
        return States(by_token, network.get_submodule(self.model.pooler)(by_token[:, 0]).tanh(), real)

    def train(
        self, batches: Sequence[Batch], loss_of: Callable[[Batch], Tensor], learning_rate: float
    ) -> None:
        """Tune the layers and the heads, and write the changes where recall reads them."""
        groups = [
            {"params": list(self._tuned.values())},
            {"params": list(self.heads.parameters()), "lr": HEAD_SPEED * learning_rate},
        ]
        optimiser = torch.optim.AdamW(groups, learning_rate, weight_decay=0, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP * len(batches)), len(batches))
        progress, smoothed = tqdm(batches, f"Tuning the {self.model.role}", mininterval=10), 1.0
        for step, batch in enumerate(progress, 1):
            loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(self._tuned.values(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            smoothed += (loss.item() - smoothed) / 50
            progress.set_postfix(loss=smoothed, refresh=False)
            if step % STEPS_BETWEEN_SAVES == 0 or step == len(batches):
                self._save()

    def _save(self) -> None:
        published = self.published.state_dict()
        changes = {name: one - published[name] for name, one in self._tuned.items()} | self.heads.state_dict()
        save_changes(self.model.changes, {name: one.detach().numpy() for name, one in changes.items()})


def _padded(sequences: Tokens) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(one) for one in sequences], batch_first=True)
