"""The signals of labelled candidates, measured by the product's own stages."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from bench.data import CLOCK, Case, Half, Suite, load_ledger
from memory.encoders import Reader
from memory.index import Index, current_index, entries_of, with_vectors
from memory.relevance import Models, SemanticScorer, measure_signals, semantic_scorer
from memory.retrieval import Profile, RecallSettings, apply_filters

CANDIDATES_OBSERVED = 4
CROWDED = "crowded"
TINY_LEDGER_SIZES = (1, 1, 2, 3, 6)


@dataclass(frozen=True)
class Observation:
    """One question put to one ledger."""

    suite: str
    case: Case
    # "whole"; "without answer", a source of hard negatives; "tiny"; or CROWDED.
    ledger: str
    # For each candidate, the likeliest first: its signals, and whether it answers.
    candidates: list[tuple[dict[str, float], bool]]


class RememberingReader(Reader):
    """The ledgers of a case put mostly the same pairs to the reader."""

    read = cache(Reader.read)


def observe(suite: Suite, half: Half, models: Models, crowd: Index) -> Iterator[Observation]:
    ledger = load_ledger(suite, Profile.LEXICAL)
    index = current_index(ledger, "english", models.embedder)
    buried = with_vectors(
        crowd.adding(entries_of(ledger.memories.all(), "english")), models.embedder, suite.name
    )
    chance = Random(suite.name)
    for case in suite.cases:
        if case.half == half:
            ledgers = {"whole": index, CROWDED: buried} | _variations(index, case, chance)
            for name, seen in ledgers.items():
                yield Observation(suite.name, case, name, _candidates(seen, case, models))


def _variations(index: Index, case: Case, chance: Random) -> dict[str, Index]:
    others = chance.sample(sorted(index.slots), min(len(index.slots), max(TINY_LEDGER_SIZES)))
    kept = [*sorted(case.relevant_ids)[:1], *case.near_ids[:1], *others][: chance.choice(TINY_LEDGER_SIZES)]
    tiny = {"tiny": index.without(index.slots.keys() - kept)}
    return tiny | {"without answer": index.without(case.relevant_ids)} if case.relevant_ids else tiny


def _candidates(index: Index, case: Case, models: Models) -> list[tuple[dict[str, float], bool]]:
    visible = apply_filters(index, case.request, RecallSettings(), CLOCK)
    scorer = semantic_scorer(models, case.request.query, visible, RecallSettings())
    assert isinstance(scorer, SemanticScorer)
    entries = [index.at(slot) for slot in list(scorer.dense.fused_scores)[:CANDIDATES_OBSERVED]]
    measured = measure_signals(scorer.question, scorer.dense, index, models, entries)
    return [
        (signals, entry.memory.id in case.relevant_ids)
        for entry, (signals, _) in zip(entries, measured, strict=True)
    ]
