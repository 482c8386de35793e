"""A suite is a folder with `memories.jsonl` and `cases.jsonl`, and perhaps `settings.json`."""

import gzip
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from pydantic import model_validator

from memory.encoders import ENGLISH, MULTILINGUAL, QueryKind
from memory.errors import InvalidError, NotFoundError
from memory.retrieval import RecallRequest, RecallSettings
from memory.transfer import numbered_lines, parse_object, read_sources
from memory.validation import Input

SHIPPED = Path(__file__).with_name("suites")
TRAINING = Path(__file__).with_name("training")
# Each family's gate is fitted on the tuning halves of these. It has never seen the other shipped suites.
FITTED_ON = {
    ENGLISH: (
        *("acquaintances", "core", "friends", "history", "household", "operations"),
        *("profiles", "reference", "repositories", "research", "support", "transcripts"),
    ),
    MULTILINGUAL: ("french", "korean", "russian", "turkish", "history", "profiles", "reference"),
}
_KINDS = {
    **dict.fromkeys(
        ["kw", "nq", "morph", "para", "cross", "typo", "list", "turn", "near", "update"], QueryKind.QUESTION
    ),
    **dict.fromkeys(["multi", "time"], QueryKind.SEVERAL),
    **{str(kind): kind for kind in (QueryKind.TASK, QueryKind.TOPIC, QueryKind.OVERVIEW)},
}


class Half(StrEnum):
    TUNING = "tuning"
    UNTOUCHED = "untouched"


class _CaseRow(Input):
    model_config = {"extra": "ignore"}

    case_id: str
    relevant_ids: list[str] = []
    expected_empty: bool = False
    bearing_ids: list[str] = []
    near_ids: list[str] = []
    outdated_ids: list[str] = []
    outside_ids: list[str] = []
    kind: QueryKind | None = None
    answer: str = ""

    @model_validator(mode="after")
    def _has_one_label(self) -> Self:
        if bool(self.relevant_ids) == self.expected_empty:
            raise ValueError("needs either relevant_ids or expected_empty")
        return self


@dataclass(frozen=True)
class Case:
    id: str
    category: str
    half: Half
    request: RecallRequest
    relevant_ids: frozenset[str]
    # For training: the memories that a near-miss tempts, and a memory with the words in it that answer.
    near_ids: tuple[str, ...] = ()
    answer: tuple[str, str] | None = None
    # Those that bear on the query without being needed. Serving one is neither right nor wrong.
    bearing_ids: tuple[str, ...] = ()
    # None where neither the case nor its category says.
    kind: QueryKind | None = None
    # Those that it is wrong to serve: an outdated value, or an event from another time.
    wrong_ids: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Suite:
    name: str
    memories_path: Path
    cases: list[Case]
    language: str = "english"


class HalfAssigner:
    """The fixed rule: within a category, in file order, the first, third, fifth... are for tuning."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next_half(self, category: str) -> Half:
        self._seen[category] += 1
        return Half.TUNING if self._seen[category] % 2 else Half.UNTOUCHED


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    # The training data is compressed, which keeps the installed package small.
    if path.suffix == ".gz":
        return numbered_lines(gzip.decompress(path.read_bytes()).decode())
    return numbered_lines(read_sources(path)[0].text(None)[0])


def category_of(case_id: str) -> str:
    return case_id.partition("-")[0]


def shipped_suites() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/cases.jsonl"))


def load_suite(name_or_folder: str) -> Suite:
    folder = SHIPPED / name_or_folder if name_or_folder in shipped_suites() else Path(name_or_folder)
    if not folder.is_dir():
        raise NotFoundError(
            f"{name_or_folder!r} is neither a folder nor one of: {', '.join(shipped_suites())}."
        )
    cases, language = _read_cases(folder / "cases.jsonl"), _read_language(folder / "settings.json")
    return Suite(folder.resolve().name, folder / "memories.jsonl", cases, language)


def training_ledgers() -> list[Suite]:
    return [
        Suite(path.parent.name, path.with_name("memories.jsonl.gz"), _read_cases(path))
        for path in sorted(TRAINING.glob("*/cases.jsonl.gz"))
    ]


def _read_language(path: Path) -> str:
    try:
        return RecallSettings.parse(
            parse_object(path.read_text("utf-8-sig")) if path.exists() else {}
        ).language
    except (InvalidError, UnicodeError) as error:
        raise InvalidError(f"{path}: {error}") from None


def _read_cases(path: Path) -> list[Case]:
    cases, halves = [], HalfAssigner()
    for number, line in lines_of(path):
        try:
            fields = parse_object(line)
            row = _CaseRow.parse(fields)
            request = RecallRequest.parse({name: fields.get(name) for name in RecallRequest.model_fields})
        except InvalidError as error:
            raise InvalidError(f"{path}, line {number}: {error}") from None
        category = category_of(row.case_id)
        half, relevant = halves.next_half(category), frozenset(row.relevant_ids)
        answer = (row.relevant_ids[0], row.answer) if row.answer and relevant else None
        labels = tuple(row.near_ids), answer, tuple(row.bearing_ids), row.kind or _KINDS.get(category)
        cases.append(
            Case(
                row.case_id,
                category,
                half,
                request,
                relevant,
                *labels,
                wrong_ids=frozenset(row.outdated_ids + row.outside_ids),
            )
        )
    if not cases:
        raise InvalidError(f"{path} has no cases.")
    return cases
