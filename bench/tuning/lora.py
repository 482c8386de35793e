"""A published model with low-rank adapters (LoRA), and the loop that trains them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from peft import LoraConfig, get_peft_model_state_dict, inject_adapter_in_model
from safetensors.numpy import save_file
from tqdm import tqdm
from transformers import AutoModel, AutoModelForQuestionAnswering, get_linear_schedule_with_warmup

from memory.encoders import Tuned, download, open_tokenizer

RANK = 16
WARM_UP = 0.05
SPAN_HEAD = "qa_outputs.weight"

Tensor = Any
Batch = TypeVar("Batch")


class Tunable:
    def __init__(self, model: Tuned, seed: int) -> None:
        torch.manual_seed(seed)
        self.model, self.tokenizer = model, open_tokenizer(download(model, "tokenizer.json"))
        kind = AutoModelForQuestionAnswering if model.role == "reader" else AutoModel
        published = kind.from_pretrained(model.repository, revision=model.revision)
        # With alpha equal to the rank, an adapter adds just the product of its two halves.
        lora = LoraConfig(r=RANK, lora_alpha=RANK, target_modules=r".*\.layer\..*\.(query|key|value|dense)")
        self.network = inject_adapter_in_model(lora, published)
        heads = {name: one for name, one in self.network.named_parameters() if name == SPAN_HEAD}
        self._heads = {name: (one.requires_grad_(), one.detach().clone()) for name, one in heads.items()}

    def encode(self, sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Each token's state, and a mask of the tokens that are not padding."""
        padding = self.network.config.pad_token_id
        tokens = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, sequences)), True, padding)
        real = torch.arange(tokens.shape[1]) < torch.tensor([len(one) for one in sequences])[:, None]
        with torch.autocast("cpu", torch.bfloat16):
            return self.network.base_model(tokens, attention_mask=real).last_hidden_state.float(), real

    def train(
        self, batches: Sequence[Batch], loss_of: Callable[[Batch], Tensor], learning_rate: float
    ) -> None:
        """Train the adapter, and write it where recall reads it."""
        trained = [one for one in self.network.parameters() if one.requires_grad]
        optimiser = torch.optim.AdamW(trained, learning_rate, weight_decay=0.05)
        schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP * len(batches)), len(batches))
        progress, smoothed = tqdm(batches, f"Tuning the {self.model.role}", mininterval=10), 1.0
        for batch in progress:
            loss = loss_of(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained, 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            smoothed += (loss.item() - smoothed) / 50
            progress.set_postfix(loss=smoothed, refresh=False)
        save_file(
            {name: one.detach().half().numpy() for name, one in self._adapter().items()}, self.model.adapter
        )

    def _adapter(self) -> dict[str, Tensor]:
        """Under the names that `memory.encoders.graph` looks for."""
        halves = {
            name.replace("lora_A.weight", "weight.down").replace("lora_B.weight", "weight.up"): values
            for name, values in get_peft_model_state_dict(self.network).items()
        }
        return halves | {name: tuned - published for name, (tuned, published) in self._heads.items()}
