from datetime import timedelta

import pytest

from tests.ledgers import TRUSTED, ask, remember, write


@pytest.fixture
def ledger(semantic_ledger):
    return semantic_ledger


@pytest.mark.parametrize(
    ("subject", "first", "second", "query"),
    [
        ("Ana's home", "Ana lives in Oslo.", "Ana lives in Rome.", "Where does Ana live?"),
        ("Ana's home", "Ana lives in Oslo.", "Ana has moved to Rome.", "Where does Ana live?"),
        ("relay", "The relay listens on port 3479.", "The relay listens on port 5000.", "relay port"),
        (
            "",
            "Dana is allergic to penicillin.",
            "Dana is not allergic to penicillin.",
            "Is Dana allergic to penicillin?",
        ),
        ("家", "安娜住在奥斯陆", "安娜住在罗马", "安娜住在哪"),
    ],
)
def test_two_values_are_disputed(ledger, subject, first, second, query):
    remember(ledger, first, subject=subject)
    assert len(write(ledger, second, subject=subject).conflicts) == 1
    assert ask(ledger, query).verdict == "disputed"


@pytest.mark.parametrize(
    ("subject", "first", "second"),
    [
        ("cache", "The API uses Redis.", "Redis listens on port 6379."),
        ("Ana", "Ana likes tea.", "Ana likes coffee."),
        (
            "database",
            "The staging database listens on port 5433.",
            "The production database listens on port 5432.",
        ),
        ("Ana's home", "Ana lives in Oslo.", "Ana's home is in Oslo."),
    ],
)
def test_memories_that_can_both_be_true_are_not(ledger, subject, first, second):
    remember(ledger, first, subject=subject)
    assert write(ledger, second, subject=subject).conflicts == []


def test_one_persons_fact_does_not_update_anothers(ledger):
    dad = remember(ledger, "Birthday is 19 October", subject="Dad: Basics", age=timedelta(days=9))
    remember(ledger, "Birthday is 4 May", subject="Mum: Basics")
    assert ask(ledger, "When is Dad's birthday?").ids == [dad.id]


def test_the_verified_side_or_the_successor_is_served(ledger):
    oslo = remember(ledger, "Ana lives in Oslo.", subject="Ana's home", **TRUSTED)
    remember(ledger, "Ana lives in Rome.", subject="Ana's home")
    assert ask(ledger, "Where does Ana live?").ids == [oslo.id]
    bern = remember(ledger, "Ana lives in Bern.", subject="Ana's home", supersedes=oslo.id, **TRUSTED)
    assert ask(ledger, "Where does Ana live?").ids == [bern.id]


def test_things_that_differ_only_in_their_identifiers_stay_apart(ledger):
    lockers = {
        f"w{w}n{n}": remember(ledger, f"Locker w{w}n{n} is on the second floor.")
        for n in range(12)
        for w in range(3)
    }
    assert [name for name, locker in lockers.items() if locker.id not in ask(ledger, name).ids] == []
