import pytest

from memory.curation import create_token, label_recall, revoke_token
from memory.mcp.server import build_server
from memory.mcp.tools import Caller
from memory.models import Correction
from memory.retrieval import read_log
from tests.ledgers import TRUSTED, ask, edit, remember, stored
from tests.mcp.test_tools import Agent

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_list_has_what_a_recall_could_see_with_the_newest_first(ledger):
    remember(ledger, "The canteen serves tea.", id="shared")
    remember(ledger, "Drinks green tea.", id="anas", user_id="ana")
    remember(ledger, "Drinks black tea.", id="bens", user_id="ben")
    remember(ledger, "Drank coffee.", user_id="ana", status="archived")
    agent, pinned = Agent(ledger, "read"), Agent(ledger, "read", user_id="ana")

    def ids(reply):
        return [one["memory_id"] for one in reply["memories"]]

    assert ids(agent("emr_list")) == ["shared"]
    assert ids(agent("emr_list", user_id="ana")) == ids(pinned("emr_list")) == ["anas", "shared"]
    assert ids(pinned("emr_list", query="green")) == ["anas"]
    first = pinned("emr_list", limit=1)
    assert (first["count"], ids(pinned("emr_list", offset=first["next_offset"]))) == (2, ["shared"])
    assert pinned.refused("emr_list", user_id="ben").startswith("denied")


def test_a_write_token_forgets_its_own_drafts_and_its_users(ledger):
    agent, pinned = Agent(ledger, "write"), Agent(ledger, "write", user_id="ana")
    own = agent("emr_remember", content="Lunch is at noon.")["memory_id"]
    remember(ledger, "Drinks green tea.", id="anas", user_id="ana")
    assert agent("emr_forget", id=own) == {"memory_id": own, "forgotten": True}
    assert pinned("emr_forget", id="anas")["forgotten"]
    assert not ledger.memories.exists()


@pytest.mark.parametrize(
    ("token", "fields"),
    [
        ({}, {"source_agent": "scribe"}),
        ({}, TRUSTED),
        ({"user_id": "ana"}, {}),
        ({"user_id": "ana"}, {"user_id": "ana", **TRUSTED}),
        ({"user_id": "ana", "scope": "curate"}, {}),
    ],
)
def test_anything_else_waits_for_an_editor(ledger, admin_client, token, fields):
    memory, agent = (
        remember(ledger, "Lunch is at noon.", id="lunch", **fields),
        Agent(ledger, **{"scope": "write"} | token),
    )
    for _ in range(2):
        reply = agent("emr_forget", id="lunch", reason="She asked.")
    assert (reply["forgotten"], "editors' queue" in reply["note"]) == (False, True)
    assert (stored(ledger, "lunch"), Correction.objects.count()) == (memory, 1)
    edit(ledger, memory, status="archived")
    queue = admin_client.get("/ledgers/team/memories/?queue=corrected").text
    assert ("asked to be forgotten" in queue, "She asked." in queue) == (True, True)


def test_its_own_draft_is_out_of_reach_once_verified_or_under_a_reused_name(ledger):
    def with_a_new_token():
        create_token(ledger, "write", name="scribe")
        agent, caller = Agent(ledger), Caller(ledger.tokens.get(revoked_at=None), "http://localhost")
        agent.server = build_server(lambda context: caller)
        return agent

    first = with_a_new_token()
    verified, draft = (first("emr_remember", content=text)["memory_id"] for text in ("Skis.", "Rows."))
    edit(ledger, stored(ledger, verified), status="verified")
    assert not first("emr_forget", id=verified)["forgotten"]
    revoke_token(ledger, "scribe")
    assert not with_a_new_token()("emr_forget", id=draft)["forgotten"]


def test_another_users_memory_is_not_found(ledger):
    remember(ledger, "Drinks black tea.", id="bens", user_id="ben")
    assert Agent(ledger, user_id="ana").refused("emr_forget", id="bens").startswith("not_found")
    assert Agent(ledger).refused("emr_forget", id="bens", user_id="ana").startswith("not_found")
    assert not Correction.objects.exists()


def test_forgetting_names_the_other_versions_that_stay(ledger):
    agent = Agent(ledger, "write")
    agent("emr_upsert", id="home", content="Lives in Oslo.")
    second, third = (
        agent("emr_upsert", id="home", content=f"Lives in {city}.")["memory_id"] for city in ("Rome", "Lima")
    )
    remember(ledger, "Lives in Lima.", id="again")
    assert agent("emr_forget", id=third)["still_stored"] == ["home", second, "again"]
    assert ask(ledger, "lives").ids == ["again"]


def test_forgetting_its_own_draft_undoes_nobody_elses_work(ledger):
    agent = Agent(ledger, "write")
    checked = remember(ledger, "The office wifi is off at noon.", id="consolidation-1", **TRUSTED)
    label_recall(
        ledger, read_log(ledger, ask(ledger, "Is there guest parking?").recall_id), "abstain", by="rita"
    )
    ledger.imports.create(name="notes").uploads.create(name="notes", data=b"Notes")
    drafts = [agent("emr_remember", content=text)["memory_id"] for text in ("noon", "guest parking", "Skis.")]
    assert [agent("emr_forget", id=one)["forgotten"] for one in drafts] == [False, False, True]
    assert (stored(ledger, checked.id), ledger.labels.count(), ledger.imports.get().uploads.count()) == (
        checked,
        1,
        1,
    )
