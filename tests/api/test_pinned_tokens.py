import pytest

from memory.curation import create_token, link_memories
from tests.api.conftest import Agent
from tests.ledgers import ask, remember

OUTCOME = {"signal": "positive", "outcome_id": "1"}


@pytest.fixture
def ana(ledger):
    remember(ledger, "The canteen serves tea.", id="shared")
    remember(ledger, "Drinks green tea.", id="anas", user_id="ana")
    remember(ledger, "Drinks black tea.", id="bens", user_id="ben")
    link_memories(ledger, "bens", "relates", "shared")
    return Agent(create_token(ledger, "curate", user_id="ana"))


def test_it_reads_and_writes_as_its_user_without_naming_them(ana):
    assert {one["memory_id"] for one in ana("POST", "/recall", {"query": "tea"}).json()["bundle"]} == {
        "shared",
        "anas",
    }
    assert ana("POST", "/memories", {"content": "Cycles."}).json()["user_id"] == "ana"
    assert ana("POST", "/batch", {"memories": [{"content": "Swims."}]}).json()["items"][0]["user_id"] == "ana"
    assert ana("POST", "/excite", {"query": "tea", "session_key": "s"}).json()["user_id"] == "ana"
    assert ana("POST", "/consolidate", {"session_key": "s"}).json()["user_id"] == "ana"
    assert ana("PATCH", "/memories/anas", {"confidence": 1}).status_code == 200
    for path in ("/memories", "/memories/shared"):
        assert "bens" not in ana("GET", path).text
    assert ana("DELETE", "/users/ana").json() == {"forgotten": 4}


@pytest.mark.parametrize(
    ("status", "method", "path", "body"),
    [
        (403, "POST", "/recall", {"query": "tea", "user_id": "ben"}),
        (403, "POST", "/answer", {"query": "tea", "user_id": "ben"}),
        (403, "POST", "/excite", {"query": "tea", "session_key": "s", "user_id": "ben"}),
        (403, "POST", "/consolidate", {"session_key": "s", "user_id": "ben"}),
        (403, "GET", "/working-sets/s?user_id=ben", None),
        (403, "DELETE", "/working-sets/s?user_id=ben", None),
        (403, "GET", "/memories?user_id=ben", None),
        (403, "POST", "/memories", {"content": "New", "user_id": "ben"}),
        (403, "POST", "/batch", {"memories": [{"content": "New", "user_id": "ben"}]}),
        (403, "PATCH", "/memories/anas", {"user_id": None}),
        (403, "PATCH", "/memories/shared", {"content": "New"}),
        (403, "DELETE", "/memories/shared", None),
        (403, "DELETE", "/users/ben", None),
        (403, "POST", "/links", {"source": "shared", "kind": "relates", "target": "anas"}),
        (422, "POST", "/memories", {"content": "New", "supersedes": "shared"}),
        (404, "GET", "/memories/bens", None),
        (404, "PATCH", "/memories/bens", {"content": "New"}),
        (404, "DELETE", "/memories/bens", None),
        (404, "POST", "/links", {"source": "anas", "kind": "relates", "target": "bens"}),
        (404, "DELETE", "/links?source=bens&kind=relates&target=shared", None),
        (404, "POST", "/reinforce", {"memory_ids": ["bens"], "outcome": OUTCOME}),
        (404, "POST", "/correct", {"memory_ids": ["bens"]}),
        (404, "GET", "/recalls/RECALL/explain/bens", None),
        (404, "POST", "/recalls/RECALL/feedback", {"judgement": "right"}),
    ],
)
def test_it_reaches_nothing_of_anyone_else(ana, ledger, status, method, path, body):
    before, recall_id = ledger.memories.records(), ask(ledger, "tea", user_id="ben").recall_id
    response = ana(method, path.replace("RECALL", recall_id), body)
    assert (response.status_code, ledger.memories.records()) == (status, before)
    assert "black" not in response.text
