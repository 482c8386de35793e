"""What a reviewer reads about a recall must be true of that recall."""

import re
from html import unescape

import pytest

from memory.curation import archive_memory, configure_ledger, forget_memory
from memory.retrieval import digits_apart
from tests.ledgers import TRUSTED, ask, edit, remember, stored
from tests.views.pages import form_on

BASE = "/ledgers/demo"


def test_naming_a_memory_replaces_right_and_naming_another_adds_to_it(reviewer, demo):
    url = ask(demo, "gateway port").explain_url + "label/"
    for choice in ({"judgement": "right"}, {"memory": "metrics-port"}, {"memory": "osprey-vpn"}):
        reviewer.post(url, choice)
    assert {one.public_id for one in demo.labels.get().relevant.all()} == {"metrics-port", "osprey-vpn"}
    assert "<html" not in reviewer.post(url, headers={"HX-Request": "true"}).text


def test_a_runner_up_is_shown_as_it_was_and_the_recall_can_be_kept(reviewer, demo):
    configure_ledger(demo, profile="semantic")
    url = ask(demo, "Where does llm-gateway run?").explain_url
    runner_up = reviewer.get(url).context["unread"][0]
    edit(demo, runner_up, content="Rewritten since.")
    page = reviewer.get(url)
    assert (page.context["unread"][0].content, "This link expires on" in page.text) == (
        runner_up.content,
        True,
    )
    assert "This recall is kept" in form_on(page, "Keep it")(follow=True).text
    assert demo.recalls.get().is_kept


def test_why_not_says_what_did_not_exist_or_differed_and_hints_at_other_users(reviewer, demo):
    url = ask(demo, "kiln").explain_url + "why-not/"
    remember(demo, "The kiln is hot.", id="kiln")
    edit(demo, stored(demo, "metrics-port"), content="The kiln has a port.")
    causes = {"kiln": "did not exist yet", "metrics-port": "has changed since"}
    for memory_id, cause in causes.items():
        page = reviewer.get(url, {"memory": memory_id}).text
        assert (cause in page, "Ask again" in page, "reworded" in page) == (True, True, False)
    assert "For user" in reviewer.get(url, {"find": "examples"}).text


@pytest.mark.parametrize("profile", ["lexical", "semantic"])
def test_advice_on_settings_works_when_it_is_followed(reviewer, demo, profile):
    configure_ledger(demo, profile=profile)
    followed = 0
    for query in ("Which port does the gateway use for metrics?", "When do backups and releases happen?"):
        url = ask(demo, query).explain_url
        for memory in demo.memories.visible_to(None):
            page = reviewer.get(f"{url}why-not/", {"memory": memory.public_id})
            if link := re.search(r'href="([^"]+)">Try those', page.text):
                tried = reviewer.get(unescape(link[1])).context["tried"]
                assert memory.public_id in [one.memory.id for one in tried.served]
                followed += 1
    assert followed


def test_what_if_starts_from_the_recalls_own_profile(reviewer, demo):
    configure_ledger(demo, profile="semantic")
    page = reviewer.get(ask(demo, "gateway", profile="lexical").explain_url + "what-if/")
    assert {page.context[side].settings.profile for side in ("current", "tried")} == {"lexical"}


def test_who_and_when_are_different_questions(reviewer, demo):
    for query in ("Who lit the kiln?", "When was the kiln lit?", "When was the kiln lit"):
        ask(demo, query)
    assert [
        (one.request["query"][:4], times) for one, times in reviewer.get(f"{BASE}/recalls/").context["gaps"]
    ] == [("When", 2)]


def test_the_log_is_searched_by_words_id_and_user(reviewer, demo):
    wanted = ask(demo, "Zoë's KILN temperature", user_id="42").recall_id
    ask(demo, "kiln door")
    for search in ({"q": "kiln ZOË"}, {"q": wanted}, {"q": wanted[:8]}, {"user_id": "42"}):
        assert [str(one.pk) for one in reviewer.get(f"{BASE}/recalls/", search).context["page"]] == [wanted]


def test_next_skips_a_recall_whose_question_was_erased(reviewer, demo):
    kept = ask(demo, "pizza")
    ask(demo, stored(demo, "laptop-refresh").content)
    forget_memory(demo, "laptop-refresh")
    assert reviewer.get(f"{BASE}/recalls/next/").url == kept.explain_url


def test_a_trial_recommends_no_loss_and_lists_what_it_left_out(admin, demo):
    def label(query, **choice):
        admin.post(ask(demo, query).explain_url + "label/", choice)

    # Half-matching questions should abstain in the tuning half, and are answerable in the other.
    for n in range(30):
        remember(demo, f"The kiln{n} has a lid{n}.", id=f"k{n}", **TRUSTED)
        label(f"kiln{n} lid{n}" + f" hinge{n}" * (n % 2), memory=f"k{n}")
        label(f"kiln{n} lid{n} door{n}" if n % 2 == 0 else f"pizza{n}", judgement="abstain")
    label("laptops", judgement="right")
    archive_memory(demo, "laptop-refresh")
    page = admin.get(f"{BASE}/labels/trial/")
    trial = page.context["trial"]
    assert (trial.enough, trial.suggested > trial.saved, trial.gain < 0) == (True, True, True)
    assert ("settings page" in page.text, "have left recall" in page.text) == (False, True)


@pytest.mark.parametrize(("value", "shown"), [(0.2996, "0.2996"), (0.294, "0.29"), (0.3, "0.30")])
def test_a_value_that_fails_never_reads_like_its_threshold(value, shown):
    assert f"{value:.{digits_apart(value, 0.3)}f}" == shown
