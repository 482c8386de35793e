import pytest

from memory.curation import configure_ledger, create_ledger
from memory.retrieval.semantic.models import loader
from tests.processes import Installation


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
    return loader.get()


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
def installation(tmp_path_factory):
    """Makes installations, each with an empty database of its own."""
    return lambda **variables: Installation(tmp_path_factory.mktemp("emr") / "data", **variables)


@pytest.fixture
def emr(installation):
    return installation()
