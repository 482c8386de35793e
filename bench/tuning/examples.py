"""Turns the training ledgers into pairs of a question and a memory that answers it or does not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from bench.data import TRAINING, Case, Suite, load_pairs
from memory.curation import NewMemory
from memory.encoders import Embedder, conflict_question, passage
from memory.text import read_words, terms_of
from memory.transfer import ImportOptions, check_files, read_sources

# How often an example is varied in each way.
SWAPPED_NAME, TYPED_CARELESSLY, AMONG_OTHER_NOTES, SECOND_NEGATIVE = 0.2, 0.15, 0.06, 0.3
LOOKUPS_PER_LEDGER = 12
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")


@dataclass(frozen=True)
class Example:
    question: str
    subject: str
    text: str
    answers: bool
    # The words of the text that answer, where they are labelled.
    span: str = ""


@dataclass(frozen=True)
class TrainingLedger:
    """One ledger's cases, each with the memories that do not answer it, the most similar first."""

    memories: dict[str, NewMemory]
    distractors: list[tuple[Case, list[NewMemory]]]


def read_memories(suite: Suite) -> list[NewMemory]:
    return [
        row.memory
        for row, _ in check_files(read_sources(suite.memories_path), None, ImportOptions()).plan.rows
    ]


def prepare_ledger(suite: Suite, embedder: Embedder) -> TrainingLedger:
    memories = read_memories(suite)
    vectors = embedder.embed([passage(memory.subject, memory.content) for memory in memories])
    cosines = embedder.embed([case.request.query for case in suite.cases]) @ vectors.T
    distractors = [
        (case, [memories[place] for place in np.argsort(-row) if memories[place].id not in case.relevant_ids])
        for case, row in zip(suite.cases, cosines, strict=True)
    ]
    return TrainingLedger({str(memory.id): memory for memory in memories}, distractors)


def draw_examples(lesson: TrainingLedger, chance: Random) -> Iterator[Example]:
    """A fresh draw for each epoch, so that the negatives and the variations differ."""
    names = sorted({name for memory in lesson.memories.values() for name in _NAME.findall(memory.content)})
    for case, distractors in lesson.distractors:
        for example in _examples_of(case, lesson, distractors, chance):
            if example.answers and case.category != "turn" and chance.random() < SWAPPED_NAME:
                yield from _about_someone_else(example, names, chance)
            yield _varied(example, distractors[len(distractors) // 3 :], chance)


def lookup_examples(lesson: TrainingLedger, chance: Random) -> Iterator[Example]:
    """People also look a memory up by a bare word or two of it, or by repeating it."""
    for _ in range(LOOKUPS_PER_LEDGER):
        memory, other = chance.sample(list(lesson.memories.values()), 2)
        words = [
            word.text for word in read_words(passage(memory.subject, memory.content), "english") if word.terms
        ]
        start = chance.randrange(min(len(words), 6))
        keywords = " ".join(words[start : start + chance.choice([1, 1, 2, 3])]).lower()
        query = memory.content if chance.random() < 0.25 else keywords
        yield Example(query, memory.subject, memory.content, answers=True)
        unrelated = terms_of(query, "english").isdisjoint(
            terms_of(passage(other.subject, other.content), "english")
        )
        if unrelated and chance.random() < 0.3:
            yield Example(query, other.subject, other.content, answers=False)


def draw_epoch(lessons: Sequence[TrainingLedger], chance: Random) -> list[Example]:
    sources = (draw_examples, lookup_examples, neighbour_examples)
    drawn = [example for lesson in lessons for source in sources for example in source(lesson, chance)]
    return [*drawn, *conflict_examples(chance)]


def conflict_examples(chance: Random) -> Iterator[Example]:
    for pair in load_pairs(TRAINING):
        first, second = chance.sample([pair.first, pair.second], 2)
        yield Example(conflict_question(pair.subject, first), "", second, pair.conflict)


def neighbour_examples(lesson: TrainingLedger, chance: Random) -> Iterator[Example]:
    """No two memories of a training ledger conflict, so its look-alikes teach what is compatible."""
    for case, distractors in chance.sample(lesson.distractors, len(lesson.distractors) // 8):
        first, second = chance.sample(distractors[:2], 2)
        if case.near_ids:
            subject = first.subject if first.subject == second.subject else ""
            yield Example(conflict_question(subject, first.content), "", second.content, answers=False)


def _examples_of(
    case: Case, lesson: TrainingLedger, distractors: list[NewMemory], chance: Random
) -> Iterator[Example]:
    query = case.request.query
    for memory_id in sorted(case.relevant_ids):
        memory = lesson.memories[memory_id]
        span = case.answer[1] if case.answer and case.answer[0] == memory_id else ""
        yield Example(query, memory.subject, memory.content, answers=True, span=span)

    tempting = [lesson.memories[memory_id] for memory_id in case.near_ids]
    negatives = [chance.choice(tempting)] if tempting else chance.choices(distractors[:6], [8, 4, 2, 1, 1, 1])
    if chance.random() < SECOND_NEGATIVE:
        negatives.append(chance.choice([memory for memory in distractors[:5] if memory not in negatives]))
    for memory in negatives:
        yield Example(query, memory.subject, memory.content, answers=False)


def _about_someone_else(example: Example, names: Sequence[str], chance: Random) -> Iterator[Example]:
    named = [name for name in _NAME.findall(example.question) if name in example.text]
    others = [name for name in names if name not in f"{example.subject} {example.text} {example.question}"]
    if named and others:
        question = example.question.replace(chance.choice(named), chance.choice(others))
        yield replace(example, question=question, answers=False, span="")


def _varied(example: Example, unrelated: list[NewMemory], chance: Random) -> Example:
    if chance.random() < TYPED_CARELESSLY:
        example = replace(example, question=example.question.lower().rstrip("?."))
    if chance.random() < AMONG_OTHER_NOTES:
        notes = [example.text, *(memory.content for memory in chance.sample(unrelated, 2))]
        example = replace(example, text=" ".join(chance.sample(notes, len(notes))))
    return example
