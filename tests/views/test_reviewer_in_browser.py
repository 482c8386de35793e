"""What a reviewer is told about a recall, in Chromium."""

import re

from playwright.sync_api import expect

from memory.curation import archive_memory, configure_ledger, forget_memory, label_recall
from memory.models import Judgement
from memory.retrieval import read_log
from tests.ledgers import TRUSTED, ask, edit, remember, stored


def test_keys_and_buttons_name_the_memories_that_should_be_returned(browse, demo):
    me = browse("reviewer", ask(demo, "Where does llm-gateway run?").explain_url)
    me.page.keyboard.press("r")
    me.reads("should return gateway-address")
    me.page.keyboard.press("2")
    me.reads("should return osprey-vpn")
    me.press("Should have returned this")
    me.reads(re.compile(r"should return \S+, \S+"))
    me.follow("Labels")
    me.unfold("Remove…")
    me.press("Remove the label")
    me.reads("No labels yet")


def test_a_refused_label_says_why(browse, demo):
    me = browse("reviewer", ask(demo, "Where does llm-gateway run?").explain_url)
    forget_memory(demo, "osprey-vpn")
    me.page.keyboard.press("2")
    expect(me.page.locator("#request-failed")).to_contain_text("There is no memory")


def test_a_permanent_link_shows_the_text_of_then_and_can_be_kept(browse, demo):
    url = ask(demo, "Which port does llm-gateway listen on?").explain_url
    edit(demo, stored(demo, "metrics-port"), content="Rewritten since.")
    me = browse("reviewer", url)
    me.reads("9102")
    me.reads(re.compile(r"\d\d:\d\d UTC.*This link expires on", re.DOTALL))
    me.double_click("Keep it")
    me.reads("Let it expire")
    assert demo.recalls.get().is_kept


def test_why_not_says_what_was_different_then_and_offers_to_ask_again(browse, demo):
    url = ask(demo, "kiln").explain_url + "why-not/"
    remember(demo, "The kiln is hot.", id="kiln", **TRUSTED)
    edit(demo, stored(demo, "metrics-port"), content="The kiln has a port.")
    me = browse("reviewer", url)
    me.fill("Find a memory by its words or id", "examples")
    me.reads("“For user”")
    for memory_id, cause in {"metrics-port": "It has changed since", "kiln": "did not exist yet"}.items():
        me.page.goto(f"{url}?memory={memory_id}")
        me.reads(cause)
    me.follow("Ask again")
    me.reads("The model gets")


def test_advice_works_when_followed_and_starts_from_the_recalls_profile(browse, demo):
    configure_ledger(demo, profile="semantic")
    url = ask(demo, "Which port does llm-gateway listen on?", profile="lexical").explain_url
    me = browse("reviewer", f"{url}why-not/?memory=metrics-port")
    me.follow("Try those settings")
    expect(me.page.get_by_label("Profile")).to_have_value("lexical")
    expect(me.page.locator("article", has_text="Gained")).to_contain_text("9102")


def test_a_double_click_going_back_and_reloading_log_one_recall(browse, demo):
    for path, label, query in (("recall/", "Question or task", "pizza"), ("", "Question", "pasta")):
        me = browse("reviewer", path)
        me.fill(label, query)
        me.double_click("Recall")
        me.follow("Why not another?")
        me.page.go_back()
        me.page.reload()
        me.reads("not to guess")
    assert sorted(one.request["query"] for one in demo.recalls.all()) == ["pasta", "pizza"]


def test_who_and_when_are_different_questions_and_next_skips_the_forgotten(browse, demo):
    who = ask(demo, "Who lit the kiln?")
    ask(demo, stored(demo, "laptop-refresh").content)
    forget_memory(demo, "laptop-refresh")
    me = browse("reviewer", ask(demo, "When was the kiln lit?").explain_url)
    me.page.keyboard.press("r")
    me.reads("Labelled by reviewer")
    me.page.keyboard.press("n")
    me.page.wait_for_url(f"**{who.explain_url}")
    me.follow("Log")
    expect(me.page.locator("main")).not_to_contain_text("Gaps")


def test_the_log_is_searched_by_words_or_id(browse, demo):
    wanted = ask(demo, "kiln temperature")
    ask(demo, "kiln door")
    me = browse("reviewer")
    for search in ("temperature+KILN", wanted.recall_id):
        me.page.goto(f"recalls/?q={search}")
        expect(me.page.locator("#rows tbody a")).to_have_text(["kiln temperature"])


def test_tuning_recommends_no_loss_and_lists_what_it_left_out(browse, demo):
    def label(query, judgement, memory_id=""):
        label_recall(demo, read_log(demo, ask(demo, query).recall_id), judgement, memory_id, by="reviewer")

    # Half-matching questions should abstain in the tuning half, and are answerable in the other.
    for n in range(30):
        remember(demo, f"The kiln{n} has a lid{n}.", id=f"k{n}", **TRUSTED)
        label(f"kiln{n} lid{n}" + f" hinge{n}" * (n % 2), Judgement.SHOULD_RETURN, f"k{n}")
        label(f"pizza{n}" if n % 2 else f"kiln{n} lid{n} door{n}", Judgement.SHOULD_ABSTAIN)
    label("laptops", Judgement.RIGHT)
    archive_memory(demo, "laptop-refresh")
    me = browse("admin", "labels/trial/")
    me.reads("show no gain")
    me.reads("Left out: 1 label")
    expect(me.page.get_by_role("link", name="settings page")).to_have_count(0)


def test_a_phones_chart_opens_on_today(browse, demo):
    ask(demo, "pizza")
    page = browse("reviewer").page
    page.set_viewport_size({"width": 390, "height": 2000})
    page.reload()
    expect(page.locator(".days text").last).to_be_in_viewport()
    expect(page.locator(".days text").first).not_to_be_in_viewport()
