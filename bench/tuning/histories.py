"""Training ledgers whose facts change, with their memories grouped by how they stand to each other."""

from pathlib import Path

from pydantic import BaseModel

from bench.data import TRAINING, Case, Half, lines_of
from bench.tuning.ledgers import TrainingLedger
from memory.curation import NewMemory
from memory.encoders import Family, QueryKind
from memory.retrieval import RecallRequest

_KINDS = {"task": QueryKind.TASK, "topic": QueryKind.TOPIC, "overview": QueryKind.OVERVIEW, "neg": None}


class HistoryQuestion(BaseModel):
    category: str
    query: str
    # Places in `History.texts`. Every value of a changing fact answers, since each did at its time.
    answered_by: list[int] = []
    tempting: list[int] = []


class History(BaseModel):
    # Each list is one fact's values in order, look-alikes that all hold, or one fact in several wordings.
    changes: list[list[str]]
    both_true: list[list[str]]
    restated: list[list[str]]
    others: list[str]
    questions: list[HistoryQuestion] = []

    @property
    def texts(self) -> list[str]:
        return [
            text for group in self.changes + self.both_true + self.restated for text in group
        ] + self.others

    def as_ledger(self) -> TrainingLedger:
        memories = {
            str(place): NewMemory(id=str(place), content=text) for place, text in enumerate(self.texts)
        }
        cases = [
            Case(
                f"{one.category}-{number}",
                one.category,
                Half.TUNING,
                RecallRequest(query=one.query),
                relevant_ids=frozenset(map(str, one.answered_by)),
                near_ids=tuple(map(str, one.tempting)),
                kind=_KINDS.get(one.category, QueryKind.QUESTION),
            )
            for number, one in enumerate(self.questions)
        ]
        return TrainingLedger(memories, cases)


def load_histories(folder: Path = TRAINING) -> list[History]:
    paths = sorted(folder.glob("*-histories.jsonl.gz"))
    return [History.model_validate_json(line) for path in paths for _, line in lines_of(path)]


def load_native_histories(family: Family) -> list[History]:
    """Those in other languages. The English family has none."""
    return load_histories(TRAINING / family.name)
