import pytest
from django.test import Client

from bench.jobs import TRACE_JSON
from bench.models import BenchRun
from memory.agent import ExciteRequest, excite
from memory.curation import Correcting, correct, create_token, link_memories
from memory.retrieval.output.log import read_log
from tests.ledgers import ask, edit, remember
from tests.views.conftest import PASSWORD
from tests.views.routes import PUBLIC, ROLES, url_patterns, urls

RANKS = ["outsider", "reviewer", "editor", "admin"]


def every_url(ledger, memory_id, query):
    recall_id = ask(ledger, query).recall_id
    run = BenchRun.objects.create(suite="core", profile="lexical", total=1)
    trace = TRACE_JSON.dump_python(read_log(ledger, recall_id), mode="json")
    run.cases.create(case_id="kw-1", relevant_ids=[], right=False, trace=trace)
    batch = ledger.imports.create(name=query, state="failed", error=query)
    return urls(import_id=batch.pk, recall_id=recall_id, memory_id=memory_id, run_key=run.pk, case_id="kw-1")


def test_every_url_has_a_rule():
    assert {name for name, _ in url_patterns()} == ROLES.keys() | PUBLIC


def test_a_visitor_is_sent_to_the_login_page(client, demo):
    for name, url in every_url(demo, "gateway-address", "gateway").items():
        if name not in PUBLIC:
            assert {send(url).url.partition("?")[0] for send in (client.get, client.post)} == {
                "/accounts/login/"
            }
    assert client.get("/", headers={"HX-Request": "true"})["HX-Redirect"].startswith("/accounts/login/")


@pytest.mark.parametrize("role", RANKS)
def test_each_role_reaches_exactly_its_urls(client_of, demo, role):
    client, everything = client_of(role), every_url(demo, "gateway-address", "gateway")
    for name, needed in ROLES.items():
        for send, needs in zip((client.get, client.post), needed, strict=True):
            status = send(everything[name]).status_code
            if needs is None:
                assert status == 405, name
            elif RANKS.index(role) >= RANKS.index(needs):
                # An empty form is refused, but for what it says rather than for who sent it.
                assert status in (200, 302, 422) or (name, status) == ("unlink", 404), name
            else:
                hidden = role == "outsider" and everything[name].startswith("/ledgers/demo/")
                assert status == (404 if hidden else 403), name


def test_a_role_holds_for_one_ledger_only(admin, ledger):
    recall_id = ask(ledger, "anything").recall_id
    assert admin.get("/ledgers/team/").status_code == 404
    assert admin.get(f"/ledgers/demo/recalls/{recall_id}/").status_code == 404
    assert "/ledgers/team/" not in admin.get("/").text


def test_a_superuser_administers_every_ledger(client, demo, django_user_model):
    client.force_login(django_user_model.objects.create_superuser("root"))
    assert client.get("/ledgers/demo/settings/").status_code == 200


def test_a_post_needs_its_csrf_token(people):
    client = Client(enforce_csrf_checks=True)
    client.force_login(people["editor"])
    assert (
        client.post("/ledgers/demo/bulk/", {"action": "archive", "memory": "1:metrics-port"}).status_code
        == 403
    )


def test_login_is_throttled_by_name_and_address(client, people):
    def log_in(name, password, address="127.0.0.1"):
        return client.post("/accounts/login/", {"username": name, "password": password}, REMOTE_ADDR=address)

    assert [log_in("editor", "guess").status_code for _ in range(5)] == [200] * 4 + [429]
    assert log_in("editor", PASSWORD).status_code == 429
    assert (
        log_in("reviewer", PASSWORD).status_code == log_in("editor", PASSWORD, "127.0.0.2").status_code == 302
    )


def test_markup_stays_text_on_every_page(admin, demo):
    markup = '"><img src=x onerror=zebra()>'
    fields = {"subject": markup, "tags": [markup], "source_agent": markup, "metadata": {markup: markup}}
    first = remember(demo, f"zebra {markup} one", id=markup, evidence=[markup], status="verified", **fields)
    edit(demo, first, content=f"zebra {markup} two", reason=markup)
    remember(demo, f"zebra {markup} three", **fields)
    link_memories(demo, markup, "relates", "metrics-port")
    create_token(demo, "read", name=markup)
    excite(demo, ExciteRequest(query="zebra", session_key=markup, user_id=markup))
    correct(demo, Correcting(memory_ids=[markup], reason=markup))
    everything = every_url(demo, markup, f"zebra {markup}")
    admin.post(everything["label"], {"memory": markup})

    parameters = dict.fromkeys(["find", "memory", "question", "supersedes"], markup) | {"q": "zebra"}
    shown = 0
    for name in (name for name, (reads, _) in ROLES.items() if reads and not name.startswith("export")):
        for response in (admin.get(everything[name]), admin.get(everything[name], parameters)):
            assert "<img src=x" not in response.text, name
            assert response["Content-Security-Policy"].startswith("default-src 'self';")
            shown += "&lt;img" in response.text
    assert shown >= 20
