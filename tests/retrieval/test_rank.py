import math
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from memory.curation import configure_ledger
from memory.index.cache import current_index
from memory.records import MemoryType
from memory.retrieval import recall
from memory.retrieval.activation import standings
from tests.ledgers import TRUSTED, ask, remember, succeed


def test_activation_follows_the_documented_formula(ledger):
    now = timezone.now()
    remember(ledger, "The relay is fast.", created_at=now - timedelta(hours=50))
    served = recall(ledger, "relay port", now=now).provenance[0]
    recency = math.exp(-0.012 * 50)
    assert served.activation == pytest.approx(0.5 * (0.275 * recency) ** 0.25)
    assert served.components == pytest.approx(
        {"relevance": 0.5, "provenance": 0.275, "recency": recency, "reinforcement": 1, "trajectory": 1}
    )


def test_age_orders_and_never_erases(ledger):
    old = remember(ledger, "The relay was patched in spring.", age=timedelta(days=3650))
    new = remember(ledger, "The relay got a new fan.")
    assert ask(ledger, "relay").ids == [new.id, old.id]


def test_a_date_in_the_future_earns_no_bonus(ledger):
    remember(ledger, "The relay is fast.", age=timedelta(days=-9000))
    assert ask(ledger, "relay").provenance[0].components["recency"] == 1


def test_nothing_unrelated_rides_along(ledger):
    port = remember(ledger, "The relay listens on port 3479.", age=timedelta(days=200))
    remember(ledger, "The printer port is dusty.", **TRUSTED)
    remember(ledger, "Lunch is at noon.", **TRUSTED)
    assert ask(ledger, "Which port does the relay listen on?").ids == [port.id]


def test_a_long_exact_memory_comes_before_a_short_vague_one(ledger):
    exact = remember(ledger, "The staging relay listens on port 3479. " + "Assorted further detail. " * 40)
    vague = remember(ledger, "Relay port: ask.")
    configure_ledger(ledger, relevance_band=1)
    assert ask(ledger, "staging relay port").ids == [exact.id, vague.id]
    assert ask(ledger, "staging relay port", token_budget=262).ids == [exact.id]


def test_the_trajectory_orders_but_lets_nothing_in(ledger):
    fan = remember(ledger, "The relay has a loud fan.", age=timedelta(hours=5))
    disk = remember(ledger, "The relay has a small disk.")
    remember(ledger, "The loud fan is in the attic.", **TRUSTED)
    assert ask(ledger, "relay").ids == [disk.id, fan.id]
    assert ask(ledger, "relay", trajectory=["That fan is loud"]).ids == [fan.id, disk.id]


def test_stale_tasks_are_marked_and_can_be_left_out(ledger):
    stale = remember(ledger, "Paint the fence.", type="task", age=timedelta(days=31))
    fresh = remember(ledger, "Paint the door.", type="task", age=timedelta(days=29))
    fact = remember(ledger, "Paint is in the shed.", age=timedelta(days=300))
    marks = {memory.memory_id: memory.stale for memory in ask(ledger, "paint").bundle}
    assert marks == {stale.id: True, fresh.id: False, fact.id: False}
    configure_ledger(ledger, leave_out_stale_tasks=True)
    assert set(ask(ledger, "paint").ids) == {fresh.id, fact.id}


def test_many_memories_at_once_get_the_standing_of_their_trees(ledger):
    for number, kind in enumerate(MemoryType):
        age = timedelta(hours=7 * number**3)
        remember(ledger, f"Relay {kind}.", id=kind, type=kind, age=age, confidence=0.4 + number / 10)
    succeed(ledger, "deploy", "fact", "task")
    now = timezone.now()
    trees = {one.memory_id: one.activation for one in recall(ledger, "relay", now=now).bundle}
    index = current_index(ledger, "english")
    at_once = standings(index, now, np.array([index.slots[kind] for kind in MemoryType]))
    assert at_once == pytest.approx([trees[kind] for kind in MemoryType])
