import shutil
from contextlib import ExitStack

import pytest
from django.db import connections
from django.test import Client
from playwright.sync_api import sync_playwright

from memory.curation import configure_ledger, get_ledger, set_member
from memory.demo import load_demo
from tests.views.browser import Visitor

PASSWORD = "correct horse"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture
def demo(db):
    load_demo()
    ledger = get_ledger("demo")
    configure_ledger(ledger, profile="lexical")
    return ledger


@pytest.fixture
def people(demo, django_user_model):
    """Each is named after their role in the demo ledger."""
    users = {
        name: django_user_model.objects.create_user(name, password=PASSWORD)
        for name in ("outsider", "reviewer", "editor", "admin")
    }
    for role in ("reviewer", "editor", "admin"):
        set_member(demo, users[role], role)
    return users


@pytest.fixture
def client_of(people):
    def client_of(name):
        client = Client()
        client.force_login(people[name])
        return client

    return client_of


@pytest.fixture
def reviewer(client_of):
    return client_of("reviewer")


@pytest.fixture
def editor(client_of):
    return client_of("editor")


@pytest.fixture
def admin(client_of):
    return client_of("admin")


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, beside which Django would refuse to query.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=CHROMIUM)
        connections.close_all()


@pytest.fixture
def browse(chromium, live_server, client_of):
    """Opens a page of the demo ledger in a browser of its own, as one of `people` or as nobody."""

    def browse(name, path=""):
        context = contexts.enter_context(chromium.new_context(base_url=f"{live_server.url}/ledgers/demo/"))
        if name:
            session = client_of(name).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        visitor = Visitor(context.new_page())
        visitor.page.goto(path or ".")
        return visitor

    with ExitStack() as contexts:
        yield browse
