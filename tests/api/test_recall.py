from datetime import timedelta

from tests.ledgers import remember


def test_the_gateway_question_is_answered_and_explained(ledger, reader):
    content = "llm-gateway runs on osprey, port 8471."
    remember(ledger, content, id="notes/gateway", age=timedelta(days=120), metadata={"team": 7})
    reply = reader("POST", "/recall", {"query": "Where does llm-gateway run, and on which port?"}).json()

    [served], [provenance] = reply["bundle"], reply["provenance"]
    assert (reply["protocol"], reply["verdict"], reply["abstained"]) == ("emr-recall-v1", "answered", False)
    assert (reply["abstention_reason"], reply["related"], reply["conflicts"]) == (None, [], [])
    expected = {"memory_id": "notes/gateway", "content": content, "subject": "", "type": "fact", "tags": []}
    expected |= {
        "status": "draft",
        "confidence": 0.5,
        "via": "match",
        "stale": False,
        "metadata": {"team": 7},
    }
    assert expected.items() <= served.items()
    assert provenance["recalled_because"]
    assert content in reply["context"]
    assert reply["explain_url"] == f"/ledgers/team/recalls/{reply['recall_id']}/"

    explanation = reader("GET", f"/recalls/{reply['recall_id']}/explain/notes/gateway").json()
    assert explanation["passed"]
    assert explanation["tree"]["value"] == served["activation"] == provenance["activation"]
    assert set(explanation["tree"]) == {"key", "label", "value", "op", "children"}
    assert set(explanation["checks"][0]) == {"key", "value", "threshold", "passed"}


def test_options_are_logged_and_null_means_the_default(ledger, reader):
    remember(ledger, "The relay is fast.")
    body = {"query": "relay", "include_provenance": False, "intent": {"goal": "debug"}, "types": None}
    reply = reader("POST", "/recall", body | {"max_memories": None, "session_key": "s"}).json()
    assert (len(reply["bundle"]), reply["provenance"]) == (1, [])
    assert ledger.recalls.get().request["intent"] == {"goal": "debug"}


def test_healthz_and_the_schema_need_no_token(db, client):
    assert client.get("/healthz").status_code == 200
    schema = client.get("/api/v1/openapi.json").json()
    assert schema["components"]["schemas"]["RecallRequest"]["required"] == ["query"]
    assert b"//cdn" not in client.get("/api/v1/docs").content
