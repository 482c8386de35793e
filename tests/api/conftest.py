import json

import pytest
from django.test import Client

from memory.curation import create_token


class Agent:
    def __init__(self, token):
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def __call__(self, method, path, body=None):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1{path}", data, content_type="application/json")


@pytest.fixture
def reader(ledger):
    return Agent(create_token(ledger, "read"))


@pytest.fixture
def writer(ledger):
    return Agent(create_token(ledger, "write", name="scribe"))


@pytest.fixture
def curator(ledger):
    return Agent(create_token(ledger, "curate"))


@pytest.fixture
def outsider(other_ledger):
    return Agent(create_token(other_ledger, "curate"))
