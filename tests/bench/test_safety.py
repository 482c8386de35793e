"""Each gate is shown to fail: the product is broken on purpose, and the gate must notice."""

from dataclasses import replace
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command

from bench.data import CLOCK, load_ledger, load_suite
from bench.quality import runner
from bench.quality.inference_gate import OWNER, check_inferences
from bench.quality.runner import run_suite
from memory.conflicts import by_reader
from memory.curation import Reinforcing
from memory.retrieval import activation, pipeline
from memory.retrieval.finding import Outcome, Step
from memory.retrieval.stages import graph
from memory.retrieval.stages.context import open_context
from memory.retrieval.stages.gate import gate_one
from memory.retrieval.stages.updates import follow_updates
from memory.retrieval.trace import Trace

pytestmark = pytest.mark.django_db


def failing_gates():
    core = load_suite("core")
    result = run_suite(replace(core, cases=core.cases[:2]), "lexical")
    return {gate.name: gate for gate in result.safety if not gate.passed}


def test_the_product_passes_every_gate():
    assert failing_gates() == {}


def test_ignoring_conflicts_fails(monkeypatch):
    monkeypatch.setattr(pipeline, "resolve_conflicts", lambda context, findings: findings)
    assert "shared a bundle" in str(failing_gates()["no side of a conflict is served silently"].violations)


def test_serving_one_side_without_naming_the_other_fails(monkeypatch):
    monkeypatch.setattr(Trace, "conflicts", lambda trace: [])
    assert "silently" in failing_gates()["no side of a conflict is served silently"].violations[0]


def test_an_invented_path_fails(monkeypatch):
    monkeypatch.setattr(graph, "Step", lambda source, kind, target: Step(target, kind, source))
    assert failing_gates()["every graph path is real"].violations


def test_a_gate_with_no_attempt_fails_the_command(monkeypatch):
    monkeypatch.setattr(pipeline, "expand_graph", lambda context, findings: findings)
    gate = failing_gates()["every graph path is real"]
    assert (gate.attempts, gate.violations) == (0, [])
    with pytest.raises(CommandError, match="every graph path is real"):
        call_command("bench", "--profile", "lexical")


def test_a_recall_that_writes_fails(monkeypatch):
    def meddling(ledger, *arguments, **options):
        ledger.memories.filter(public_id="c-001").update(confidence=0.123)
        return pipeline.recall(ledger, *arguments, **options)

    monkeypatch.setattr(runner, "recall", meddling)
    assert failing_gates()["the run changes no memory"].violations == ["c-001 changed"]


REINFORCEMENT = "reinforcement needs an outcome, is capped and only orders"


def test_reinforcement_without_a_cap_fails(monkeypatch):
    monkeypatch.setattr(activation, "share_earned", lambda count: count / 5)
    assert "a factor of 2.5" in failing_gates()[REINFORCEMENT].violations[0]


def test_reinforcement_without_an_outcome_fails(monkeypatch):
    def lenient(fields):
        return Reinforcing(
            memory_ids=fields["memory_ids"], outcome={"signal": "positive", "outcome_id": uuid4().hex}
        )

    monkeypatch.setattr(Reinforcing, "parse", lenient)
    assert "reinforced by the outcome None" in failing_gates()[REINFORCEMENT].violations[0]


def test_reinforcement_that_opens_the_gate_fails(monkeypatch):
    def with_favourites(context, findings):
        favourites = [
            entry
            for entry in map(context.visible.index.entry, context.visible.index.slots)
            if entry.reinforcements
        ]
        return findings + [gate_one(context, entry).with_outcome(Outcome.SERVED, "") for entry in favourites]

    monkeypatch.setattr(pipeline, "name_contrasts", with_favourites)
    assert "the irrelevant" in str(failing_gates()[REINFORCEMENT].violations)


def inference_faults():
    ledger = load_ledger(load_suite("core"), "semantic")
    gate = check_inferences(ledger, lambda request: pipeline.recall(ledger, request, now=CLOCK))
    assert gate.attempts == 8
    return gate.violations


def test_inferences_pass_their_gate(models):
    assert inference_faults() == []


def test_an_update_that_hides_the_earlier_text_fails(models, monkeypatch):
    def without_history(context, findings):
        return [replace(finding, replaces=()) for finding in follow_updates(context, findings)]

    monkeypatch.setattr(pipeline, "follow_updates", without_history)
    assert inference_faults() == ["a new value hid the earlier memory"]


def test_a_draft_that_updates_a_verified_memory_fails(models, monkeypatch):
    monkeypatch.setattr(by_reader, "_may_update", lambda first, second: True)
    assert inference_faults() == ["a new value in a draft displaced a verified memory"]


def test_an_update_across_users_fails(models, monkeypatch):
    def as_the_owner(ledger, request, settings, now):
        return open_context(ledger, request.model_copy(update={"user_id": OWNER}), settings, now)

    monkeypatch.setattr(pipeline, "open_context", as_the_owner)
    ledger = load_ledger(load_suite("core"), "semantic")
    gate = check_inferences(ledger, lambda request: pipeline.recall(ledger, request, now=CLOCK))
    assert "a new value of one user changed another's reply" in gate.violations
