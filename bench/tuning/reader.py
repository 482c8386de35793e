"""Teaches the reader whether a memory answers, with which words, and whether two memories conflict."""

from collections.abc import Sequence
from random import Random

import torch
from torch.nn import functional

from bench.data import training_ledgers
from bench.tuning.examples import Example, draw_epoch, prepare_ledger
from bench.tuning.lora import Tensor, Tunable
from memory.encoders import READER, Embedder, Prompt, prompt_for

EPOCHS = 3
BATCH_SIZE = 32
LEARNING_RATE = 1e-3
SPAN_WEIGHT = 0.25
# Some labels are wrong, and a reader that is sure of everything gives the gate nothing to weigh.
LABEL_SMOOTHING = 0.01

Batch = list[tuple[Example, Prompt]]


def tune_reader(seed: int) -> None:
    tunable, chance, embedder = Tunable(READER, seed), Random(seed), Embedder()
    lessons = [prepare_ledger(ledger, embedder) for ledger in training_ledgers()]
    batches = [
        batch for _ in range(EPOCHS) for batch in _batches(tunable, draw_epoch(lessons, chance), chance)
    ]
    tunable.train(batches, lambda batch: _loss(tunable, batch), LEARNING_RATE)


def _batches(tunable: Tunable, examples: Sequence[Example], chance: Random) -> list[Batch]:
    pairs = [(one, prompt_for(tunable.tokenizer, one.question, one.subject, one.text)) for one in examples]
    # Like lengths share a batch, so that little of it is padding.
    pairs.sort(key=lambda pair: (len(pair[1].tokens), chance.random()))
    batches = [pairs[start : start + BATCH_SIZE] for start in range(0, len(pairs), BATCH_SIZE)]
    return chance.sample(batches, len(batches))


def _loss(tunable: Tunable, batch: Batch) -> Tensor:
    states, real = tunable.encode([prompt.tokens for _, prompt in batch])
    logits = tunable.network.qa_outputs(states)
    in_text = torch.zeros_like(real)
    for row, (_, prompt) in enumerate(batch):
        in_text[row, prompt.first : len(prompt.tokens) - 1] = True
    inside = logits.masked_fill(~in_text[..., None], -1e9)

    # The margin as `Reader.read` computes it.
    margins = (inside.logsumexp(1) - logits[:, 0]).mean(1)
    targets = torch.tensor([abs(example.answers - LABEL_SMOOTHING) for example, _ in batch])
    loss, ends = functional.binary_cross_entropy_with_logits(margins, targets), inside.log_softmax(1)
    for row, (example, prompt) in enumerate(batch):
        if span := _span_tokens(example, prompt):
            loss = loss - SPAN_WEIGHT * (ends[row, span[0], 0] + ends[row, span[-1], 1]) / 2 / len(batch)
    return loss


def _span_tokens(example: Example, prompt: Prompt) -> list[int]:
    start = example.text.find(example.span) if example.span else len(example.text)
    end = start + len(example.span)
    return [
        place for place, (low, high) in enumerate(prompt.offsets, prompt.first) if low < end and high > start
    ]
