"""Each gate is shown to fail: the product is broken on purpose, and the gate must notice."""

from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from bench import runner
from bench.runner import run_suite
from bench.suite import load_suite
from memory.retrieval import graph, pipeline
from memory.retrieval.finding import Step
from memory.retrieval.trace import Trace

pytestmark = pytest.mark.django_db


def failing_gates():
    core = load_suite("core")
    result = run_suite(replace(core, cases=core.cases[:2]), "lexical")
    return {gate.name: gate for gate in result.safety if not gate.passed}


def test_the_product_passes_every_gate():
    assert failing_gates() == {}


def test_ignoring_conflicts_fails(monkeypatch):
    monkeypatch.setattr(pipeline, "resolve_conflicts", lambda inquiry, findings: findings)
    assert "shared a bundle" in str(failing_gates()["no side of a conflict is served silently"].violations)


def test_serving_one_side_without_naming_the_other_fails(monkeypatch):
    monkeypatch.setattr(Trace, "conflicts", lambda trace: [])
    assert "silently" in failing_gates()["no side of a conflict is served silently"].violations[0]


def test_an_invented_path_fails(monkeypatch):
    monkeypatch.setattr(graph, "Step", lambda source, kind, target: Step(target, kind, source))
    assert failing_gates()["every graph path is real"].violations


def test_a_gate_with_no_attempt_fails_the_command(monkeypatch):
    monkeypatch.setattr(pipeline, "expand_graph", lambda inquiry, findings: findings)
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
