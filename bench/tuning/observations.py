"""The signals of labelled candidates, measured by the product's own stages."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from bench.data import CLOCK, Case, Half, Suite, load_ledger
from memory.dates import AskedTime
from memory.encoders import Reader
from memory.index import Index, current_index, entries_of, with_vectors
from memory.models import Ledger
from memory.relevance import Models, Purpose, SemanticScorer, measure_signals, semantic_scorer
from memory.retrieval import Profile, RecallSettings, apply_filters

# As many as a recall usually reads.
CANDIDATES_OBSERVED = {Purpose.ANSWER: 4, Purpose.ITEM: 8, Purpose.PART: 8, Purpose.BACKGROUND: 8}
CROWDED = "crowded"
TINY_LEDGER_SIZES = (1, 1, 2, 3, 6)

Row = tuple[dict[str, float], bool]


@dataclass(frozen=True)
class Observation:
    """One query put to one ledger."""

    suite: str
    case: Case
    # "whole"; "without answer", a source of hard negatives; "tiny"; or CROWDED.
    ledger: str
    # As the classifier chose it, so that each formula is fitted on the queries that it will get.
    purpose: Purpose
    # For each candidate, the likeliest first: its signals, and whether it should be served.
    candidates: list[Row]


class RememberingReader(Reader):
    """The ledgers of a case put mostly the same pairs to the reader."""

    read = cache(Reader.read)


def observe(suite: Suite, half: Half, models: Models, crowd: Ledger) -> Iterator[Observation]:
    ledger = load_ledger(suite, Profile.LEXICAL)
    index, filler = (current_index(one, suite.language, models.embedder) for one in (ledger, crowd))
    buried = with_vectors(
        filler.adding(entries_of(ledger.memories.all(), suite.language)), models.embedder, suite.name
    )
    chance = Random(suite.name)
    for case in suite.cases:
        if case.half == half:
            ledgers = {"whole": index, CROWDED: buried} | _variations(index, case, chance)
            observed = (_observe_case(suite, case, name, seen, models) for name, seen in ledgers.items())
            yield from filter(None, observed)


def _variations(index: Index, case: Case, chance: Random) -> dict[str, Index]:
    visible = apply_filters(index, case.request, RecallSettings(), CLOCK)
    own = sorted(memory_id for memory_id, slot in index.slots.items() if visible.mask[slot])
    others = chance.sample(own, min(len(own), max(TINY_LEDGER_SIZES)))
    kept = [*sorted(case.relevant_ids)[:1], *case.near_ids[:1], *others][: chance.choice(TINY_LEDGER_SIZES)]
    tiny = {"tiny": index.without(set(own) - set(kept))}
    return tiny | {"without answer": index.without(case.relevant_ids)} if case.relevant_ids else tiny


def _observe_case(suite: Suite, case: Case, ledger: str, index: Index, models: Models) -> Observation | None:
    """None for an overview, which no formula scores."""
    visible = apply_filters(index, case.request, RecallSettings(), CLOCK)
    scorer = semantic_scorer(
        models, case.request.query, case.request.mode, AskedTime(), visible, RecallSettings()
    )
    if not isinstance(scorer, SemanticScorer) or not scorer.question.terms:
        return None
    entries = [
        index.at(slot) for slot in list(scorer.dense.fused_scores)[: CANDIDATES_OBSERVED[scorer.purpose]]
    ]
    if scorer.purpose != Purpose.ANSWER:
        entries = [entry for entry in entries if entry.memory.id not in case.bearing_ids]
    measured = measure_signals(scorer.question, scorer.dense, index, models, entries)
    candidates = [
        (signals, entry.memory.id in case.relevant_ids)
        for entry, (signals, _) in zip(entries, measured, strict=True)
    ]
    return Observation(suite.name, case, ledger, scorer.purpose, candidates)
