from datetime import timedelta

from django.utils import timezone

from memory.curation import create_token
from tests.api.conftest import Agent
from tests.ledgers import edit, remember


def test_history_has_every_revision_and_the_chain_of_values(ledger, reader):
    remember(ledger, "Ana lives in Oslo.", id="oslo", age=timedelta(days=300))
    edit(
        ledger,
        remember(ledger, "Ana lives in Rom.", id="a/b", supersedes="oslo"),
        content="Ana lives in Rome.",
    )
    history = reader("GET", "/memories/a/b/history").json()
    contents = [one["memory"]["content"] for one in history["revisions"]]
    assert (contents[0], contents[-1]) == ("Ana lives in Rom.", "Ana lives in Rome.")
    assert [(one["memory_id"], one["current"]) for one in history["chain"]] == [
        ("oslo", False),
        ("a/b", True),
    ]
    assert reader("GET", "/memories/missing/history").status_code == 404


def test_a_memory_whose_id_ends_in_history_keeps_its_address(ledger, curator):
    remember(ledger, "Notes on Rome.", id="rome")
    remember(ledger, "Rome was founded in 753 BC.", id="rome/history")
    address = "/memories/rome/history"
    assert curator("GET", address).json()["id"] == "rome/history"
    assert curator("PATCH", address, {"subject": "Rome"}).json()["subject"] == "Rome"
    assert curator("DELETE", address).status_code == 204
    assert curator("GET", address).json()["memory_id"] == "rome"


def test_a_pinned_token_does_not_read_what_was_once_another_users(ledger):
    note = remember(ledger, "Ana's PIN is 4417.", id="note", user_id="ana")
    remember(ledger, "Ana's diary.", id="diary", user_id="ana")
    edit(ledger, note, content="PINs have four digits.", user_id=None)
    bens = Agent(create_token(ledger, "read", user_id="ben"))
    history = bens("GET", "/memories/note/history")
    assert (history.status_code, "4417" in history.text) == (200, False)
    assert bens("GET", "/memories/diary/history").status_code == 404


def test_a_recall_takes_as_of_and_asked_at(ledger, reader):
    now = timezone.now()
    remember(ledger, "Deployed the mailer.", id="mailer", age=timedelta(days=10))

    def ids(**fields):
        reply = reader("POST", "/recall", {"query": "What did I deploy yesterday?", **fields}).json()
        return [one["memory_id"] for one in reply["bundle"]]

    day_after = (now - timedelta(days=9)).isoformat()
    assert (ids(), ids(asked_at=day_after), ids(as_of=day_after)) == ([], ["mailer"], ["mailer"])
    refused = reader("POST", "/recall", {"query": "mailer", "as_of": "soon"})
    assert (refused.status_code, "as_of" in refused.text) == (422, True)


def test_a_write_names_what_it_seems_to_update(semantic_ledger):
    remember(semantic_ledger, "Takes 5 mg of ramipril daily", id="old", age=timedelta(days=200))
    writer = Agent(create_token(semantic_ledger, "write"))
    written = writer("POST", "/memories", {"content": "Takes 10 mg of ramipril daily"}).json()
    assert [one["memory_id"] for one in written["seems_to_update"]] == ["old"]
