"""Teaches the embedder to put a query near the memories that it needs, and to tell its kind."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import torch
from torch.nn import functional

from bench.data import Case
from bench.quality import NEAR_MISS
from bench.tuning.histories import load_native_histories
from bench.tuning.ledgers import TrainingLedger, load_training
from bench.tuning.schedule import ENGLISH_BESIDE_NATIVE, NATIVE_DRAWS, Schedule
from bench.tuning.tunable import Tensor, Tokens, Tunable
from memory.encoders import Family, QueryKind
from memory.index import passages_of
from memory.text import count_words

LEARNING_RATE = 1e-4
# The inverse temperature that the published model was trained with.
SHARPNESS = 20
# "None of these" competes at this cosine, so that a cosine means the same for every query.
NOTHING_COSINE = 0.3
# The weights of staying close to the published model's cosines, and of telling the kinds apart.
PUBLISHED_WEIGHT, KIND_WEIGHT = 10, 0.5
MAX_TOKENS = 96
# How many of a ledger's cases make one step, and how many texts one run.
CASES_A_STEP, CHUNK = 130, 32


def tune_embedder(family: Family, seed: int, schedule: Schedule) -> None:
    tunable, chance = Tunable(family.embedder, seed, {"text_head": len(QueryKind)}), Random(seed)
    tunable.tokenizer.enable_truncation(MAX_TOKENS)
    english = load_training()
    _train(tunable, english, schedule.epochs, chance)
    if native := [history.as_ledger() for history in load_native_histories(family)]:
        replayed = chance.sample(english, round(ENGLISH_BESIDE_NATIVE * len(english)))
        _train(tunable, native + replayed, NATIVE_DRAWS, chance)


def _train(tunable: Tunable, ledgers: Sequence[TrainingLedger], epochs: int, chance: Random) -> None:
    steps = [
        replace(ledger, cases=chance.sample(ledger.cases, min(CASES_A_STEP, len(ledger.cases))))
        for _ in range(epochs)
        for ledger in chance.sample(ledgers, len(ledgers))
    ]
    tunable.train(steps, lambda ledger: _loss(tunable, ledger), LEARNING_RATE)


def _loss(tunable: Tunable, ledger: TrainingLedger) -> Tensor:
    parts = [passages_of(memory) for memory in ledger.memories.values()]
    texts = [*(case.request.query for case in ledger.cases), *(text for texts in parts for text in texts)]
    tokens, asked = [tunable.tokenizer.encode(text).ids for text in texts], len(ledger.cases)
    vectors, pooled = _embed(tunable, tokens)
    published, _ = _embed(tunable, tokens, as_published=True)

    by_part = (vectors[:asked] @ vectors[asked:].T).split(list(map(len, parts)), dim=1)
    cosines = torch.stack([one.amax(dim=1) for one in by_part], dim=1)
    drift = functional.mse_loss(vectors @ vectors.T, published @ published.T)
    kinds = _kind_loss(tunable.heads["text_head"](pooled[:asked]), ledger.cases)
    return _ranking_loss(cosines, ledger) + PUBLISHED_WEIGHT * drift + KIND_WEIGHT * kinds


def _ranking_loss(cosines: Tensor, ledger: TrainingLedger) -> Tensor:
    """Each needed memory must beat those of no use. For an unrelated query, "none of these" must."""
    losses, nothing = [], torch.tensor([SHARPNESS * NOTHING_COSINE])
    for case, row in zip(ledger.cases, SHARPNESS * cosines, strict=True):
        # A near-miss is close to its memory by design, and only the reader can refuse it.
        if case.category == NEAR_MISS:
            continue
        needed = torch.tensor([one in case.relevant_ids for one in ledger.memories])
        useless = row[~needed & torch.tensor([one not in case.bearing_ids for one in ledger.memories])]
        right, wrong = (row[needed], torch.cat([useless, nothing])) if needed.any() else (nothing, useless)
        losses.append(functional.softplus(wrong.logsumexp(0) - right).mean())
    return torch.stack(losses).mean()


def _kind_loss(logits: Tensor, cases: Sequence[Case]) -> Tensor:
    kinds = [
        list(QueryKind).index(case.kind) if case.kind and not _is_either_kind(case) else -1 for case in cases
    ]
    return functional.cross_entropy(logits, torch.tensor(kinds), ignore_index=-1, label_smoothing=0.02)


def _is_either_kind(case: Case) -> bool:
    """A task that needs one stored answer works as a question too, and a lookup by one word as a topic."""
    if case.kind == QueryKind.QUESTION:
        return count_words(case.request.query) < 2
    return case.kind == QueryKind.TASK and case.answer is not None


def _embed(tunable: Tunable, tokens: Tokens, *, as_published: bool = False) -> tuple[Tensor, Tensor]:
    """Each text's vector, and its first token's pooled state."""
    # Like lengths share a chunk, so that little of it is padding.
    order = torch.tensor([len(one) for one in tokens]).argsort(stable=True)
    sums, pooled = [], []
    for chunk in order.split(CHUNK):
        states = tunable.run([tokens[place] for place in chunk], as_published=as_published)
        sums.append((states.by_token * states.real[..., None]).sum(1))
        pooled.append(states.pooled)
    return functional.normalize(torch.cat(sums)[order.argsort()]), torch.cat(pooled)[order.argsort()]
