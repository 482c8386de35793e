"""The training data, one ledger at a time. In a folder whose rows name users, each user is a ledger."""

import gzip
from collections import defaultdict
from dataclasses import dataclass

from bench.data import TRAINING, Case, Pair, Suite, load_pairs, training_ledgers
from memory.curation import NewMemory
from memory.transfer import ImportFile, ImportOptions, check_files


@dataclass(frozen=True)
class TrainingLedger:
    memories: dict[str, NewMemory]
    cases: list[Case]


def load_training() -> list[TrainingLedger]:
    return [ledger for suite in training_ledgers() for ledger in split_by_user(suite)]


def load_training_pairs() -> list[Pair]:
    return [pair for path in sorted(TRAINING.glob("*-pairs.jsonl.gz")) for pair in load_pairs(path)]


def split_by_user(suite: Suite) -> list[TrainingLedger]:
    ledgers: dict[str, TrainingLedger] = defaultdict(lambda: TrainingLedger({}, []))
    file = ImportFile(suite.name, gzip.decompress(suite.memories_path.read_bytes()))
    for row, _ in check_files([file], None, ImportOptions()).plan.rows:
        ledgers[row.memory.user_id].memories[str(row.memory.id)] = row.memory
    for case in suite.cases:
        ledgers[case.request.user_id or ""].cases.append(case)
    return list(ledgers.values())
