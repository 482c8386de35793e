"""Teaches the reader whether a memory answers or bears on a query, with which words, and how two compare."""

from collections.abc import Sequence
from random import Random

import torch
from torch.nn import functional

from bench.tuning.comparisons import draw_comparisons, mine_comparisons
from bench.tuning.examples import Example, MinedLedger, draw_epoch, draw_questions, mine_distractors
from bench.tuning.histories import History, load_histories, load_native_histories
from bench.tuning.ledgers import load_training, load_training_pairs
from bench.tuning.mining import Embed, mining_embedder
from bench.tuning.schedule import ENGLISH_BESIDE_NATIVE, NATIVE_DRAWS, Schedule
from bench.tuning.tunable import States, Tensor, Tunable
from memory.encoders import (
    ENGLISH,
    LOGITS,
    Family,
    Prompt,
    Relation,
    load_changes,
    prompt_for,
    save_changes,
)

BATCH_SIZE = 32
LEARNING_RATE = 1.2e-4
SPAN_WEIGHT = 0.15
# In this share of the batches the reader must also give the published model's score. That keeps what the
# model learned from real searches, which tuning on written ledgers alone would erase.
DISTILLED, PUBLISHED_WEIGHT = 0.3, 0.1
# Some labels are wrong, and a reader that is sure of everything gives the gate nothing to weigh.
LABEL_SMOOTHING = 0.01
# The second round adds the histories' questions to this share of a draw from the ledgers.
REPLAYED, SECOND_LEARNING_RATE = 0.4, 8e-5
HEADS = {"text_head": len(LOGITS), "span_head": 2}

Batch = list[tuple[Example, Prompt]]


def tune_reader(family: Family, seed: int, schedule: Schedule) -> None:
    tunable, chance, embed = Tunable(family.reader, seed, HEADS), Random(seed), mining_embedder(ENGLISH)
    _start_from_the_published_head(tunable)
    ledgers = [mine_distractors(ledger, embed) for ledger in load_training()]
    draws = [schedule.thin(draw_epoch(ledgers, chance), chance) for _ in range(schedule.epochs)]
    _train(tunable, draws, LEARNING_RATE, chance)

    first_round = load_changes(family.reader.changes)
    asked = draw_questions(_mine_histories(load_histories(), embed), chance) + _replay(
        ledgers, REPLAYED, chance
    )
    _train(tunable, [schedule.thin(asked, chance)], SECOND_LEARNING_RATE, chance)
    # The mean of the two rounds kept what the second gained on real chat, and won back what it lost on notes.
    mean = load_changes(family.reader.changes)
    for name in mean:
        mean[name] += first_round[name]
        mean[name] /= 2
    save_changes(family.reader.changes, mean)

    if load_native_histories(family):
        _tune_on_other_languages(tunable, family, ledgers, chance)


def _tune_on_other_languages(
    tunable: Tunable, family: Family, english: Sequence[MinedLedger], chance: Random
) -> None:
    tunable.start_from(family.reader)
    native = _mine_histories(load_native_histories(family), mining_embedder(family))
    draws = [
        draw_questions(native, chance) + _replay(english, ENGLISH_BESIDE_NATIVE, chance)
        for _ in range(NATIVE_DRAWS)
    ]
    _train(tunable, draws, LEARNING_RATE, chance)


def tune_comparer(family: Family, seed: int, schedule: Schedule) -> None:
    tunable, chance = Tunable(family.comparer, seed, HEADS), Random(seed)
    tunable.start_from(family.reader)
    english = mine_comparisons(
        load_training_pairs(), load_histories(), load_training(), mining_embedder(ENGLISH)
    )
    native = mine_comparisons([], load_native_histories(family) * NATIVE_DRAWS, [], mining_embedder(family))
    draws = [
        schedule.thin(draw_comparisons(english, chance), chance) + draw_comparisons(native, chance)
        for _ in range(schedule.epochs)
    ]

    def loss(batch: Batch) -> Tensor:
        logits = tunable.heads["text_head"](_run(tunable, batch).pooled)
        return _relation_loss(logits[:, -len(Relation) :], [example for example, _ in batch]) / len(batch)

    tunable.train([batch for draw in draws for batch in _batches(tunable, draw, chance)], loss, LEARNING_RATE)


def _train(tunable: Tunable, draws: list[list[Example]], learning_rate: float, chance: Random) -> None:
    batches = [batch for examples in draws for batch in _batches(tunable, examples, chance)]
    tunable.train(batches, lambda one: _loss(tunable, one, chance.random() < DISTILLED), learning_rate)


def _replay(ledgers: Sequence[MinedLedger], share: float, chance: Random) -> list[Example]:
    return [one for one in draw_questions(ledgers, chance) if chance.random() < share]


def _mine_histories(histories: Sequence[History], embed: Embed) -> list[MinedLedger]:
    return [mine_distractors(one.as_ledger(), embed) for one in histories if one.questions]


def _run(tunable: Tunable, batch: Batch, *, as_published: bool = False) -> States:
    tokens, segments = [one.tokens for _, one in batch], [one.segments for _, one in batch]
    return tunable.run(tokens, segments, as_published=as_published)


def _start_from_the_published_head(tunable: Tunable) -> None:
    """Its scores span -11 to 11, which is too sure for a probability."""
    head, published = tunable.heads["text_head"], tunable.published.get_submodule(tunable.model.score_head)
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
    states, examples = _run(tunable, batch), [example for example, _ in batch]
    logits = tunable.heads["text_head"](states.pooled)
    loss = _label_loss(logits[:, :2], examples) + _relation_loss(logits[:, -len(Relation) :], examples)
    loss += SPAN_WEIGHT * _span_loss(tunable.heads["span_head"](states.by_token), batch)
    if distil:
        score_head = tunable.published.get_submodule(tunable.model.score_head)
        published = score_head(_run(tunable, batch, as_published=True).pooled)[:, 0]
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
