"""Each role's journey in Chromium, against `serve` with its worker and the real models."""

import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.processes import finish
from tests.views.browser import Visitor

MEMBERS = """
from django.contrib.auth.models import User
from memory.curation import get_ledger, set_member
for role in ("reviewer", "editor", "admin"):
    set_member(get_ledger("demo"), User.objects.create_user(f"the-{role}", password="correct horse"), role)
"""


@pytest.fixture(scope="module")
def site(chromium, installation):
    emr = installation()
    with emr.serving("--demo") as (url, _):
        finish(emr.start_script(MEMBERS))
        yield url, chromium


@pytest.fixture
def visit(site):
    url, browser = site
    with browser.new_context(base_url=url) as context:
        visitor = Visitor(context.new_page())

        def visit(role):
            visitor.page.goto("/")
            visitor.log_in(f"the-{role}", "correct horse")
            visitor.follow("demo")
            return visitor

        yield visit
        assert visitor.problems == []


def test_a_reviewer_asks_probes_and_labels(visit):
    me = visit("reviewer")
    page = me.page
    me.follow("Recall")
    page.evaluate("window.sameDocument = true")
    me.fill("Question or task", "Where does llm-gateway run, and on which port?")
    page.keyboard.press("Enter")
    me.sees("8471")
    page.keyboard.press("r")
    me.sees("Labelled by the-reviewer: should return gateway-address")

    page.keyboard.press("2")
    expect(page.locator("#label-status")).not_to_contain_text("gateway-address")
    page.keyboard.press("1")
    expect(page.locator("#label-status")).to_contain_text(re.compile(r"should return \S+, \S+"))
    page.get_by_text("The figures").first.click()
    me.sees("It seems to hold the answer")

    me.fill("Question or task", "pizza dough")
    me.press("Recall")
    expect(page.locator(".verdict h2")).to_have_text("Nothing")
    assert page.evaluate("window.sameDocument")
    page.go_back()
    expect(page.locator(".verdict h2")).to_have_text("Answered")

    me.follow("Why not another?")
    me.fill("Find a memory by its words or id", "Fridays")
    expect(page.locator("#picked li")).to_have_count(1)
    me.follow("Releases go out on Fridays.")
    me.sees("remove the link that supersedes it")
    me.follow("Try other settings")
    page.get_by_label("Least relevance").fill("1")
    page.get_by_label("Semantic threshold").fill("1")
    page.get_by_label("Lexical threshold").fill("1")
    me.sees("Lost")

    me.follow("Log")
    me.sees("pizza dough")
    expect(page.locator("#rows").get_by_role("link", name="Where does llm-gateway run")).to_have_count(1)
    me.follow("Labels")
    me.sees("gateway-address")
    me.follow("Run and tune")
    me.sees("too few labels")


def test_a_reviewer_sees_the_whole_ledger(visit):
    me = visit("reviewer")
    page = me.page
    me.follow("Users")
    me.sees("ana")
    page.get_by_role("link", name="ana", exact=True).click()
    me.sees("What an agent is told")
    me.fill("Ask as their agent would", "Which editor do I use?")
    me.press("Recall")
    me.follow("Why not another?")
    page.go_back()
    me.sees("This link expires on")
    me.press("Keep it")
    me.follow("On the map")
    me.sees("which the cross marks")
    me.follow("Show the map without it")
    page.get_by_label("Colour by").select_option("use")
    me.press("Show")
    me.sees("Never served")
    page.locator(".map a circle").last.click()
    me.sees("Provenance")
    me.follow("Timeline")
    me.sees("learned")
    me.follow("The ledger as it stood")
    me.sees("at the end of")
    me.follow("Log")
    me.fill("Search", "which editor")
    me.press("Filter")
    expect(page.locator("#rows tbody tr")).to_have_count(1)


def test_an_editor_links_by_search_mends_evidence_and_outlives_a_session(visit):
    me = visit("editor")
    page = me.page
    page.goto("/ledgers/demo/memories/laptop-refresh/")
    page.get_by_text("Add a link").click()
    me.fill("Find the other memory", "birthday")
    expect(page.locator("#linkable li")).to_have_count(1)
    page.get_by_role("radio").check()
    me.sees("birthday")
    page.get_by_role("button", name="Link", exact=True).click()
    page.get_by_text("Add evidence").click()
    page.locator("#id_evidence-ref").fill("polcy")
    page.get_by_role("button", name="Add", exact=True).dblclick()
    me.sees("Evidence added")
    expect(page.locator("input[name=ref][value=polcy]")).to_have_count(1)
    page.get_by_text("Change", exact=True).last.click()
    page.locator("input[name=ref]").last.fill("policy")
    me.sees("Remove")
    page.get_by_role("button", name="Save").last.click()
    me.sees("Evidence changed")

    me.follow("Supersede…")
    me.fill("Content", "Laptops are replaced every four years.")
    page.context.clear_cookies(name="sessionid")
    me.press("Save")
    me.sees("Your session ended")
    me.problems.clear()
    me.log_in("the-editor", "correct horse")
    me.sees("every four years")
    me.press("Send it")
    me.sees("Added.")


def test_an_editor_edits_settles_and_forgets(visit):
    me = visit("editor")
    page = me.page
    me.follow("Memories")
    me.fill("Search", "metrics")
    me.sees("1 memory")
    me.follow("The metrics collector")
    page.keyboard.press("e")
    me.fill("Content", "The metrics collector listens on port 9200 on every host.")
    me.sees("Cancel")
    me.press("Save")
    me.sees("Restore version 1")
    me.press("Forget…")
    me.sees("Forget 1 memory?")
    me.press("Forget for good")
    me.sees("Forgot 1 memory")

    me.follow("Drafts")
    page.get_by_label("Select all on this page").check()
    page.get_by_label("Select logs-fourteen").uncheck()
    me.press("Verify")
    expect(page.locator("#rows")).to_contain_text("1 memory")

    me.follow("Conflicts")
    me.sees("Keep this one")
    me.press("Keep this one: backup-four")
    me.sees("Conflict settled")
    me.follow("Graph")
    me.follow("llm-gateway runs on")
    me.sees("osprey-vpn")


def test_an_editor_imports_exports_and_undoes(visit, tmp_path):
    me = visit("editor")
    me.follow("Memories")
    me.follow("Import")
    me.sees("Nothing is written")
    # Large enough to go to the worker.
    rows = "".join(f"Locker {number} holds {'a crate and ' * 20}a map.;0,7\n" for number in range(150))
    (path := tmp_path / "lockers.csv").write_text(f"Content;Confidence\n{rows}Bad;7\n")
    me.page.get_by_label("A file").set_input_files(path)
    me.press("Preview")
    me.sees("line 152")
    me.press("Import 150, and skip the rejected")
    me.sees("150 added")

    me.follow("See the memories")
    with me.page.expect_download() as download:
        me.page.get_by_role("link", name="CSV").click()
    assert download.value.path().read_text().count("Locker") == 150
    me.follow("Import")
    me.follow("lockers.csv")
    me.page.get_by_text("Undo this import").click()
    me.press("Undo for good")
    me.sees("Memories deleted: 150")
    me.follow("Working sets")
    me.sees("No session is live")


def test_an_editor_maps_a_column_and_keeps_a_zipped_folder_in_step(visit, tmp_path):
    me = visit("editor")

    def upload(path):
        me.follow("Memories")
        me.follow("Import")
        me.page.get_by_label("A file").set_input_files(path)
        me.press("Preview")

    (sheet := tmp_path / "guests.csv").write_text(
        "Our guests,,\nName,Note,Host\nAna,Vegan,li\nAna,Vegan,li\n"
    )
    upload(sheet)
    me.page.get_by_label("Host").select_option("user_id")
    me.press("Preview again")
    me.sees("user_id: li")
    me.press("Discard")

    versions = ("- Lives in Leeds\n- Keeps bees\n- ~~Smokes~~", "- Lives in York")
    for number, bullets in enumerate(versions):
        with ZipFile(tmp_path / f"family{number}.zip", "w") as archive:
            archive.writestr("family/dad.md", f"# Dad\n{bullets}")
            archive.writestr("family/dad.jpg", "")
    upload(tmp_path / "family0.zip")
    me.sees("is struck out")
    me.press("Import 2")
    upload(tmp_path / "family1.zip")
    me.page.get_by_label("Keep in step with").select_option(index=1)
    me.press("Preview again")
    me.sees("To be archived")
    me.press("Make these changes")
    me.sees("1 archived")


def test_an_editor_follows_and_confirms_a_changed_fact(visit, tmp_path):
    me = visit("editor")
    rows = [
        f"Takes {dose} mg of ramipril daily,{day}" for dose, day in ((5, "2025-01-10"), (10, "2025-09-01"))
    ]
    rows += ["Ilse bought her flat in 2021.,2025-01-10", "Ilse purchased her flat in 2021.,2025-02-10"]
    (path := tmp_path / "doses.csv").write_text("\n".join(["content,created at", *rows]))
    me.follow("Memories")
    me.follow("Import")
    me.page.locator("#files").set_input_files(path)
    me.press("Preview")
    me.press("Import 4")

    me.follow("Recall")
    me.fill("Question or task", "What dose of ramipril do I take?")
    me.press("Recall")
    me.sees("Takes 10 mg")
    me.page.get_by_label("As of").fill("2025-06-01")
    me.press("Recall")
    expect(me.page.locator("#result")).not_to_contain_text("Takes 10 mg")
    me.sees("Takes 5 mg")

    me.follow("Updates")
    me.sees("Takes 5 mg")
    me.page.get_by_role("row", name="Takes 5 mg").get_by_role("button", name="Accept").click()
    expect(me.page.locator("#queue")).not_to_contain_text("Takes 5 mg")
    me.follow("Said twice")
    me.page.get_by_role("row", name="Ilse").get_by_role("checkbox").check()
    me.sees("Ilse purchased")
    me.press("Merge")
    expect(me.page.locator("#queue")).not_to_contain_text("Ilse")
    me.follow("Memories")
    me.follow("Takes 10 mg")
    me.sees("Takes 5 mg")


def test_an_admin_sets_up_and_watches_a_benchmark(visit):
    me = visit("admin")
    page = me.page
    me.sees("Verdicts in the last 14 days")
    me.follow("Settings")
    me.fill("Days that recalls are logged", "7")
    me.press("Save")
    me.sees("Days that recalls are logged30 7")
    me.follow("Members")
    me.fill("Username", "noor")
    me.press("Add member")
    me.sees("this link to set a password")
    me.follow("Tokens")
    me.fill("Name", "bot")
    page.get_by_role("button", name="Create token").dblclick()
    me.sees("Copy the token now")
    secret = page.locator(".secret").inner_text()
    page.reload()
    expect(page.locator(".secret")).to_have_text(secret)
    page.get_by_text("Revoke…").click()
    me.press("Revoke bot")
    me.sees("Revoked bot")
    me.follow("Rename or delete")
    me.sees("Delete for good")

    me.follow("Benchmarks")
    me.sees("No runs yet")
    me.press("Run")
    expect(page.locator("#run")).to_contain_text(re.compile(r"Running: [1-9]\d* of 260"), timeout=120_000)
    expect(page.locator("#run")).to_contain_text("Safety gates", timeout=240_000)
    me.sees("Calibration")
    page.locator("details[open] li a").first.click()
    me.sees("It should have")


def test_failures_are_shown(visit):
    me = visit("reviewer")
    me.follow("Recall")
    me.fill("Question or task", "   ")
    me.press("Recall")
    me.sees("query: ")
    me.page.context.set_offline(True)
    me.press("Recall")
    expect(me.page.locator("#request-failed")).to_contain_text("could not be reached")
    me.problems.clear()
