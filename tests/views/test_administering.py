from django.contrib.auth.models import User

from memory.access.permissions import find_token
from memory.curation import configure_ledger
from memory.views import stamp
from tests.ledgers import ask
from tests.views.test_editing import form_of

BASE = "/ledgers/demo/settings/"


def test_the_overview_counts_queues_and_verdicts(reviewer, demo):
    for query in ("gateway port", "laptops", "pizza"):
        ask(demo, query)
    context = reviewer.get("/ledgers/demo/").context
    assert context["sizes"] == {"live": 17, "drafts": 5, "proposals": 0, "corrected": 0, "stale": 1}
    assert context["days"][-1].counts == {"answered": 2, "disputed": 0, "related": 0, "nothing": 1}


def test_whoever_creates_a_ledger_administers_it(admin):
    assert "name" in admin.post("/ledgers/", {"name": "demo"}).context["form"].errors
    assert admin.post("/ledgers/", {"name": "ops"}).url == "/ledgers/ops/"
    assert admin.get("/ledgers/ops/settings/").status_code == 200


def test_settings_keep_their_history_and_store_only_what_changed(admin, demo):
    fields = form_of(admin.get(BASE, {"min_top_score": "0.1"}))
    assert "log_days" in admin.post(BASE, fields | {"log_days": 0}).context["form"].errors
    admin.post(BASE, fields)
    demo.refresh_from_db()
    change = demo.settings_changes.first()
    assert (change.actor, change.differences) == ("admin", {"min_top_score": [0.08, 0.1]})
    assert demo.settings == {"profile": "lexical", "min_top_score": 0.1}


def test_members_are_added_changed_and_removed_but_one_admin_stays(admin, demo):
    url = f"{BASE}members/"
    admin.post(url, {"username": "noor", "role": "editor"})
    assert not User.objects.get(username="noor").has_usable_password()
    admin.post(url, {"username": "reviewer", "role": "editor", "seen": stamp("reviewer")})
    admin.post(url, {"remove": "editor"})
    for change in ({"username": "admin", "role": "reviewer", "seen": stamp("admin")}, {"remove": "admin"}):
        assert "only admin" in admin.post(url, change).text
    roles = dict(demo.members.values_list("user__username", "role"))
    assert roles == {"admin": "admin", "noor": "editor", "reviewer": "editor"}


def test_a_token_is_shown_once_and_can_be_revoked(admin):
    url = f"{BASE}tokens/"
    secret = admin.post(url, {"name": "bot", "scope": "write"}).context["secret"]
    assert find_token(secret).scope == "write"
    assert secret not in admin.get(url).text
    admin.post(url, {"revoke": "bot"})
    assert find_token(secret) is None


def test_saving_does_not_undo_a_change_made_meanwhile(admin, demo):
    fields = form_of(admin.get(BASE))
    configure_ledger(demo, min_top_score=0.2)
    admin.post(BASE, fields | {"log_days": 60})
    demo.refresh_from_db()
    assert demo.settings == {"profile": "lexical", "min_top_score": 0.2, "log_days": 60}
