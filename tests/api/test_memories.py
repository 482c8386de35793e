from tests.ledgers import remember


def test_every_field_comes_back_as_written(ledger, curator):
    remember(ledger, "Old", id="old", user_id="ana")
    fields = {
        "id": "m 1/é",
        "content": "Ana lives in Rome.",
        "subject": "Ana's home",
        "tags": ["people"],
        "type": "preference",
        "status": "verified",
        "confidence": 0.8,
        "source_agent": "chat",
        "session_id": "s1",
        "evidence": [{"kind": "message", "ref": "42", "note": "She said so"}],
        "user_id": "ana",
        "metadata": {"nested": [1, None, {"a": True}]},
        "supersedes": "old",
        "created_at": "2026-03-02T03:00:00Z",
        "valid_until": "2999-01-01T00:00:00Z",
    }
    created = curator("POST", "/memories", fields)
    assert created.status_code == 201
    assert (fields | {"version": 1, "conflicts": [], "warnings": []}).items() <= created.json().items()
    assert fields.items() <= curator("GET", "/memories/m%201/%C3%A9").json().items()


def test_a_duplicate_is_200_and_a_taken_id_409(writer):
    first = writer("POST", "/memories", {"content": "Ana likes tea"}).json()
    again = writer("POST", "/memories", {"content": "ana likes tea "})
    assert (again.status_code, again.json()["id"]) == (200, first["id"])
    taken = writer("POST", "/memories", {"content": "Bo likes tea", "id": first["id"]})
    assert (taken.status_code, taken.json()["code"]) == (409, "id_taken")


def test_a_contradiction_is_stored_and_reported(ledger, writer):
    first = remember(ledger, "Dana is allergic to penicillin.")
    response = writer("POST", "/memories", {"content": "Dana is not allergic to penicillin."})
    assert response.status_code == 201
    assert response.json()["conflicts"][0]["memory_ids"] == [response.json()["id"], first.id]


def test_the_list_is_paged_and_filtered_in_a_fixed_number_of_queries(
    ledger, reader, django_assert_num_queries
):
    for number in range(12):
        remember(ledger, f"Note {number}", id=f"m{number}", evidence=[f"e{number}"], user_id=f"u{number % 2}")
    page = reader("GET", "/memories?limit=2&offset=1&user_id=u1").json()
    assert page["count"] == 6
    assert [(item["id"], item["evidence"][0]["ref"]) for item in page["items"]] == [
        ("m3", "e3"),
        ("m5", "e5"),
    ]
    with django_assert_num_queries(5):
        assert len(reader("GET", "/memories").json()["items"]) == 12


def test_patch_refuses_a_stale_version_and_records_the_token(ledger, writer):
    remember(ledger, "Port 1", id="m", subject="relay")
    edited = writer("PATCH", "/memories/m", {"content": "Port 2", "expected_version": 1}).json()
    assert (edited["content"], edited["subject"], edited["version"]) == ("Port 2", "relay", 2)
    stale = writer("PATCH", "/memories/m", {"content": "Port 3", "expected_version": 1})
    assert (stale.status_code, stale.json()["code"]) == (409, "version_conflict")
    assert ledger.memories.named("m").revisions.last().actor == "token:scribe"


def test_delete_forgets(ledger, curator):
    remember(ledger, "Port 1", id="m")
    assert curator("DELETE", "/memories/m").status_code == 204
    assert curator("GET", "/memories/m").json()["code"] == "not_found"


def test_links_are_made_and_removed(ledger, writer, curator):
    remember(ledger, "One", id="a")
    remember(ledger, "Two", id="b")
    link = {"source": "a", "kind": "supports", "target": "b"}
    assert writer("POST", "/links", link).json()["links"] == [link | {"proposed": False}]
    assert curator("DELETE", "/links?source=a&kind=supports&target=b").json()["links"] == []
