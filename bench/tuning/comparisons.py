"""Pairs of memories as a recall meets them: each beside its nearest neighbours, most of them unrelated."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

import numpy as np

from bench.data import Pair
from bench.tuning.examples import RELATIONS, Example
from bench.tuning.histories import History
from bench.tuning.ledgers import TrainingLedger
from bench.tuning.mining import Embed
from memory.encoders import Relation, comparison, passage

NEIGHBOURS, LONGEST_TEXT = 4, 300
# In an epoch, these shares of the texts are paired with a neighbour.
OF_HISTORIES, OF_LEDGERS = 0.7, 0.25
# Recall puts the earlier memory first, unless both were written together.
REVERSED = 0.25
_LABELS = {
    # A later value may or may not tell of the change.
    "changes": (Relation.DIFFERS, Relation.SECOND_UPDATES),
    "both_true": (Relation.INDEPENDENT,),
    "restated": (Relation.RESTATES,),
}
# A training ledger has no conflicts, but may say a thing twice.
_COMPATIBLE = (Relation.INDEPENDENT, Relation.RESTATES)
_MIRRORED = {Relation.SECOND_UPDATES: Relation.FIRST_UPDATES}


@dataclass(frozen=True)
class Statement:
    text: str
    subject: str = ""


@dataclass(frozen=True)
class Neighbourhood:
    statement: Statement
    # None of them updates or contradicts it.
    nearest: list[Statement]
    relations: tuple[Relation, ...]
    drawn: float


@dataclass(frozen=True)
class Comparisons:
    labelled: list[tuple[Statement, Statement, tuple[Relation, ...]]]
    neighbourhoods: list[Neighbourhood]


def mine_comparisons(
    pairs: Sequence[Pair], histories: Sequence[History], ledgers: Sequence[TrainingLedger], embed: Embed
) -> Comparisons:
    found = Comparisons([], [])
    for pair in pairs:
        first, second = (Statement(text, pair.subject) for text in (pair.first, pair.second))
        found.labelled.append((first, second, RELATIONS[pair.kind]))
    for history in histories:
        groups = [[Statement(text)] for text in history.others]
        for kind, relations in _LABELS.items():
            for texts in getattr(history, kind):
                groups.append(list(map(Statement, texts)))
                found.labelled.extend((*pair, relations) for pair in combinations(groups[-1], 2))
        found.neighbourhoods.extend(_neighbourhoods(groups, embed, (Relation.INDEPENDENT,), OF_HISTORIES))
    for ledger in ledgers:
        short = (one for one in ledger.memories.values() if len(one.content) <= LONGEST_TEXT)
        groups = [[Statement(one.content, one.subject)] for one in short]
        found.neighbourhoods.extend(_neighbourhoods(groups, embed, _COMPATIBLE, OF_LEDGERS))
    return found


def draw_comparisons(mined: Comparisons, chance: Random) -> list[Example]:
    pairs = list(mined.labelled)
    for one in mined.neighbourhoods:
        if chance.random() < one.drawn:
            first, second = chance.sample([one.statement, chance.choice(one.nearest)], 2)
            pairs.append((first, second, one.relations))
    return [_example(*pair, chance) for pair in pairs]


def _neighbourhoods(
    groups: list[list[Statement]], embed: Embed, relations: tuple[Relation, ...], drawn: float
) -> Iterator[Neighbourhood]:
    members = [(number, statement) for number, group in enumerate(groups) for statement in group]
    vectors = np.array([embed(statement.text) for _, statement in members])
    for (number, statement), cosines in zip(
        members, vectors @ vectors.T if len(groups) > 1 else [], strict=False
    ):
        others = [members[place][1] for place in np.argsort(-cosines) if members[place][0] != number]
        yield Neighbourhood(statement, others[:NEIGHBOURS], relations, drawn)


def _example(first: Statement, second: Statement, relations: tuple[Relation, ...], chance: Random) -> Example:
    """Subjects are shown in the same ways for every relation, or the reader would judge a pair by them."""
    if chance.random() < REVERSED:
        first, second, relations = second, first, tuple(_MIRRORED.get(one, one) for one in relations)
    shared, texts, roll = "", [first.text, second.text], chance.random()
    if roll < 0.25:
        shared = _subject_of(first, chance)
    elif roll < 0.5:
        for place in chance.choice([[0], [1], [0, 1]]):
            statement = (first, second)[place]
            texts[place] = passage(_subject_of(statement, chance), statement.text)
    return Example(comparison(shared, texts[0]), "", texts[1], relations=relations)


def _subject_of(statement: Statement, chance: Random) -> str:
    words = re.findall(r"\w{4,}", statement.text)[:4]
    return statement.subject or (chance.choice(words) if words else "")
