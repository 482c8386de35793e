import pytest
from django.test import Client

from memory.curation import configure_ledger, get_ledger, set_member
from memory.demo import load_demo

PASSWORD = "correct horse"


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
