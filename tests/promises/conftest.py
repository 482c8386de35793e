import pytest


@pytest.fixture
def token(emr):
    emr.run("create_ledger", "ops")
    emr.run("configure_ledger", "ops", "profile=lexical")
    return emr.token("ops")
