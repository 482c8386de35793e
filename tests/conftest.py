import os
from contextlib import ExitStack

import pytest

from bench.data.scratch import new_database
from memory.curation import configure_ledger, create_ledger
from memory.relevance import loader_for
from tests.processes import Installation
from tests.settings import DATA_DIR

POSTGRESQL = os.environ.get("EMR_TEST_DATABASE_URL")


def pytest_runtest_setup(item):
    if item.get_closest_marker("sqlite_only" if POSTGRESQL else "postgresql_only"):
        pytest.skip("is for the other database")


@pytest.fixture(autouse=True)
def _no_erasure_is_left_waiting():
    """A test's transaction is rolled back, so nothing that it deleted is ever erased from the log."""
    yield
    for marker in DATA_DIR.glob("*-erase-*"):
        marker.unlink()


def _ledger(name, profile):
    ledger = create_ledger(name)
    configure_ledger(ledger, profile=profile)
    return ledger


@pytest.fixture
def ledger(db):
    """Lexical, where scores can be worked out by hand. Tests of the semantic profile override this."""
    return _ledger("team", "lexical")


@pytest.fixture
def other_ledger(db, ledger):
    return _ledger("others", ledger.settings["profile"])


@pytest.fixture(scope="session")
def models():
    """The real models. Failing to load them fails the test, rather than letting recall fall back."""
    return loader_for("english").get()


@pytest.fixture(scope="session")
def multilingual_models():
    return loader_for("multilingual").get()


@pytest.fixture
def semantic_ledger(db, models):
    return _ledger("team", "semantic")


@pytest.fixture(params=["lexical", "semantic"])
def ledger_of_each_profile(request, db):
    return (
        request.getfixturevalue("semantic_ledger")
        if request.param == "semantic"
        else _ledger("team", "lexical")
    )


@pytest.fixture(scope="session")
def installation(tmp_path_factory, django_db_blocker):
    """Makes installations, each with an empty database of its own."""

    def install(**variables):
        with django_db_blocker.unblock():
            url = databases.enter_context(new_database(POSTGRESQL)).url if POSTGRESQL else ""
        return Installation(tmp_path_factory.mktemp("emr") / "data", url, **variables)

    databases = ExitStack()
    yield install
    with django_db_blocker.unblock():
        databases.close()


@pytest.fixture
def emr(installation):
    return installation()
