"""Members, their passwords, and the ledger itself."""

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client

from memory.curation import create_token, set_member
from memory.models import Ledger
from tests.ledgers import ask
from tests.searching import everything_stored
from tests.views.pages import form_on

MEMBERS = "/ledgers/demo/settings/members/"
NEW = dict.fromkeys(["new_password1", "new_password2"], "a longer horse")


def link_for(admin, username):
    return admin.get(MEMBERS, {"link": username}).context["link"]["url"]


def use(link):
    visitor = Client()
    page = visitor.get(link, follow=True)
    return page.context["validlink"] and visitor.post(page.request["PATH_INFO"], NEW).status_code == 302


def test_a_link_sets_a_password_once_and_lifts_the_lock(admin):
    def log_in(password):
        return Client().post("/accounts/login/", {"username": "editor", "password": password}).status_code

    assert [log_in("guess") for _ in range(5)][-1] == 429
    link = link_for(admin, "editor")
    assert (use(link), use(link), log_in("a longer horse")) == (True, False, 302)


def test_no_link_opens_what_its_admin_cannot(admin, people, ledger, demo):
    link = link_for(admin, "editor")
    set_member(ledger, people["editor"], "reviewer")
    set_member(demo, User.objects.create_superuser("root"), "reviewer")
    assert not use(link)
    assert [admin.get(MEMBERS, {"link": name}).status_code for name in ("editor", "root", "outsider")] == [
        403,
        403,
        404,
    ]
    assert "superuser</span>" in admin.get(MEMBERS).text


@pytest.mark.parametrize(("typed", "before"), [("Outsider", None), ("REVIEWER", "reviewer")])
def test_an_account_that_exists_is_asked_about(admin, demo, typed, before):
    role = demo.members.filter(user__username=typed.lower()).values_list("role", flat=True)
    question = admin.post(MEMBERS, {"username": typed, "role": "editor"})
    assert role.first() == before
    form_on(question, "already")()
    assert role.first() == "editor"


def test_removing_a_member_offers_to_revoke_their_tokens(admin, demo):
    create_token(demo, "read", name="theirs", by="editor")
    create_token(demo, "read", name="others", by="admin")
    form_on(admin.get(MEMBERS), "Also revoke the 1 token that they made\n            Remove editor")(
        remove="editor"
    )
    assert [one.name for one in demo.tokens.filter(revoked_at=None)] == ["others"]


def test_a_ledger_is_renamed_and_deleted_whole(admin, demo, ledger):
    ask(demo, "Where does llm-gateway run?")
    page = "/ledgers/{}/settings/ledger/"
    assert admin.post(page.format("demo"), {"action": "rename", "name": ledger.name}).status_code == 422
    assert admin.post(page.format("demo"), {"action": "rename", "name": "ops"}).url == page.format("ops")
    assert admin.post(page.format("ops"), {"action": "delete", "confirm": "demo"}).status_code == 422
    admin.post(page.format("ops"), {"action": "delete", "confirm": "ops"})
    assert (list(Ledger.objects.all()), "gateway" in everything_stored()) == ([ledger], False)


def test_the_commands_rename_and_delete(demo):
    call_command("rename_ledger", "demo", "ops")
    with pytest.raises(CommandError, match="Nothing was deleted"):
        call_command("delete_ledger", "ops", "--confirm", "demo")
    call_command("delete_ledger", "ops", "--confirm", "ops")
    assert not Ledger.objects.exists()
