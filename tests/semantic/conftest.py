import pytest


@pytest.fixture
def ledger(semantic_ledger):
    return semantic_ledger
