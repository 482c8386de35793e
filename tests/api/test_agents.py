from datetime import timedelta

import pytest
from django.utils import timezone

from memory.curation import create_token
from memory.curation.labelling import label_recall
from memory.errors import InvalidError
from memory.retrieval.output.log import read_log
from tests.api.conftest import Agent
from tests.ledgers import remember
from tests.searching import everything_stored


@pytest.fixture(autouse=True)
def relay(ledger):
    return remember(ledger, "The relay listens on port 3479.", id="relay")


def test_a_working_set_is_kept_read_consolidated_and_cleared(writer, reader):
    session = {"session_key": "chat/1"}
    turn = writer("POST", "/excite", {"query": "relay port", **session}).json()
    assert (turn["promoted"], turn["evicted"], turn["budget_used"], turn["abstained"]) == (
        ["relay"],
        [],
        8,
        False,
    )
    assert reader("GET", "/working-sets/chat/1").json()["stm"] == turn["stm"]
    assert reader("GET", "/working-sets/chat/1?userid=ana").status_code == 422
    assert [writer("POST", "/consolidate", session).status_code for _ in range(2)] == [201, 200]
    assert writer("DELETE", "/working-sets/chat/1").status_code == 204
    assert reader("GET", "/working-sets/chat/1").json()["stm"] == []


def test_a_batch_is_stored_in_order(writer):
    rows = [{"id": "a", "content": "One"}, {"content": "Two", "supersedes": "a"}, {"content": "two"}]
    reply = writer("POST", "/batch", {"memories": rows}).json()
    first, second, third = reply["items"]
    assert (reply["created"], first["superseded_by"], third["id"]) == (2, second["id"], second["id"])


@pytest.mark.parametrize(
    ("bad", "status", "cause"),
    [
        ({"content": ""}, 422, "memories.1.content"),
        ({"content": "Other", "id": "relay"}, 409, "memories.1.id"),
        ({"content": "Other", "supersedes": "absent"}, 422, "memories.1.supersedes"),
        ({"content": "Other", "status": "verified"}, 403, "status"),
    ],
)
def test_one_bad_row_refuses_the_whole_batch(writer, ledger, bad, status, cause):
    response = writer("POST", "/batch", {"memories": [{"content": "Sound"}, bad]})
    assert (response.status_code, ledger.memories.count()) == (status, 1)
    assert cause in response.json()["detail"]


def test_feedback_becomes_a_label_but_does_not_replace_a_reviewers(writer, ledger):
    recall_id = writer("POST", "/recall", {"query": "relay"}).json()["recall_id"]
    path = f"/recalls/{recall_id}/feedback"
    assert writer("POST", path, {"judgement": "right"}).json() == {"labelled": True}
    assert list(ledger.labels.values_list("labelled_by", "relevant__public_id")) == [
        ("token:scribe", "relay")
    ]
    label_recall(ledger, read_log(ledger, recall_id), "abstain", by="imani")
    assert writer("POST", path, {"judgement": "right"}).json() == {"labelled": False}
    assert ledger.labels.get().expected_empty


@pytest.mark.parametrize("user_id", ["ana", "42", "null", "org/ana"])
def test_forgetting_a_user_leaves_nothing_of_theirs(curator, ledger, user_id):
    remember(ledger, "Drinks coffee.", user_id="ben")
    for name, drink in ((user_id, "rooibos"), ("ben", "coffee")):
        curator("POST", "/memories", {"content": f"Likes {drink}.", "user_id": name})
        turn = curator("POST", "/excite", {"query": drink, "user_id": name, "session_key": drink}).json()
        curator("POST", f"/recalls/{turn['recall_id']}/feedback", {"judgement": "right"})
    curator("POST", "/recall", {"query": "relay"})
    assert curator("DELETE", f"/users/{user_id}").json() == {"forgotten": 1}
    assert "rooibo" not in everything_stored()
    kept = ledger.memories, ledger.recalls, ledger.labels, ledger.working_sets
    assert [rows.count() for rows in kept] == [3, 2, 1, 1]


def test_a_blank_user_cannot_forget_what_is_shared(curator, ledger):
    assert curator("DELETE", "/users/%20").status_code == 422
    assert ledger.memories.count() == 1


def test_each_token_has_its_own_rate_limit(ledger, reader):
    limited = Agent(create_token(ledger, "read", name="slow", rate_limit="2/m"))
    *allowed, refused = (limited("GET", "/memories") for _ in range(3))
    assert [response.status_code for response in (*allowed, refused)] == [200, 200, 429]
    assert refused.json()["code"] == "rate_limited"
    assert 1 <= int(refused["Retry-After"]) <= 60
    assert reader("GET", "/memories").status_code == 200
    ledger.tokens.update(window_start=timezone.now() - timedelta(minutes=1))
    assert [limited("GET", "/memories").status_code for _ in range(3)] == [200, 200, 429]


@pytest.mark.parametrize("fields", [{"rate_limit": "lots"}, {"rate_limit": "0/m"}, {"user_id": " "}])
def test_a_token_with_a_bad_limit_or_user_is_refused(ledger, fields):
    with pytest.raises(InvalidError, match=next(iter(fields))):
        create_token(ledger, "read", **fields)
