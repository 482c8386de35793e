"""Editors who work at the same time, or send a form twice, in Chromium."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from memory.curation import link_memories
from tests.ledgers import TRUSTED, ask, edit, remember, stored

SUPERSEDE = "add/?supersedes=metrics-port"


def save(me, content):
    me.fill("Content", content)
    me.press("Save")


def test_superseding_what_was_edited_meanwhile_shows_the_edit_first(browse, demo):
    me, other = browse("editor", SUPERSEDE), browse("admin", "edit/metrics-port/")
    other.fill("Content", "Metrics are on port 9200.")
    other.press_twice("Save")
    expect(other.page.locator("main .notice:visible")).to_have_text(["Saved."])
    save(me, "Metrics are on port 9300.")
    me.sees("admin changed this while you were editing")
    me.reads("9200")
    assert ask(demo, "metrics").ids == ["metrics-port"]
    me.press("Save")
    me.reads("Added.")
    assert [one.content for one in ask(demo, "metrics").bundle] == ["Metrics are on port 9300."]


def test_a_memory_with_a_successor_and_a_proposal_keeps_one_line(browse, demo):
    remember(demo, "Metrics are said to be on port 1.", id="proposal", supersedes="metrics-port")
    me, other = browse("editor", SUPERSEDE), browse("admin", SUPERSEDE)
    save(other, "Metrics are on port 2.")
    other.reads("Added.")
    save(me, "Metrics are on port 3.")
    me.reads("Metrics are on port 2.")
    me.press("Save")
    me.reads("Added.")
    me.page.goto("memories/proposal/")
    me.press("Verify")
    me.reads("Verified 1 memory")
    assert [one.public_id for one in demo.memories.unretired().containing("metrics")] == ["proposal"]


def test_verifying_a_contradicting_draft_warns_and_offers_to_replace(browse, demo):
    me = browse("editor", "memories/?queue=drafts")
    expect(me.page.get_by_role("row", name="14 days")).to_contain_text("conflicts with verified")
    me.page.get_by_label("Select logs-fourteen").check()
    me.press("Verify")
    me.sees("would start a dispute")
    me.press_twice("Verify, and replace the earlier")
    me.reads("Verified 1 memory")
    reply = ask(demo, "How long are logs kept?")
    assert (reply.ids, reply.conflicts) == (["logs-fourteen"], [])


def test_a_conflict_that_someone_has_settled_is_not_settled_again(browse, demo):
    me, other = browse("editor", "conflicts/"), browse("admin", "conflicts/")
    other.page.locator("form", has_text="backups").get_by_role("button", name="Both are true").click()
    other.reads("Conflict settled")
    me.press("Keep this one: backup-four")
    me.reads("Not settled")
    assert stored(demo, "backup-two").status == "verified"


def test_replacing_both_keeps_their_tags_and_expiry(browse, demo):
    edit(demo, stored(demo, "backup-two"), tags=["ops"])
    edit(demo, stored(demo, "backup-four"), tags=["night"], valid_until=datetime(2090, 1, 1, tzinfo=UTC))
    me = browse("editor", "conflicts/")
    conflict = me.page.locator("form", has_text="backups")
    conflict.get_by_text("Write a replacement").click()
    conflict.get_by_label("What is true instead").fill("Backups start at 03:00.")
    me.press("Replace both")
    me.reads("Conflict settled")
    new = demo.memories.get(content="Backups start at 03:00.")
    assert (set(new.tags), new.valid_until.year) == ({"ops", "night"}, 2090)


def test_evidence_sent_twice_is_added_once_and_can_be_removed(browse, demo):
    me = browse("editor", "memories/metrics-port/")
    me.unfold("Add evidence")
    me.page.locator("#id_evidence-ref").fill("runbok")
    me.press_twice("Add")
    me.reads("Evidence added")
    assert len(stored(demo, "metrics-port").evidence) == 1
    me.unfold("Change")
    me.press_twice("Remove")
    me.reads("Evidence removed")
    assert not stored(demo, "metrics-port").evidence


def test_a_change_of_case_alone_supersedes(browse, demo):
    remember(demo, "bluefish42", id="wifi", **TRUSTED)
    me = browse("editor", "add/?supersedes=wifi")
    save(me, "BlueFish42")
    me.reads("Added.")
    assert [one.content for one in ask(demo, "bluefish42").bundle] == ["BlueFish42"]


def test_the_graph_tells_memories_apart_and_draws_an_expired_one_as_out_of_recall(browse, demo):
    same_start = "The metrics collector listens on a second port"
    remember(demo, f"{same_start} in Leeds.", id="leeds")
    ended = {"age": timedelta(days=9), "valid_until": datetime.now(UTC) - timedelta(days=1)}
    remember(demo, f"{same_start} in York.", id="york", **ended)
    for memory_id in ("leeds", "york"):
        link_memories(demo, memory_id, "relates", "metrics-port")
    page = browse("editor", "graph/?memory=metrics-port").page
    expect(page.locator(".node.retired .strong")).to_contain_text("York")
    expect(page.locator(".node:not(.retired, .centre) .strong")).to_contain_text("Leeds")
