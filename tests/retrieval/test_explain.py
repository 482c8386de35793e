from datetime import timedelta

import pytest
from django.utils import timezone

from memory.curation import configure_ledger
from memory.errors import NotFoundError
from memory.models import RecallLog
from memory.retrieval import explain
from tests.ledgers import TRUSTED, ask, edit, remember


@pytest.mark.parametrize(
    ("content", "fields", "outcome", "passed", "words"),
    [
        ("Relay port 2", {"age": timedelta(days=9)}, "no_room", True, "max_memories is 1"),
        ("A port", TRUSTED, "outscored", True, "below the best"),
        ("Relay port 3", {"confidence": 0.1}, "failed_gate", False, "not trusted enough"),
        ("Lunch", {}, "failed_gate", False, "shares no term"),
        ("Relay port 4", {"type": "task"}, "filtered", False, "types"),
        ("Relay port 5", {"status": "archived"}, "archived", False, "archived"),
        ("Relay port 6", {"valid_until": "2020-05-01"}, "expired", False, "2020-05-01"),
    ],
)
def test_any_memory_is_explained(ledger, content, fields, outcome, passed, words):
    remember(ledger, "Relay port 1", **TRUSTED)
    memory = remember(ledger, content, **fields)
    reply = ask(ledger, "relay port", max_memories=1, types=["fact"])
    explanation = explain(ledger, reply.recall_id, memory.id)
    assert (explanation.outcome, explanation.passed) == (outcome, passed)
    assert explanation.passed == all(check.passed for check in explanation.checks)
    assert words in explanation.reason
    assert explanation.tree.key == "activation"


def test_a_superseded_memory_names_its_successor(ledger):
    old = remember(ledger, "Relay port 1")
    new = remember(ledger, "Relay port 2", supersedes=old.id)
    explanation = explain(ledger, ask(ledger, "relay").recall_id, old.id)
    assert (explanation.passed, explanation.as_of) == (False, "now")
    assert new.id in explanation.reason


def test_later_changes_do_not_rewrite_what_happened(ledger):
    port = remember(ledger, "The relay listens on port 3479.")
    reply = ask(ledger, "relay port")
    then = explain(ledger, reply.recall_id, port.id)
    edit(ledger, port, content="Lunch is at noon.", confidence=0)
    configure_ledger(ledger, min_top_score=1)
    assert explain(ledger, reply.recall_id, port.id) == then
    assert then.passed
    assert then.as_of != "now"


def test_a_recall_belongs_to_its_ledger(ledger, other_ledger):
    remember(ledger, "Relay", id="m")
    remember(other_ledger, "Relay", id="m")
    with pytest.raises(NotFoundError):
        explain(other_ledger, ask(ledger, "relay").recall_id, "m")


def test_logs_expire_by_the_ledgers_setting(ledger, monkeypatch):
    remember(ledger, "Relay", id="m")
    lasting = ask(ledger, "relay")
    configure_ledger(ledger, log_days=2)
    brief = ask(ledger, "relay")
    later = timezone.now() + timedelta(days=3)
    monkeypatch.setattr(timezone, "now", lambda: later)

    with pytest.raises(NotFoundError, match="expired"):
        explain(ledger, brief.recall_id, "m")
    assert explain(ledger, lasting.recall_id, "m").passed
    ask(ledger, "relay")
    assert not RecallLog.objects.filter(pk=brief.recall_id).exists()
