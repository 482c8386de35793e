"""Members, tokens, the ledger itself and the error pages, in Chromium."""

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from memory.curation import create_token, revoke_token, set_member
from memory.models import Ledger
from memory.views import timeline
from tests.ledgers import remember
from tests.searching import everything_stored
from tests.views.conftest import PASSWORD

MEMBERS, NEW_PASSWORD = "settings/members/", "a longer horse"


def choose_password(me, button):
    me.fill("New password:", NEW_PASSWORD)
    me.fill("New password confirmation:", NEW_PASSWORD)
    me.double_click(button)


def role_of(ledger, username):
    return ledger.members.filter(user__username=username).values_list("role", flat=True).first()


def test_a_ledger_is_renamed_and_deleted_only_as_it_was_seen(browse, demo):
    me = browse("admin", "settings/ledger/")
    me.fill("New name", "ops")
    me.press_twice("Rename")
    me.reads("Renamed to ops")
    me.fill("Type the ledger's name to confirm", "demo")
    me.press("Delete for good")
    me.reads("Nothing was deleted")
    remember(demo, "Written meanwhile.")
    me.fill("Type the ledger's name to confirm", "ops")
    me.press("Delete for good")
    me.sees("has changed since you loaded the page")
    me.follow("Back to the page")
    me.fill("Type the ledger's name to confirm", "ops")
    me.press_twice("Delete for good")
    me.reads("Deleted ops")
    assert (Ledger.objects.exists(), "gateway" in everything_stored()) == (False, False)


def test_a_link_replaces_a_lost_password_once_and_lifts_the_lock(browse):
    member, me = browse(None), browse("admin", MEMBERS)
    for _ in range(5):
        with member.page.expect_navigation():
            member.log_in("editor", "guess")
    member.reads("Too many attempts")
    me.follow("Password link for editor")
    link = me.page.locator(".secret").inner_text()
    member.page.goto(link)
    choose_password(member, "Set it")
    member.reads("The password is set")
    member.log_in("editor", NEW_PASSWORD)
    member.reads("Ledgers")
    member.page.goto(link)
    member.reads("This link no longer works")


def test_superusers_are_marked_and_no_link_opens_more_than_its_admin_can(browse, people, demo, ledger):
    set_member(ledger, people["editor"], "reviewer")
    set_member(demo, User.objects.create_superuser("root"), "reviewer")
    me = browse("admin", MEMBERS)
    me.reads("root superuser")
    for username in ("editor", "root"):
        expect(me.page.get_by_label(f"Password link for {username}")).to_have_count(0)
    me.page.goto(f"{MEMBERS}?link=editor")
    me.reads("Ask a superuser")


def test_a_new_member_sent_twice_still_gets_a_link(browse):
    me = browse("admin", MEMBERS)
    me.fill("Username", "noor")
    me.press_twice("Add member")
    me.reads("Made an account for noor")
    me.page.reload()
    me.page.goto(me.page.locator(".secret").inner_text())
    me.reads("A password for noor")


@pytest.mark.parametrize(
    ("typed", "question", "before", "answer"),
    [
        ("Outsider", "already exists", None, "Add outsider as reviewer"),
        ("EDITOR", "already a member", "editor", "Change editor to reviewer"),
    ],
)
def test_an_account_that_exists_is_asked_about(browse, demo, typed, question, before, answer):
    me = browse("admin", MEMBERS)
    me.fill("Username", typed)
    me.press("Add member")
    me.reads(question)
    assert role_of(demo, typed.lower()) == before
    me.press(answer)
    me.reads("is now reviewer")


def test_a_removed_member_loses_their_tokens_and_a_stale_page_does_not_bring_them_back(browse, demo):
    create_token(demo, "read", name="theirs", by="editor")
    me, stale = browse("admin", MEMBERS), browse("admin", MEMBERS)
    me.page.locator("li", has_text="Remove editor").get_by_text("Remove…").click()
    me.press("Remove editor")
    me.reads("Revoked theirs")
    stale.page.locator("li", has_text="Remove editor").get_by_role("button", name="Change").click()
    stale.reads("has changed since you loaded the page")
    assert role_of(demo, "editor") is None


def test_a_revoked_tokens_name_is_used_again_and_its_secret_is_not_shown_again(browse, demo):
    me = browse("admin", "settings/tokens/")
    me.fill("Name", "bot")
    me.press_twice("Create token")
    me.reads("Copy the token now")
    me.reads(f"{demo.tokens.get().created_at:%Y} by admin")
    revoke_token(demo, "bot")
    me.page.reload()
    me.reads("has since been revoked")
    me.fill("Name", "bot")
    me.press("Create token")
    me.reads("Copy the token now")


def test_a_changed_password_is_confirmed(browse):
    me = browse("editor", "/accounts/password/")
    me.fill("Old password:", PASSWORD)
    choose_password(me, "Change it")
    me.reads("Your password is changed")


def test_error_pages_are_styled_and_have_a_way_back(browse, monkeypatch):
    monkeypatch.setattr(timeline, "_days", None)
    me = browse("editor")
    for path, status in (("settings/", 403), ("bulk/", 405), ("timeline/", 500)):
        assert me.page.goto(path).status == status
        expect(me.page.locator("header")).to_have_css("border-bottom-style", "solid")
        me.follow("your ledgers")
        expect(me.page.locator("footer")).to_contain_text("times are in UTC")
