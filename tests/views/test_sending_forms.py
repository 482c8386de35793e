"""A form acts once, and only on what its page showed."""

import pytest
from django.test import Client

from memory.access.permissions import find_token
from memory.agent import ExciteRequest, excite
from memory.curation import (
    Correcting,
    configure_ledger,
    correct,
    create_token,
    link_memories,
    revoke_token,
    set_member,
)
from tests.ledgers import TRUSTED, edit, remember, stored
from tests.searching import everything_stored
from tests.views.conftest import PASSWORD
from tests.views.pages import form_on

BASE = "/ledgers/demo"
PORT = f"{BASE}/memories/metrics-port/"


def said(response):
    return [str(message) for message in response.context["messages"]]


def test_evidence_sent_twice_is_added_once_and_can_be_mended(editor, demo):
    before = stored(demo, "metrics-port").evidence
    send = form_on(editor.get(PORT), "Add\n")
    send(**{"evidence-ref": "runbok"})
    assert said(send(follow=True, **{"evidence-ref": "runbok"})) == ["Evidence added."]
    assert len(stored(demo, "metrics-port").evidence) == len(before) + 1
    change = f"{BASE}/change-evidence/metrics-port/"
    editor.post(change, {"number": len(before), "ref": "runbook"})
    assert stored(demo, "metrics-port").evidence[-1].ref == "runbook"
    editor.post(change, {"number": len(before), "remove": ""})
    assert stored(demo, "metrics-port").evidence == before


def test_an_edit_sent_twice_is_no_clash(editor, demo):
    send = form_on(editor.get(f"{BASE}/edit/metrics-port/"), "Save")
    assert [said(send(follow=True, content="Port 9200.")) for _ in range(2)] == [["Saved."]] * 2
    assert stored(demo, "metrics-port").version == 2


def test_a_token_asked_for_twice_shows_the_same_secret_and_stores_none(admin, demo):
    send = form_on(admin.get(f"{BASE}/settings/tokens/"), "Create token")
    first, second = (send(name="bot").context["secret"] for _ in range(2))
    assert (first, find_token(first).created_by, demo.tokens.count()) == (second, "admin", 1)
    assert first.lower() not in everything_stored()
    assert (
        form_on(admin.get(f"{BASE}/settings/tokens/"), "Create token")(name="two").context["secret"] != first
    )


def test_a_refused_form_can_be_sent_again(admin, demo):
    create_token(demo, "read", name="bot")
    send = form_on(admin.get(f"{BASE}/settings/tokens/"), "Create token")
    assert send(name="bot").status_code == 422
    revoke_token(demo, "bot")
    assert find_token(send(name="bot").context["secret"]).name == "bot"


def renew_token(demo, people):
    revoke_token(demo, "bot")
    create_token(demo, "read", name="bot")


@pytest.mark.parametrize(
    ("path", "saying", "sent", "meanwhile"),
    [
        (
            "add/?supersedes=metrics-port",
            "Save",
            {"content": "Port 1."},
            lambda demo, _: edit(demo, stored(demo, "metrics-port"), content="Port 2."),
        ),
        (
            "add/?supersedes=metrics-port",
            "Save",
            {"content": "Port 1."},
            lambda demo, _: remember(demo, "Port 2.", supersedes="metrics-port", **TRUSTED),
        ),
        (
            "memories/metrics-port/",
            "This memory",
            {"link-target": "backup-four"},
            lambda demo, _: edit(demo, stored(demo, "metrics-port"), content="Port 2."),
        ),
        (
            "conflicts/",
            "Database backups",
            {"way": "first"},
            lambda demo, _: link_memories(demo, "backup-four", "compatible", "backup-two"),
        ),
        (
            "settings/members/",
            "Remove editor",
            {"role": "admin"},
            lambda demo, people: set_member(demo, people["editor"], None),
        ),
        ("settings/tokens/", "Revoke bot", {"revoke": "bot"}, renew_token),
        (
            "working-sets/",
            "Clear",
            {"action": "clear"},
            lambda demo, _: excite(demo, ExciteRequest(query="laptops", session_key="s")),
        ),
    ],
    ids=[
        "supersede an edited memory",
        "supersede twice",
        "link",
        "conflict",
        "member",
        "token",
        "working set",
    ],
)
def test_a_stale_form_is_refused(admin, demo, people, path, saying, sent, meanwhile):
    create_token(demo, "read", name="bot")
    excite(demo, ExciteRequest(query="gateway port", session_key="s"))
    send = form_on(admin.get(f"{BASE}/{path}"), saying)
    meanwhile(demo, people)
    before = demo.memories.records(), list(demo.members.values()), list(demo.tokens.values())
    assert send(**sent).status_code == 409
    assert (demo.memories.records(), list(demo.members.values()), list(demo.tokens.values())) == before


def test_a_report_that_came_after_the_page_is_not_dismissed(editor, demo):
    correct(demo, Correcting(memory_ids=["metrics-port"], reason="First"))
    send = form_on(editor.get(PORT), "Dismiss")
    correct(demo, Correcting(memory_ids=["metrics-port"], reason="Second"))
    assert "Second" in send(follow=True, action="dismiss").text


def test_a_setting_that_another_admin_has_just_changed_is_not_overruled_unseen(admin, demo):
    send = form_on(admin.get(f"{BASE}/settings/"), "Save")
    configure_ledger(demo, log_days=5)
    refusal = send(log_days=60)
    assert "just set this to 5" in refusal.text
    form_on(refusal, "Save")()
    demo.refresh_from_db()
    assert demo.settings["log_days"] == 60


def test_what_was_typed_before_the_session_ended_survives_the_login(editor, demo):
    send = form_on(editor.get(f"{BASE}/add/"), "Save")
    editor.logout()
    login = send(content="The kiln fires on Mondays.")
    assert "kiln" not in everything_stored()
    form_on(form_on(login, "Log in")(username="editor", password=PASSWORD), "Send it")()
    assert demo.memories.last().content == "The kiln fires on Mondays."


def test_djangos_own_refusals_have_a_way_back(editor, people):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(people["editor"])
    refusals = [
        editor.get(f"{BASE}/bulk/"),
        editor.get("/accounts/logout/"),
        strict.post(f"{BASE}/add/", {"content": "Kiln"}),
    ]
    assert [(one.status_code, "your ledgers" in one.text) for one in refusals] == [
        (405, True),
        (405, True),
        (403, True),
    ]
    assert "Kiln" in refusals[2].text
