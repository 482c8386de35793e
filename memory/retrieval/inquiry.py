from dataclasses import dataclass
from datetime import datetime

from memory.retrieval.filters import View, apply_filters
from memory.retrieval.index import Index
from memory.retrieval.question import Question, read_question
from memory.retrieval.request import RecallRequest
from memory.retrieval.semantic.meaning import Meaning, read_meaning
from memory.retrieval.semantic.models import Models
from memory.retrieval.settings import RecallSettings


@dataclass(frozen=True)
class Inquiry:
    """All that the stages may know. With no database and no clock in reach, they are pure."""

    request: RecallRequest
    settings: RecallSettings
    now: datetime
    view: View
    question: Question
    trajectory: Question
    # None in the lexical profile.
    meaning: Meaning | None

    @property
    def models(self) -> Models | None:
        return self.meaning.models if self.meaning else None


def open_inquiry(
    index: Index, request: RecallRequest, settings: RecallSettings, now: datetime, models: Models | None
) -> Inquiry:
    view = apply_filters(index, request, settings, now)
    meaning = read_meaning(request.query, view, settings, models) if models else None
    question = read_question(meaning.text if meaning else request.query, view)
    trajectory = read_question("\n".join(request.trajectory), view)
    return Inquiry(request, settings, now, view, question, trajectory, meaning)
