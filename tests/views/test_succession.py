"""Whatever an editor does, a fact keeps one line of succession."""

from datetime import UTC, datetime

from memory.curation import replace_both, verify_memory
from tests.ledgers import TRUSTED, ask, remember, stored
from tests.views.pages import form_on

BASE = "/ledgers/demo"


def live(ledger):
    return sorted(ledger.memories.unretired().values_list("public_id", flat=True))


def test_superseding_what_is_already_superseded_follows_the_latest(ledger):
    remember(ledger, "Port 1.", id="a")
    remember(ledger, "Port 2.", id="b", supersedes="a")
    remember(ledger, "Port 3.", id="c", supersedes="a")
    assert live(ledger) == ["c"]


def test_a_proposal_passes_to_the_successor(ledger):
    remember(ledger, "The port is 1.", id="a", **TRUSTED)
    remember(ledger, "They say that the port is two.", id="proposal", supersedes="a")
    remember(ledger, "The port is 3.", id="c", supersedes="a", **TRUSTED)
    reply = ask(ledger, "port")
    assert (reply.ids, [set(one.memory_ids) for one in reply.conflicts]) == (["c"], [{"c", "proposal"}])
    verify_memory(ledger, "proposal")
    assert live(ledger) == ["proposal"]


def test_a_change_of_case_alone_supersedes(ledger):
    remember(ledger, "bluefish42", id="old")
    remember(ledger, "BlueFish42", supersedes="old")
    assert [one.content for one in ledger.memories.unretired()] == ["BlueFish42"]


def test_replacing_both_keeps_the_tags_and_expiry_of_both(ledger):
    until = datetime(2090, 1, 1, tzinfo=UTC)
    remember(ledger, "Port 1.", id="a", tags=["ops"])
    remember(ledger, "Port 2.", id="b", tags=["net", "ops"], valid_until=until)
    replace_both(ledger, {"a": 1, "b": 1}, "Port 3.", by="editor")
    assert [(one.tags, one.valid_until) for one in ledger.memories.unretired()] == [(["ops", "net"], until)]


def test_verifying_a_draft_against_a_verified_memory_offers_to_replace_it(editor, demo):
    assert "conflicts with verified" in editor.get(f"{BASE}/memories/?queue=drafts").text
    offer = editor.post(f"{BASE}/bulk/", {"action": "verify", "memory": "1:logs-fourteen"})
    assert stored(demo, "logs-fourteen").status == "draft"
    form_on(offer, "replace the earlier")(action="replace")
    reply = ask(demo, "How long are logs kept?")
    assert (reply.ids, reply.conflicts) == (["logs-fourteen"], [])
