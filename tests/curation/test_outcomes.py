import pytest

from memory.curation import Correcting, Reinforcing, correct
from memory.errors import InvalidError, NotFoundError
from tests.ledgers import ask, remember, succeed


def factor(ledger):
    return {one.memory_id: one.components["reinforcement"] for one in ask(ledger, "deploy").provenance}["old"]


@pytest.fixture(autouse=True)
def memories(ledger):
    remember(ledger, "Deploy with the script.", id="old")
    remember(ledger, "Deploy after review.", id="new")


def test_an_outcome_reorders_and_changes_no_memory(ledger):
    before = ledger.memories.records()
    assert ask(ledger, "deploy").ids == ["new", "old"]
    succeed(ledger, "run-1", "old")
    assert ask(ledger, "deploy").ids == ["old", "new"]
    assert factor(ledger) == pytest.approx(1.05)
    assert ledger.memories.records() == before


def test_a_replay_counts_once(ledger):
    assert succeed(ledger, "run-1", "old", "old").reinforced == ["old"]
    assert succeed(ledger, "run-1", "old", "new").model_dump(exclude={"reinforcement"}) == {
        "reinforced": ["new"],
        "replayed": ["old"],
    }
    assert factor(ledger) == pytest.approx(1.05)


def test_the_effect_is_capped_and_opens_no_gate(ledger):
    remember(ledger, "Deploy at random.", id="doubted", confidence=0.14)
    for number in range(60):
        succeed(ledger, f"run-{number}", "old", "doubted")
    assert 1.249 < factor(ledger) <= 1.25
    assert "doubted" not in ask(ledger, "deploy").ids
    assert ask(ledger, "pizza").abstained


def test_a_correction_resets_it_and_a_replay_does_not_bring_it_back(ledger):
    succeed(ledger, "run-1", "old"), succeed(ledger, "run-2", "old")
    assert factor(ledger) == pytest.approx(1.09)
    correct(ledger, Correcting(memory_ids=["old"]))
    succeed(ledger, "run-1", "old")
    assert factor(ledger) == 1
    succeed(ledger, "run-3", "old")
    assert factor(ledger) == pytest.approx(1.05)


@pytest.mark.parametrize(
    "outcome", [None, {}, {"signal": "positive"}, {"signal": "negative", "outcome_id": "x"}]
)
def test_only_an_explicit_positive_outcome_is_accepted(outcome):
    with pytest.raises(InvalidError, match="outcome"):
        Reinforcing.parse({"memory_ids": ["old"], "outcome": outcome})


def test_an_unknown_id_refuses_the_whole_report(ledger):
    with pytest.raises(NotFoundError):
        succeed(ledger, "run-1", "old", "absent")
    assert factor(ledger) == 1
