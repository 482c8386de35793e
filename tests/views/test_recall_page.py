import pytest

from memory.curation import configure_ledger
from memory.demo import QUESTIONS
from tests.ledgers import ask, edit, remember, stored

URL = "/ledgers/demo/recall/"
HTMX = {"HX-Request": "true"}


def test_the_demo_questions_show_every_verdict(reviewer, demo, models):
    configure_ledger(demo, profile="semantic")
    verdicts = [reviewer.get(URL, {"q": question}).context["trace"].verdict for question in QUESTIONS]
    assert verdicts == [*["answered"] * 4, "disputed", "answered", "related", "nothing"]


def test_the_page_says_which_mode_was_chosen_and_takes_another(reviewer, demo, models):
    configure_ledger(demo, profile="semantic")
    asked = {"q": "Schedule the next release for Friday evening"}
    chosen, forced = reviewer.get(URL, asked), reviewer.get(URL, asked | {"mode": "answer"})
    assert "deploys-tuesday" in [one.memory.id for one in chosen.context["trace"].served]
    assert "a task or a remark" in chosen.text
    assert (chosen.context["trace"].mode, forced.context["trace"].mode) == ("context", "answer")
    assert "a task or a remark" not in forced.text


def test_a_shared_link_gets_the_whole_page_and_htmx_only_the_result(reviewer):
    whole, part = (reviewer.get(URL, {"q": "gateway port"}, headers=headers).text for headers in ({}, HTMX))
    assert all("8471" in html and "Relevance × provenance" in html for html in (whole, part))
    assert ("<html" in whole, "<html" in part) == (True, False)


def test_the_permanent_link_shows_the_memory_as_it_stood(reviewer, demo):
    url = ask(demo, "gateway port").explain_url
    edit(demo, stored(demo, "gateway-address"), content="llm-gateway moved to port 9000.")
    html = reviewer.get(url).text
    assert ("8471" in html, "9000" in html) == (True, False)


@pytest.mark.parametrize("query", ["x" * 2001, "a\x00b", "  "])
def test_a_bad_question_gets_a_message(reviewer, query):
    response = reviewer.get(URL, {"q": query})
    assert response.status_code == 422
    assert response.context["error"].code == "invalid"


@pytest.mark.parametrize(
    ("memory_id", "advice"),
    [
        ("metrics-port", "“Lexical threshold” at 0.1"),
        ("deploys-friday", "remove the link that supersedes it"),
        ("tomas-birthday", "reworded"),
        ("gateway-address", "it was served"),
    ],
)
def test_why_not_says_what_would_change_it(reviewer, demo, memory_id, advice):
    url = ask(demo, "Where does llm-gateway run, and on which port?").explain_url
    assert advice in reviewer.get(f"{url}why-not/", {"memory": memory_id}).text


def test_why_not_offers_nothing_of_another_user(reviewer, demo):
    url = ask(demo, "code examples").explain_url + "why-not/"
    assert "ana-editor" not in reviewer.get(url, {"find": "examples"}).text
    assert reviewer.get(url, {"memory": "ana-editor"}).status_code == 404


def test_what_if_changes_the_bundle_and_saves_nothing(reviewer, demo):
    url = ask(demo, "Where does llm-gateway run, and on which port?").explain_url
    page = reviewer.get(f"{url}what-if/", {"min_top_query_alignment": 0.1, "relevance_band": 1})
    assert page.context["changed"] == {"metrics-port"}
    demo.refresh_from_db()
    assert (demo.settings, demo.recalls.count()) == ({"profile": "lexical"}, 1)


def test_the_log_filters_and_lists_gaps_until_they_are_answered(reviewer, demo):
    for query in ("Where is the ukulele?", "ukulele where", "gateway port", "pizza"):
        ask(demo, query)
    reviewer.get(URL, {"q": "gateway"})

    def page(**filters):
        return reviewer.get("/ledgers/demo/recalls/", filters).context

    assert [len(page(**one)["page"]) for one in ({}, {"verdict": "nothing"}, {"asked_by": "reviewer"})] == [
        5,
        3,
        1,
    ]
    assert [len(page(**one)["page"]) for one in ({"since": "2000-01-01"}, {"until": "2000-01-01"})] == [5, 0]
    assert [(recall.request["query"], times) for recall, times in page()["gaps"]] == [("ukulele where", 2)]
    remember(demo, "The ukulele is in the attic.")
    ask(demo, "Where is my ukulele?")
    assert page()["gaps"] == []


def test_candidates_that_the_reader_skipped_are_listed_below_the_gate(reviewer, demo, models):
    configure_ledger(demo, profile="semantic")
    page = reviewer.get(URL, {"q": "Which port does llm-gateway use?"})
    assert "metrics-port" in [memory.id for memory in page.context["unread"]]
    assert page.text.index("8471") < page.text.index("The gate:") < page.text.index("9102")
