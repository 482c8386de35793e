import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH"),
    pytest.mark.django_db(transaction=True),
]


@pytest.fixture
def page(live_server, reviewer):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(base_url=live_server.url)
        page.goto("/")
        page.get_by_label("Username").fill("rita")
        page.get_by_label("Password").fill("correct horse")
        page.get_by_role("button", name="Log in").click()
        page.get_by_role("link", name="demo").click()
        page.wait_for_load_state()
        yield page
        browser.close()


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.get_by_role("button", name="Recall").click()


def test_a_reviewer_asks_reads_the_reasons_and_goes_back(page):
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.evaluate("window.sameDocument = true")

    ask(page, "Where does llm-gateway run, and on which port?")
    expect(page.locator(".verdict h2")).to_have_text("Answered")
    expect(page.locator(".finding").first).to_contain_text("8471")
    expect(page.locator(".failed_gate .fail").first).to_be_visible()
    page.locator("summary").first.click()
    expect(page.locator(".tree").first).to_contain_text("Provenance × recency")

    ask(page, "pizza dough")
    expect(page.locator(".verdict h2")).to_have_text("Nothing")
    assert page.evaluate("window.sameDocument")

    page.go_back()
    expect(page.locator(".verdict h2")).to_have_text("Answered")
    assert problems == []


def test_failures_are_shown(page):
    ask(page, "   ")
    expect(page.get_by_role("alert")).to_contain_text("query")
    page.context.set_offline(True)
    ask(page, "gateway")
    expect(page.locator("#request-failed")).to_contain_text("could not be reached")
