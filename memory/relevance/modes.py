"""Whether a recall serves only what answers the query, or whatever bears on it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from memory.encoders import QueryKind

# A query is held to `answer` when it is at least this likely to be a direct question.
QUESTION_FROM = 0.5


class Mode(StrEnum):
    AUTO = "auto"
    ANSWER = "answer"
    CONTEXT = "context"


@dataclass(frozen=True, slots=True)
class ModeChoice:
    """What a query was treated as. The defaults describe a recall that had no classifier to ask."""

    kind: QueryKind = QueryKind.QUESTION
    chosen_by: Literal["caller", "classifier", "period", "default"] = "default"
    probabilities: dict[QueryKind, float] = field(default_factory=dict)
    asks_for_a_list: bool = False

    @property
    def mode(self) -> Mode:
        return Mode.ANSWER if self.kind == QueryKind.QUESTION else Mode.CONTEXT


def choose_mode(requested: Mode, probabilities: dict[QueryKind, float]) -> ModeChoice:
    """`probabilities` is the classifier's output, and is empty where the models do not run."""
    likely_a_question = probabilities.get(QueryKind.QUESTION, 1) >= QUESTION_FROM
    if requested == Mode.ANSWER or (requested == Mode.AUTO and likely_a_question):
        kind = QueryKind.QUESTION
    elif likely_a_question:
        # The caller wants the background to a question, which is whatever is stored on its topic.
        kind = QueryKind.TOPIC
    else:
        kind = max((one for one in QueryKind if one != QueryKind.QUESTION), key=probabilities.__getitem__)
    if requested != Mode.AUTO:
        return ModeChoice(kind, "caller", probabilities)
    return ModeChoice(kind, "classifier" if probabilities else "default", probabilities)
