"""Drives a page of the dashboard by what a person would read on it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=20_000)

SERIOUS = ("serious", "critical")


class Visitor:
    def __init__(self, page):
        self.page, self.problems = page, []
        page.on("console", lambda message: self.problems.append(message.text))
        page.on("pageerror", lambda error: self.problems.append(error))

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.click()
        self.page.wait_for_load_state()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).last.click()

    def press_twice(self, name):
        """The server gets the form twice, and the browser only the second answer, as after a reload."""

        def send_twice(route):
            if route.request.method == "POST":
                route.fetch(max_redirects=0)
            route.continue_()

        self.page.route("**/*", send_twice)
        with self.page.expect_navigation():
            self.press(name)
        self.page.unroute("**/*")

    def double_click(self, name):
        """At a person's pace, so that the first click's request is under way when the second comes."""
        self.page.get_by_role("button", name=name).first.dblclick(delay=60)

    def log_in(self, username, password):
        self.fill("Username:", username)
        self.fill("Password:", password)
        self.press("Log in")

    def reads(self, text):
        expect(self.page.locator("main")).to_contain_text(text)
        self.page.wait_for_load_state()

    def sees(self, text):
        """Also that the page is accessible in both themes, and fits a phone."""
        self.reads(text)
        for scheme, width in (("dark", 390), ("light", 1280)):
            self.page.emulate_media(color_scheme=scheme)
            self.page.set_viewport_size({"width": width, "height": 800})
            violations = Axe().run(self.page, options={"preload": False}).response["violations"]
            assert [
                (one["id"], one["nodes"][0]["html"]) for one in violations if one["impact"] in SERIOUS
            ] == []
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width
