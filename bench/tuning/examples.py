"""Turns the training ledgers into what the reader learns from: a query with a memory, or two memories."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

import numpy as np

from bench.data import Case
from bench.tuning.ledgers import TrainingLedger, load_training_pairs
from bench.tuning.mining import Embed
from memory.curation import NewMemory
from memory.encoders import CONFLICTING, QueryKind, Relation, comparison, passage
from memory.index import passages_of
from memory.text import SEARCHED_WHOLE, read_words, terms_of

# How often an example is varied in each way.
SWAPPED_NAME, TYPED_CARELESSLY, AMONG_OTHER_NOTES = 0.2, 0.15, 0.05
# It is the same for every relation, or the reader would learn to judge a pair by its blank subject.
WITHOUT_SUBJECT = 0.5
LOOKUPS_PER_MEMORY = 0.1
# How many memories that are of no use a case is given, on average.
NEGATIVES = {
    QueryKind.SEVERAL: 3.0,
    QueryKind.TASK: 2.0,
    QueryKind.TOPIC: 3.0,
    QueryKind.QUESTION: 1.3,
    None: 1.0,
}
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")
RELATIONS = {
    "updates": (Relation.SECOND_UPDATES,),
    **dict.fromkeys(["negated", "changed"], CONFLICTING),
    "differs": (Relation.DIFFERS,),
    **dict.fromkeys(["restates", "reworded"], (Relation.RESTATES,)),
    **dict.fromkeys(["independent", "compatible", "complementary"], (Relation.INDEPENDENT,)),
}


class Label(NamedTuple):
    """The probabilities that the reader should give. None leaves that one untaught."""

    answers: float | None
    bears: float | None


ANSWERS, NEITHER, UNLABELLED = Label(1, 1), Label(0, 0), Label(None, None)
# A task's memory is needed, yet is no answer. A topic's may be either, as a lookup by one word shows.
SHAPES_A_TASK, UNDER_A_TOPIC = Label(0.1, 1), Label(None, 1)
BACKGROUND = Label(0, 0.5)


@dataclass(frozen=True)
class Example:
    question: str
    subject: str
    text: str
    label: Label = UNLABELLED
    # The words of the text that answer, where they are labelled.
    span: str = ""
    # For two memories: the relations that their label allows.
    relations: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class MinedLedger:
    memories: dict[str, NewMemory]
    # Each case, with the memories that are of no use to it, the most similar first.
    distractors: list[tuple[Case, list[NewMemory]]]


def mine_distractors(ledger: TrainingLedger, embed: Embed) -> MinedLedger:
    memories = list(ledger.memories.values())
    # An overview is served without the reader.
    cases = [case for case in ledger.cases if case.kind != QueryKind.OVERVIEW]
    asked = np.array([embed(case.request.query) for case in cases])
    cosines = np.array(
        [np.max([asked @ embed(text) for text in passages_of(memory)], axis=0) for memory in memories]
    ).T
    distractors = [
        (
            case,
            [
                memories[place]
                for place in np.argsort(-row)
                if memories[place].id not in {*case.relevant_ids, *case.bearing_ids}
            ],
        )
        for case, row in zip(cases, cosines, strict=True)
    ]
    return MinedLedger(ledger.memories, distractors)


def draw_epoch(ledgers: Sequence[MinedLedger], chance: Random) -> list[Example]:
    """A fresh draw for each epoch, so that the negatives and the variations differ."""
    neighbours = [example for ledger in ledgers for example in _neighbour_examples(ledger, chance)]
    return [*draw_questions(ledgers, chance), *neighbours, *_pair_examples(chance)]


def draw_questions(ledgers: Sequence[MinedLedger], chance: Random) -> list[Example]:
    sources = (_case_examples, _lookup_examples)
    return [example for ledger in ledgers for source in sources for example in source(ledger, chance)]


def _case_examples(ledger: MinedLedger, chance: Random) -> Iterator[Example]:
    texts = [
        *(one.content for one in ledger.memories.values()),
        *(case.request.query for case, _ in ledger.distractors),
    ]
    names = [name for text in texts for name in _NAME.findall(text)]
    for case, distractors in ledger.distractors:
        for example in _examples_of(case, ledger, distractors, chance):
            if example.label == ANSWERS and case.category != "turn" and chance.random() < SWAPPED_NAME:
                yield from _about_someone_else(example, names, chance)
            yield _varied(example, distractors[len(distractors) // 2 :], chance)


def _examples_of(
    case: Case, ledger: MinedLedger, distractors: list[NewMemory], chance: Random
) -> Iterator[Example]:
    def example(memory: NewMemory, label: Label) -> Example:
        span = case.answer[1] if case.answer and case.answer[0] == memory.id else ""
        return Example(case.request.query, memory.subject, memory.content, label, span)

    by_kind: dict[QueryKind | None, Label] = {QueryKind.TASK: SHAPES_A_TASK, QueryKind.TOPIC: UNDER_A_TOPIC}
    needed = ANSWERS if case.answer else by_kind.get(case.kind, ANSWERS)
    yield from (example(ledger.memories[one], needed) for one in sorted(case.relevant_ids))
    if case.bearing_ids:
        yield example(ledger.memories[chance.choice(case.bearing_ids)], BACKGROUND)

    negatives = {chance.choice(case.near_ids)} if case.near_ids else set()
    while len(negatives) < min(NEGATIVES[case.kind] - chance.random(), len(distractors)):
        # Mostly the closest few, since those are what recall puts to the reader.
        negatives.add(str(distractors[min(int(chance.expovariate(0.3)), len(distractors) - 1)].id))
    yield from (example(ledger.memories[one], NEITHER) for one in sorted(negatives))


def _lookup_examples(ledger: MinedLedger, chance: Random) -> Iterator[Example]:
    """People also look a memory up by a bare word or two of it, or by repeating it."""
    for _ in range(round(LOOKUPS_PER_MEMORY * len(ledger.memories))):
        memory, other = chance.sample(list(ledger.memories.values()), 2)
        words = [
            word.text for word in read_words(passage(memory.subject, memory.content), "english") if word.terms
        ]
        start = chance.randrange(min(len(words), 6) or 1)
        keywords = " ".join(words[start : start + chance.choice([1, 1, 2, 3])]).lower()
        query = memory.content if chance.random() < 0.25 or not keywords else keywords
        yield Example(query, memory.subject, memory.content, ANSWERS)
        unrelated = terms_of(query, "english").isdisjoint(
            terms_of(passage(other.subject, other.content), "english")
        )
        if unrelated and chance.random() < 0.3:
            yield Example(query, other.subject, other.content, NEITHER)


def _pair_examples(chance: Random) -> Iterator[Example]:
    for pair in load_training_pairs():
        first, second, relations = pair.first, pair.second, RELATIONS[pair.kind]
        if chance.random() < 0.5:
            first, second = second, first
            relations = (Relation.FIRST_UPDATES,) if pair.kind == "updates" else relations
        subject = "" if chance.random() < WITHOUT_SUBJECT else pair.subject
        yield Example(comparison(subject, first), "", second, relations=relations)


def _neighbour_examples(ledger: MinedLedger, chance: Random) -> Iterator[Example]:
    """No two memories under one subject conflict in a training ledger, so they teach what is compatible."""
    for _, distractors in chance.sample(ledger.distractors, len(ledger.distractors) // 8):
        first, second = chance.sample(distractors[:2], 2)
        if first.subject and first.subject == second.subject:
            subject = "" if chance.random() < WITHOUT_SUBJECT else first.subject
            yield Example(
                comparison(subject, first.content), "", second.content, relations=(Relation.INDEPENDENT,)
            )


def _about_someone_else(example: Example, names: Sequence[str], chance: Random) -> Iterator[Example]:
    named = [name for name in _NAME.findall(example.question) if name in example.text]
    others = [name for name in names if name not in f"{example.subject} {example.text} {example.question}"]
    if named and others:
        question = example.question.replace(chance.choice(named), chance.choice(others))
        yield replace(example, question=question, label=NEITHER, span="")


def _varied(example: Example, unrelated: list[NewMemory], chance: Random) -> Example:
    if chance.random() < TYPED_CARELESSLY:
        example = replace(example, question=example.question.lower().rstrip("?."))
    if chance.random() < AMONG_OTHER_NOTES and len(example.text) <= SEARCHED_WHOLE:
        notes = [example.text, *(memory.content for memory in chance.sample(unrelated, 2))]
        example = replace(example, text=" ".join(chance.sample(notes, len(notes))))
    return example
