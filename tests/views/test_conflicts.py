import pytest

from memory.curation import configure_ledger, queues
from tests.ledgers import ask, edit, remember, stored

URL = "/ledgers/demo/conflicts/"
BACKUPS = {"first": "backup-two", "second": "backup-four", "first_version": 1, "second_version": 1}


def queue(client):
    while (context := client.get(URL).context)["unchecked"]:
        pass
    return {frozenset([first.id, second.id]) for first, second in context["pairs"]}


def test_the_queue_follows_writes_a_few_at_a_time(reviewer, demo, monkeypatch):
    monkeypatch.setattr(queues, "CHANGES_A_CALL", 5)
    assert reviewer.get(URL).context["unchecked"]
    logs = frozenset(["logs-ninety", "logs-fourteen"])
    assert queue(reviewer) == {frozenset(["backup-two", "backup-four"]), logs}

    edit(demo, stored(demo, "backup-two"), valid_until="2020-01-01")
    for user in ("ana", "bo"):
        remember(demo, f"The desk is in room {user}.", id=user, subject="desk", user_id=user)
    assert queue(reviewer) == {logs}
    remember(demo, "The desk is in room 9.", id="shared", subject="desk")
    assert queue(reviewer) == {logs, frozenset(["ana", "shared"]), frozenset(["bo", "shared"])}


@pytest.mark.parametrize(
    ("settlement", "served"),
    [
        ({"way": "first"}, ["02:00"]),
        ({"way": "second"}, ["04:30"]),
        ({"way": "both"}, ["02:00", "04:30"]),
        ({"way": "replace", "content": "Database backups start at 03:15 UTC."}, ["03:15"]),
    ],
)
def test_each_way_of_settling_ends_the_dispute(editor, demo, settlement, served):
    assert editor.post(f"{URL}settle/", BACKUPS | settlement).status_code == 302
    reply = ask(demo, "When do the database backups start?")
    assert (sorted(memory.content[-10:-5] for memory in reply.bundle), reply.conflicts) == (served, [])
    assert len(queue(editor)) == 1


def test_a_settlement_of_a_changed_side_is_refused_and_the_text_kept(editor, demo):
    edit(demo, stored(demo, "backup-four"), content="Database backups start at 05:00 UTC.")
    refused = editor.post(f"{URL}settle/", BACKUPS | {"way": "replace", "content": "My careful wording"})
    assert (refused.status_code, "My careful wording" in refused.text) == (409, True)
    assert ask(demo, "When do the database backups start?").verdict == "disputed"


def test_calling_a_proposal_true_as_well_withdraws_its_claim(editor, demo):
    remember(demo, "Metrics are also pushed.", id="new", supersedes="metrics-port")
    sides = {"first": "metrics-port", "second": "new", "first_version": 1, "second_version": 1}
    editor.post(f"{URL}settle/", sides | {"way": "both"})
    assert [link.kind for link in stored(demo, "new").links] == ["compatible"]


def test_a_conflict_that_was_settled_meanwhile_is_not_settled_again(editor, demo):
    editor.post(
        f"{URL}settle/", BACKUPS | {"way": "replace", "content": "Database backups start at 03:15 UTC."}
    )
    assert editor.post(f"{URL}settle/", BACKUPS | {"way": "first"}).status_code == 409
    assert len(ask(demo, "When do the database backups start?").bundle) == 1


def test_the_queue_is_made_again_when_the_profile_changes(reviewer, demo, models):
    remember(demo, "The staging database listens on port 5433.", id="staging", subject="database")
    remember(demo, "The production database listens on port 5432.", id="production", subject="database")
    assert frozenset(["staging", "production"]) in queue(reviewer)
    configure_ledger(demo, profile="semantic")
    assert len(queue(reviewer)) == 2
