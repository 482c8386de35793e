from ninja import Query, Router
from pydantic import BaseModel

from memory import access
from memory.api.auth import CURATE, TokenRequest
from memory.api.failures import FAILURES, refuse_unknown_parameters
from memory.api.memories import Paging

router = Router(tags=["users"])


class UserPage(BaseModel):
    items: list[access.UserSummary]
    count: int


class ForgottenUser(BaseModel):
    forgotten: int


@router.get("/users", response={200: UserPage, **FAILURES})
def list_users(request: TokenRequest, paging: Query[Paging]) -> UserPage:
    """The people who have memories, with their counts. A pinned token sees only its own user."""
    refuse_unknown_parameters(request, Paging)
    items, count = access.list_users(request.auth, paging.offset, paging.limit)
    return UserPage(items=items, count=count)


@router.delete("/users/{path:user_id}", auth=CURATE, response={200: ForgottenUser, **FAILURES})
def forget_user(request: TokenRequest, user_id: str) -> ForgottenUser:
    """Forget one person's memories, recalls, labels, reports and working sets. Shared memories stay."""
    return ForgottenUser(forgotten=access.forget_user(request.auth, user_id))
