import pytest

from memory.curation import create_ledger


@pytest.fixture
def ledger(db):
    return create_ledger("team")


@pytest.fixture
def other_ledger(db):
    return create_ledger("others")
