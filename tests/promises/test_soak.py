from bench.soak import run_soak
from tests.conftest import POSTGRESQL


def test_a_short_soak_breaks_no_promise(django_db_blocker):
    with django_db_blocker.unblock():
        soak = run_soak(20, POSTGRESQL, seed=1)
    assert soak.passed, soak
    assert soak.cut_off > 0
