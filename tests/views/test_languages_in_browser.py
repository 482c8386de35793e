"""Other languages and scripts on the pages, in Chromium."""

import pytest
from playwright.sync_api import expect

from memory.curation import configure_ledger
from tests.ledgers import ask, remember

# How far the first character of an element's text is from its left and right edges.
MARGINS_OF_THE_FIRST_CHARACTER = """element => {
    const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
    const range = new Range();
    range.setStart(text, 0);
    range.setEnd(text, 1);
    const [first, whole] = [range, element].map(one => one.getBoundingClientRect());
    return [first.left - whole.left, whole.right - first.right];
}"""


@pytest.fixture
def demo(demo, models, multilingual_models):
    configure_ledger(demo, profile="semantic")
    return demo


def test_the_overview_leads_an_admin_to_the_language_setting(browse, demo):
    remember(demo, "Ich verdiene mein Geld als Tischler.")
    ask(demo, "Welchen Beruf habe ich?")
    browse("reviewer").reads("An admin can change the language setting")
    me = browse("admin")
    me.sees("Many of the latest questions are not in English")
    me.follow("Change the language setting")
    me.press("Save")
    me.reads("Settings saved")
    me.follow("Overview")
    expect(me.page.locator("main")).not_to_contain_text("not in English")
    me.fill("Question", "Welchen Beruf habe ich?")
    me.press("Recall")
    expect(me.page.locator(".finding.served")).to_contain_text("Tischler")


def test_right_to_left_text_starts_at_the_right_with_its_words_marked(browse, demo):
    configure_ledger(demo, language="multilingual")
    remember(demo, "تسكن أختي في القاهرة منذ 2019.")
    me = browse("reviewer", ask(demo, "أين تسكن أختي؟").explain_url)
    content = me.page.locator(".finding.served .content")
    expect(content.locator("mark")).to_have_text(["تسكن", "أختي"])
    expect(content.locator(".answer")).to_contain_text("القاهرة")
    left, right = content.evaluate(MARGINS_OF_THE_FIRST_CHARACTER)
    assert right < 5 < left


def test_right_to_left_words_in_a_reason_keep_their_order(browse, demo):
    configure_ledger(demo, language="multilingual")
    remember(demo, "تسكن أختي في القاهرة منذ 2019.")
    me = browse("reviewer", ask(demo, "ما لون سيارة أختي؟").explain_url)
    lefts = [word.bounding_box()["x"] for word in me.page.locator(".why").first.locator("bdi").all()]
    assert len(lefts) > 1
    assert lefts == sorted(lefts)
