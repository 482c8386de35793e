from ninja import Body, Query, Router
from ninja import Status as Reply

from memory import access, agent
from memory.api.auth import READ, WRITE, TokenRequest
from memory.api.failures import FAILURES
from memory.api.memories import WRITTEN, WrittenMemory
from memory.validation import Input, Name, ShortText

router = Router(tags=["working sets"], auth=WRITE)
ONE_SET = "/working-sets/{path:session_key}"


class Owner(Input):
    user_id: ShortText | None = None


class Session(Owner):
    session_key: Name


@router.post("/excite", response={200: agent.Excitation, **FAILURES})
def excite(request: TokenRequest, asked: Body[agent.ExciteRequest]) -> agent.Excitation:
    """Recall, and keep the matches in the session's working set."""
    token = request.auth
    return agent.excite(token.ledger, access.for_user(token, asked), asked_by=str(token))


@router.get(ONE_SET, auth=READ, response={200: agent.WorkingSetState, **FAILURES})
def read_working_set(request: TokenRequest, session_key: str, owner: Query[Owner]) -> agent.WorkingSetState:
    session_key, user_id = _session_in_url(request, session_key)
    return agent.read_working_set(request.auth.ledger, session_key, user_id=user_id)


@router.delete(ONE_SET, response={204: None, **FAILURES})
def clear_working_set(request: TokenRequest, session_key: str, owner: Query[Owner]) -> Reply[None]:
    session_key, user_id = _session_in_url(request, session_key)
    agent.clear_working_set(request.auth.ledger, session_key, user_id=user_id)
    return Reply(204, None)


@router.post("/consolidate", response=WRITTEN)
def consolidate(request: TokenRequest, session: Body[Session]) -> Reply[WrittenMemory]:
    """Turn the working set into one draft for an editor: 201, or 200 if that draft exists."""
    return WrittenMemory.reply(access.consolidate(request.auth, session.session_key, session.user_id))


def _session_in_url(request: TokenRequest, session_key: str) -> tuple[str, str | None]:
    # Ninja drops unknown parameters, and a misspelt user_id would name another working set.
    session = Session.parse(request.GET.dict() | {"session_key": session_key})
    return session.session_key, access.user_for(request.auth, session.user_id)
