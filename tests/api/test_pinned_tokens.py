import pytest

from memory.curation import create_token, forget_memory, link_memories
from tests.api.conftest import Agent
from tests.ledgers import ask, remember, succeed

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


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/memories", {"content": "New", "supersedes": "bens"}),
        ("POST", "/memories", {"content": "Drinks green tea.", "supersedes": "bens"}),
        ("POST", "/memories", {"id": "shared", "content": "New", "supersedes": "bens"}),
        ("POST", "/batch", {"memories": [{"content": "One"}, {"content": "Two", "supersedes": "bens"}]}),
        ("PATCH", "/memories/anas", {"supersedes": "bens"}),
        ("POST", "/links", {"source": "anas", "kind": "supersedes", "target": "bens"}),
    ],
)
def test_another_users_memory_looks_like_one_that_does_not_exist(ana, ledger, method, path, body):
    while_it_exists = ana(method, path, body)
    forget_memory(ledger, "bens")
    afterwards = ana(method, path, body)
    assert while_it_exists.status_code >= 400
    assert (while_it_exists.status_code, while_it_exists.json()) == (
        afterwards.status_code,
        afterwards.json(),
    )


def test_a_batch_may_supersede_what_it_has_just_written(ana):
    memories = [{"id": "first", "content": "One"}, {"content": "Two", "supersedes": "first"}]
    assert ana("POST", "/batch", {"memories": memories}).json()["items"][1]["supersedes"] == "first"


def test_a_consolidation_whose_id_another_user_took_gets_a_new_one(ana, ledger):
    ana("POST", "/excite", {"query": "tea", "session_key": "s"})
    usual_id = ana("POST", "/consolidate", {"session_key": "s"}).json()["id"]
    forget_memory(ledger, usual_id)
    remember(ledger, "Ben's secret.", id=usual_id, user_id="ben")
    first, again = (ana("POST", "/consolidate", {"session_key": "s"}) for _ in range(2))
    assert (first.status_code, first.json()["user_id"], "secret" in first.text) == (201, "ana", False)
    assert (again.status_code, again.json()["id"]) == (200, first.json()["id"])


def test_its_correction_of_a_shared_memory_resets_only_its_own_outcomes(ana, ledger):
    succeed(ledger, "someone else's", "shared", "anas")
    ana("POST", "/reinforce", {"memory_ids": ["shared"], "outcome": OUTCOME})
    assert ana("POST", "/correct", {"memory_ids": ["shared", "anas"]}).status_code == 200
    assert list(ledger.memories.reinforcement_counts().items()) == [(ledger.memories.named("shared").pk, 1)]
    assert ana("POST", "/correct", {"memory_ids": ["shared"], "user_id": "ben"}).status_code == 403
