import pytest

from memory.demo import QUESTIONS
from tests.ledgers import ask, edit, remember, stored

URL = "/ledgers/demo/recall/"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def member(client, reviewer):
    client.force_login(reviewer)
    return client


def test_only_members_and_superusers_open_a_ledger(client, demo, reviewer, admin_user, django_user_model):
    urls = ["/ledgers/demo/", URL, ask(demo, "gateway").explain_url]
    assert all(client.get(url).url.startswith("/accounts/login/") for url in ["/", *urls])
    assert client.get(URL, headers=HTMX)["HX-Redirect"].startswith("/accounts/login/")
    outsider = django_user_model.objects.create_user("otto")
    for user, status in [(outsider, 404), (reviewer, 200), (admin_user, 200)]:
        client.force_login(user)
        assert [client.get(url, follow=True).status_code for url in urls] == [status] * 3
        assert ("/ledgers/demo/" in client.get("/").text) == (status == 200)


def test_the_demo_questions_show_every_verdict(member):
    verdicts = [member.get(URL, {"q": question}).context["trace"].verdict for question in QUESTIONS]
    assert verdicts == ["answered", "answered", "disputed", "answered", "related", "nothing"]


def test_a_shared_link_gets_the_whole_page_and_htmx_only_the_result(member):
    whole, part = (member.get(URL, {"q": "gateway port"}, headers=headers).text for headers in ({}, HTMX))
    assert all("8471" in html and "Relevance × provenance" in html for html in (whole, part))
    assert ("<html" in whole, "<html" in part) == (True, False)


def test_the_permanent_link_shows_the_memory_as_it_stood(member, demo):
    url = ask(demo, "gateway port").explain_url
    edit(demo, stored(demo, "gateway-address"), content="llm-gateway moved to port 9000.")
    html = member.get(url).text
    assert ("8471" in html, "9000" in html) == (True, False)


def test_markup_stays_text(member, demo):
    markup = '<img src=x onerror="zebra()">'
    remember(demo, f"zebra {markup} zebra", id=markup, subject=markup, tags=[markup])
    html = member.get(URL, {"q": f"zebra {markup}", "user_id": markup}).text
    assert "<mark>zebra</mark>" in html
    assert "<img src=x" not in html
    assert 'onerror="' not in html


@pytest.mark.parametrize("query", ["x" * 2001, "a\x00b", "  "])
def test_a_bad_question_gets_a_message(member, query):
    response = member.get(URL, {"q": query})
    assert response.status_code == 422
    assert "query: " in response.text
