"""Teaches the reader whether a memory answers or bears on a query, with which words, and how two compare."""

from collections.abc import Sequence
from copy import deepcopy
from random import Random

import torch
from torch import nn
from torch.nn import functional

from bench.tuning.comparisons import Comparisons, draw_comparisons, mine_comparisons
from bench.tuning.examples import Example, MinedLedger, draw_epoch, mine_distractors
from bench.tuning.ledgers import load_training
from bench.tuning.tunable import Tensor, Tunable, run
from memory.encoders import COMPARER, LOGITS, READER, PlainEmbedder, Prompt, Relation, prompt_for

EPOCHS = 2
BATCH_SIZE = 32
LEARNING_RATE = 1.2e-4
SPAN_WEIGHT = 0.15
# In this share of the batches the reader must also give the published model's score. That keeps what the
# model learned from real searches, which tuning on written ledgers alone would erase.
DISTILLED, PUBLISHED_WEIGHT = 0.3, 0.1
# Some labels are wrong, and a reader that is sure of everything gives the gate nothing to weigh.
LABEL_SMOOTHING = 0.01
# A second round makes the comparer. In each of its epochs, this many queries are replayed beside the pairs.
COMPARING_EPOCHS, QUERIES_REPLAYED = 3, 6000

Batch = list[tuple[Example, Prompt]]


def tune_reader(seed: int) -> None:
    tunable = Tunable(READER, seed, {"text_head": len(LOGITS), "span_head": 2})
    _start_from_the_published_head(tunable)
    chance, embedder = Random(seed), PlainEmbedder()
    training = load_training()
    ledgers = [mine_distractors(ledger, embedder) for ledger in training]
    batches = [
        batch for _ in range(EPOCHS) for batch in _batches(tunable, draw_epoch(ledgers, chance), chance)
    ]
    tunable.train(batches, lambda batch: _loss(tunable, batch, chance.random() < DISTILLED), LEARNING_RATE)
    tunable.model = COMPARER
    _teach_comparing(tunable, mine_comparisons(training, embedder), ledgers, Random(seed))


def _teach_comparing(
    tunable: Tunable, mined: Comparisons, ledgers: list[MinedLedger], chance: Random
) -> None:
    """On the replayed queries the reader must go on giving what it gave after the first round."""
    encoder, heads = (deepcopy(part).requires_grad_(False) for part in (tunable.encoder, tunable.heads))
    batches = []
    for _ in range(COMPARING_EPOCHS):
        queries = [one for one in draw_epoch(ledgers, chance) if not one.relations]
        parts = draw_comparisons(mined, chance), chance.sample(queries, QUERIES_REPLAYED)
        epoch = [batch for part in parts for batch in _batches(tunable, part, chance)]
        batches += chance.sample(epoch, len(epoch))

    def loss(batch: Batch) -> Tensor:
        logits, spans = _outputs(tunable.encoder, tunable.heads, batch)
        if batch[0][0].relations:
            return _relation_loss(logits[:, -len(Relation) :], [example for example, _ in batch]) / len(batch)
        kept_logits, kept_spans = _outputs(encoder, heads, batch)
        drift = functional.smooth_l1_loss(logits[:, :3], kept_logits[:, :3])
        return drift + SPAN_WEIGHT * functional.smooth_l1_loss(spans, kept_spans)

    tunable.train(batches, loss, LEARNING_RATE)


def _outputs(encoder: nn.Module, heads: nn.ModuleDict, batch: Batch) -> tuple[Tensor, Tensor]:
    """The logits of each example, and those of a span's two ends at each token that is not padding."""
    output, real = run(encoder, [one.tokens for _, one in batch], [one.segments for _, one in batch])
    return heads["text_head"](output.pooler_output.float()), heads["span_head"](
        output.last_hidden_state.float()
    )[real]


def _start_from_the_published_head(tunable: Tunable) -> None:
    """Its scores span -11 to 11, which is too sure for a probability."""
    head, published = tunable.heads["text_head"], tunable.published.classifier
    with torch.no_grad():
        for name, scale in {"answers": 0.3, "bears": 0.3, "published": 1}.items():
            row = LOGITS.index(name)
            head.weight[row], head.bias[row] = scale * published.weight[0], scale * published.bias[0]


def _batches(tunable: Tunable, examples: Sequence[Example], chance: Random) -> list[Batch]:
    pairs = [(one, prompt_for(tunable.tokenizer, one.question, one.subject, one.text)) for one in examples]
    # Like lengths share a batch, so that little of it is padding.
    pairs.sort(key=lambda pair: (len(pair[1].tokens), chance.random()))
    batches = [pairs[start : start + BATCH_SIZE] for start in range(0, len(pairs), BATCH_SIZE)]
    return chance.sample(batches, len(batches))


def _loss(tunable: Tunable, batch: Batch, distil: bool) -> Tensor:
    inputs = [prompt.tokens for _, prompt in batch], [prompt.segments for _, prompt in batch]
    output, _ = run(tunable.encoder, *inputs)
    logits = tunable.heads["text_head"](output.pooler_output.float())
    examples = [example for example, _ in batch]
    loss = _label_loss(logits[:, :2], examples) + _relation_loss(logits[:, -len(Relation) :], examples)
    loss += SPAN_WEIGHT * _span_loss(tunable.heads["span_head"](output.last_hidden_state.float()), batch)
    if distil:
        published = run(tunable.published, *inputs)[0].logits[:, 0].float()
        loss += PUBLISHED_WEIGHT * functional.smooth_l1_loss(logits[:, 2], published, reduction="sum")
    return loss / len(batch)


def _label_loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    targets = torch.tensor(
        [[-1 if one is None else one for one in example.label] for example in examples]
    ).float()
    smoothed = targets.clamp(LABEL_SMOOTHING, 1 - LABEL_SMOOTHING)
    return functional.binary_cross_entropy_with_logits(logits, smoothed, (targets >= 0) / 2, reduction="sum")


def _relation_loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    """An example that is not a pair of memories allows every relation, and so costs nothing."""
    allowed = torch.tensor(
        [[one in (example.relations or Relation) for one in Relation] for example in examples]
    )
    return -logits.log_softmax(1).masked_fill(~allowed, -1e9).logsumexp(1).sum()


def _span_loss(logits: Tensor, batch: Batch) -> Tensor:
    loss = torch.zeros(())
    for row, (example, prompt) in enumerate(batch):
        start = example.text.find(example.span) if example.span else len(example.text)
        end = start + len(example.span)
        if inside := [
            place for place, (low, high) in enumerate(prompt.offsets) if low < end and high > start
        ]:
            ends = logits[row, prompt.first : len(prompt.tokens) - 1].log_softmax(0)
            loss = loss - (ends[inside[0], 0] + ends[inside[-1], 1]) / 2
    return loss
