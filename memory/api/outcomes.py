from ninja import Body, Router
from pydantic import BaseModel

from memory import access
from memory.api.auth import WRITE, TokenRequest
from memory.api.failures import FAILURES
from memory.curation import Correcting, Feedback, Reinforced, Reinforcing

router = Router(tags=["outcomes"], auth=WRITE)


class Corrected(BaseModel):
    corrected: list[str]


class FeedbackReceipt(BaseModel):
    # False if a person has labelled this question. Their label stays.
    labelled: bool


@router.post("/reinforce", response={200: Reinforced, **FAILURES})
def reinforce(request: TokenRequest, report: Body[Reinforcing]) -> Reinforced:
    """Report that these memories led to a good outcome. It raises their order, never their relevance."""
    return access.reinforce(request.auth, report)


@router.post("/correct", response={200: Corrected, **FAILURES})
def correct(request: TokenRequest, report: Body[Correcting]) -> Corrected:
    """Report that these memories were wrong. It resets their reinforcement and tells the editors."""
    return Corrected(corrected=access.correct(request.auth, report))


@router.post("/recalls/{recall_id}/feedback", response={200: FeedbackReceipt, **FAILURES})
def give_feedback(request: TokenRequest, recall_id: str, feedback: Body[Feedback]) -> FeedbackReceipt:
    """Say whether a recall was right. It becomes a label that reviewers can read, change and test."""
    return FeedbackReceipt(labelled=access.give_feedback(request.auth, recall_id, feedback))
