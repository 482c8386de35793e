"""Teaches the embedder to put a question nearer its answer than the rest of the same ledger."""

from collections.abc import Sequence
from random import Random

import torch
from torch.nn import functional

from bench.data import Suite, training_ledgers
from bench.tuning.examples import read_memories
from bench.tuning.lora import Tensor, Tunable
from memory.encoders import EMBEDDER, passage

EPOCHS = 2
LEARNING_RATE = 1.5e-3
# The inverse temperature that the published model was trained with.
SHARPNESS = 20
MAX_TOKENS = 96
CHUNK = 32


def tune_embedder(seed: int) -> None:
    tunable, chance, ledgers = Tunable(EMBEDDER, seed), Random(seed), training_ledgers()
    tunable.tokenizer.enable_truncation(MAX_TOKENS)
    batches = [ledger for _ in range(EPOCHS) for ledger in chance.sample(ledgers, len(ledgers))]
    tunable.train(batches, lambda ledger: _loss(tunable, ledger), LEARNING_RATE)


def _loss(tunable: Tunable, ledger: Suite) -> Tensor:
    memories, cases = read_memories(ledger), [case for case in ledger.cases if case.relevant_ids]
    asked = _embed(tunable, [case.request.query for case in cases])
    stored = _embed(tunable, [passage(memory.subject, memory.content) for memory in memories])
    relevant = torch.tensor(
        [[float(memory.id in case.relevant_ids) for memory in memories] for case in cases]
    )
    return functional.cross_entropy(SHARPNESS * asked @ stored.T, relevant / relevant.sum(1, keepdim=True))


def _embed(tunable: Tunable, texts: Sequence[str]) -> Tensor:
    sequences = [tunable.tokenizer.encode(text).ids for text in texts]
    # Like lengths share a chunk, so that little of it is padding.
    order = torch.tensor([len(sequence) for sequence in sequences]).argsort(stable=True)
    pooled = []
    for chunk in order.split(CHUNK):
        states, real = tunable.encode([sequences[place] for place in chunk])
        pooled.append((states * real[..., None]).sum(1))
    return functional.normalize(torch.cat(pooled)[order.argsort()])
