from dataclasses import dataclass
from datetime import datetime

from memory.retrieval.filters import View, apply_filters
from memory.retrieval.index import Index
from memory.retrieval.question import Question, read_question
from memory.retrieval.request import RecallRequest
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


def open_inquiry(index: Index, request: RecallRequest, settings: RecallSettings, now: datetime) -> Inquiry:
    view = apply_filters(index, request, settings, now)
    question = read_question(request.query, view)
    trajectory = read_question("\n".join(request.trajectory), view)
    return Inquiry(request, settings, now, view, question, trajectory)
