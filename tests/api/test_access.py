import pytest

from memory.api import api
from memory.curation import create_token, revoke_token
from tests.api.conftest import Agent
from tests.ledgers import TRUSTED, ask, remember

SCOPES = ["reader", "writer", "curator"]


@pytest.fixture(autouse=True)
def memories(ledger):
    remember(ledger, "A draft", id="draft")
    remember(ledger, "A verified memory", id="verified", **TRUSTED)


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize(
    ("needs", "method", "path", "body"),
    [
        ("reader", "POST", "/recall", {"query": "draft"}),
        ("reader", "GET", "/memories", None),
        ("reader", "GET", "/memories/draft", None),
        ("writer", "POST", "/memories", {"content": "New"}),
        ("writer", "POST", "/memories", {"content": "New", "supersedes": "verified"}),
        ("writer", "PATCH", "/memories/draft", {"content": "New"}),
        ("writer", "POST", "/links", {"source": "draft", "kind": "relates", "target": "verified"}),
        ("reader", "POST", "/answer", {"query": "draft"}),
        ("reader", "GET", "/working-sets/s", None),
        ("writer", "DELETE", "/working-sets/s", None),
        ("writer", "POST", "/excite", {"query": "draft", "session_key": "s"}),
        ("writer", "POST", "/batch", {"memories": [{"content": "New"}]}),
        ("writer", "POST", "/correct", {"memory_ids": ["verified"]}),
        (
            "writer",
            "POST",
            "/reinforce",
            {"memory_ids": ["draft"], "outcome": {"signal": "positive", "outcome_id": "1"}},
        ),
        ("curator", "DELETE", "/users/ana", None),
        ("curator", "POST", "/memories", {"content": "New", "status": "verified"}),
        ("curator", "POST", "/memories", {"content": "New", "status": "archived"}),
        ("curator", "PATCH", "/memories/draft", {"status": "verified"}),
        ("curator", "PATCH", "/memories/verified", {"content": "New"}),
        ("curator", "PATCH", "/memories/verified", {"status": "draft"}),
        ("curator", "DELETE", "/memories/draft", None),
        ("curator", "POST", "/links", {"source": "draft", "kind": "compatible", "target": "verified"}),
        ("curator", "POST", "/links", {"source": "draft", "kind": "contradicts", "target": "verified"}),
        ("curator", "POST", "/links", {"source": "verified", "kind": "supersedes", "target": "draft"}),
    ],
)
def test_scopes(request, ledger, scope, needs, method, path, body):
    before = ledger.memories.records()
    response = request.getfixturevalue(scope)(method, path, body)
    if SCOPES.index(scope) >= SCOPES.index(needs):
        assert response.status_code in (200, 201, 204)
    else:
        assert (response.status_code, response.json()["code"]) == (403, "denied")
        assert ledger.memories.records() == before


def test_every_route_needs_a_token(client):
    routes = [
        (method, path) for path, methods in api.get_openapi_schema()["paths"].items() for method in methods
    ]
    assert len(routes) >= 9
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer emr_wrong"}):
            response = client.generic(method.upper(), path, headers=headers)
            assert (response.status_code, response.json()["code"]) == (401, "denied")


def test_a_token_sees_only_its_ledger(ledger, outsider):
    recall_id = ask(ledger, "draft").recall_id
    assert outsider("GET", "/memories").json() == {"items": [], "count": 0}
    for method, path in [("GET", f"/recalls/{recall_id}/explain/draft"), ("DELETE", "/memories/draft")]:
        assert outsider(method, path).status_code == 404


def test_only_a_digest_is_kept_and_a_revoked_token_stops_working(ledger):
    secret = create_token(ledger, "read", name="bot")
    assert Agent(secret)("GET", "/memories").status_code == 200
    assert secret not in repr(list(ledger.tokens.values()))
    assert ledger.tokens.get().last_used_at
    revoke_token(ledger, "bot")
    assert Agent(secret)("GET", "/memories").status_code == 401
