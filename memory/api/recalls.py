from ninja import Body, Router

from memory import access
from memory.agent import Answer, answer
from memory.api.auth import TokenRequest
from memory.api.failures import FAILURES, Failure
from memory.retrieval import Explanation, Recall, RecallRequest, explain, recall

router = Router(tags=["recall"])


@router.post("/recall", response={200: Recall, **FAILURES}, operation_id="recall", summary="Recall")
def post_recall(request: TokenRequest, asked: Body[RecallRequest]) -> Recall:
    """Return the memories that answer the query, or abstain and say why."""
    return recall(request.auth.ledger, access.for_user(request.auth, asked), asked_by=str(request.auth))


@router.get(
    "/recalls/{recall_id}/explain/{path:memory_id}",
    response={200: Explanation, **FAILURES},
    operation_id="explain",
    summary="Explain",
)
def get_explanation(request: TokenRequest, recall_id: str, memory_id: str) -> Explanation:
    """Say why a memory was served or not. Works for any memory that the recall could see."""
    access.own_recall(request.auth, recall_id)
    return explain(request.auth.ledger, recall_id, memory_id)


@router.post(
    "/answer",
    response={200: Answer, 502: Failure, 504: Failure, **FAILURES},
    operation_id="answer",
    summary="Answer",
)
def post_answer(request: TokenRequest, asked: Body[RecallRequest]) -> Answer:
    """Recall, then answer in words with the operator's language model. It is not asked on an abstention."""
    return answer(request.auth.ledger, access.for_user(request.auth, asked), asked_by=str(request.auth))
