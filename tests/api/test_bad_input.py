import random

import pytest

from memory.curation import MemoryChanges, NewMemory
from memory.retrieval import RecallRequest
from tests.ledgers import remember


def nested(depth):
    return {"a": nested(depth - 1)} if depth else {}


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("/recall", {}, "query"),
        ("/recall", {"query": " "}, "query"),
        ("/recall", {"query": "x" * 2001}, "query"),
        ("/recall", {"query": "a\x00b"}, "query: contains a NUL"),
        ("/recall", {"query": "a\ud83d"}, "query: contains half a surrogate"),
        ("/recall", {"query": "a", "max_memories": 33}, "max_memories"),
        ("/recall", {"query": "a", "max_memories": True}, "max_memories"),
        ("/recall", {"query": "a", "types": ["rumour"]}, "types.0"),
        ("/recall", {"query": "a", "profile": "psychic"}, "profile"),
        ("/recall", {"query": "a", "userid": "ana"}, "userid: unknown field"),
        ("/recall", {"query": "a", "intent": {"\x00": 1}}, "intent"),
        ("/recall", {"query": "a", "created_after": "0001-01-01T00:00:00+05:00"}, "created_after"),
        ("/recall", b'{"query": "a"', "body: is not a valid JSON object"),
        ("/recall", b"\xff\xfe\xfd", "body"),
        ("/recall", b"[]", "body"),
        ("/recall", b"", "body"),
        pytest.param("/recall", b"[" * 100_000, "body", id="deep"),
        ("/memories", {"content": ""}, "content"),
        ("/memories", {"content": "x" * 8001}, "content"),
        ("/memories", {"content": "a", "status": "true"}, "status"),
        ("/memories", {"content": "a", "confidence": 1.1}, "confidence"),
        ("/memories", {"content": "a", "tags": list(map(str, range(33)))}, "tags"),
        ("/memories", {"content": "a", "evidence": [{"ref": "\ud83d"}]}, "evidence"),
        ("/memories", {"content": "a", "metadata": {"a": float("nan")}}, "metadata"),
        ("/memories", {"content": "a", "metadata": nested(40)}, "metadata"),
        ("/memories", {"content": "a", "id": "a/../b"}, "id"),
        ("/memories", {"content": "a", "supersedes": "missing"}, "supersedes"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(ledger, curator, path, body, named):
    response = curator("POST", path, body)
    assert (response.status_code, response.json()["code"]) == (422, "invalid")
    assert response.json()["detail"].startswith(named)
    assert not ledger.memories.exists()


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code", "named"),
    [
        ("POST", "/memories", {"content": "x" * 2_000_000}, 413, "too_large", "body"),
        ("GET", "/memories?limit=0", None, 422, "invalid", "limit"),
        ("GET", "/memories?subject=%00", None, 422, "invalid", "subject"),
        ("GET", "/memories/a%00b", None, 404, "not_found", "no memory"),
        ("GET", "/recalls/not-an-id/explain/m", None, 404, "not_found", "no recall"),
        ("GET", "/memories?userid=ana", None, 422, "invalid", "userid"),
        pytest.param("GET", "/memories?" + "a&" * 1001, None, 413, "too_large", "parameters", id="many"),
        ("GET", "/recall", None, 405, "invalid", "takes POST"),
        ("GET", "/nowhere", None, 404, "not_found", "no route"),
        ("PATCH", "/memories/m", {"content": None}, 422, "invalid", "content"),
    ],
)
def test_other_failures_have_the_same_shape(curator, method, path, body, status, code, named):
    response = curator(method, path, body)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert named in response.json()["detail"]


@pytest.mark.parametrize(
    ("method", "path", "schema", "sound"),
    [
        ("POST", "/recall", RecallRequest, {"query": "relay"}),
        ("POST", "/memories", NewMemory, {"content": "relay"}),
        ("PATCH", "/memories/m", MemoryChanges, {}),
    ],
)
def test_no_value_in_any_field_breaks_the_server(ledger, curator, method, path, schema, sound):
    remember(ledger, "The relay is fast.", id="m")
    chance = random.Random(7)
    odd = [
        None,
        True,
        -1,
        10**30,
        1e308,
        "",
        "m",
        "\ud800",
        "9999-12-31T23:59:59Z",
        "0001-01-01",
        [],
        [[]],
        {},
    ]
    odd += [[None], ["a"], [{"ref": 1}], {"\ud800": 1}, {"a": 10**30}]
    for name in [*schema.model_fields, "\ud800"]:
        for value in chance.sample(odd, 12):
            assert curator(method, path, sound | {name: value}).status_code in (200, 201, 409, 422)
    assert curator("POST", "/recall", {"query": "relay"}).status_code == 200
    assert curator("GET", "/memories").status_code == 200
