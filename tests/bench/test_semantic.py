import json
import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from django.core.management import call_command

from bench.data import SHIPPED, TRAINING, lines_of, load_pairs
from bench.data.suite import FITTED_ON, load_suite, shipped_suites, training_ledgers
from bench.quality.conflict_detection import measure_conflict_detection
from bench.quality.runner import run_suite
from bench.quality.summary import summarise
from bench.reports.timings import describe_families, describe_imports, describe_speed
from bench.speed.families import measure_families
from bench.speed.imports import measure_imports
from bench.speed.recalls import measure_speed
from bench.tuning import fitting, list_classifier
from bench.tuning.curves import fit_curves
from bench.tuning.examples import draw_epoch, mine_distractors
from bench.tuning.ledgers import split_by_user
from memory.encoders import ENGLISH, FAMILIES, PlainEmbedder
from memory.relevance import ModeChoice
from memory.relevance.semantic.gate import FittedGate, load_gate, purpose_of
from memory.relevance.semantic.signals import Signal

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("models")]


def test_semantic_scores_do_not_regress():
    """A little below today's figures, since processors round the quantised models differently."""
    summary = summarise([run_suite(load_suite("studio"), "semantic")])
    figures = {key: figure.value for key, figure in summary.figures["all"].items()}
    assert figures["top_5"] >= 0.9
    assert figures["top_1"] >= 0.88
    assert figures["near_miss_answered"] <= 0.18
    assert figures["unrelated_answered"] <= 0.04
    assert figures["top_5"] > summary.baselines["cosine, best threshold"]["all"]["top_5"].value + 0.2
    assert all(gate.passed for gate in summary.safety)


def test_scores_for_tasks_topics_and_lists_do_not_regress():
    summary = summarise([run_suite(load_suite("people"), "semantic")])
    figures = {key: figure.value for key, figure in summary.figures["all"].items()}
    assert figures["top_5"] >= 0.84
    assert figures["unrelated_answered"] <= 0.1
    assert figures["near_miss_answered"] <= 0.15
    assert figures["mean_bundle"] <= 3.5


@pytest.mark.parametrize(
    ("query", "purpose"),
    [("Which outside vendors do we rely on?", "item"), ("Which port does the relay use?", "answer")],
)
def test_a_question_that_asks_for_a_list_is_told_apart(models, query, purpose):
    vector, _ = models.embedder.embed_query(query)
    assert purpose_of(ModeChoice(asks_for_a_list=models.gate.lists.asks_for_a_list(vector))) == purpose


def test_the_reader_improves_on_the_word_rule_for_conflicts():
    words, reader = (measure_conflict_detection(profile)["all"] for profile in ("lexical", "semantic"))
    assert reader["precision"].value >= max(0.65, words["precision"].value)
    assert reader["recall"].value >= max(0.55, words["recall"].value)


def test_no_suite_leaks_into_training_and_some_stay_out_of_fitting():
    assert {family: tuple(load_gate(family).fitted_on) for family in FAMILIES} == FITTED_ON
    held_out = set(shipped_suites()).difference(*FITTED_ON.values())
    assert {"studio", "theatre", "german", "japanese", "spanish"} <= held_out

    def texts(suites):
        return {json.loads(line)["content"] for suite in suites for _, line in lines_of(suite.memories_path)}

    assert texts(map(load_suite, shipped_suites())).isdisjoint(texts(training_ledgers()))
    histories = "".join(line for path in TRAINING.rglob("*-histories.jsonl.gz") for _, line in lines_of(path))
    assert histories
    pairs = {
        text for pair in load_pairs(SHIPPED / "relation-pairs.jsonl") for text in (pair.first, pair.second)
    }
    measured_on = texts(map(load_suite, shipped_suites())) | pairs
    assert [text for text in measured_on if json.dumps(text, ensure_ascii=False) in histories] == []


def test_fitting_is_reproducible_and_reads_only_the_tuning_half(monkeypatch, tmp_path):
    # Between them they have cases for every formula.
    suites = {name: load_suite(name) for name in ("history", "household")}

    def sample_of(name):
        cases = suites[name].cases
        some = [*cases[::7], *(case for case in cases if case.category == "list")]
        # An untouched case has no request here, so reading one would fail.
        return replace(
            suites[name], cases=[one if one.half == "tuning" else replace(one, request=None) for one in some]
        )

    monkeypatch.setattr(fitting, "FITTED_ON", {ENGLISH: list(suites)})
    monkeypatch.setattr(fitting, "CROWD_SIZE", 400)
    monkeypatch.setattr(list_classifier, "training_ledgers", lambda: training_ledgers()[:8])
    monkeypatch.setattr(list_classifier, "load_histories", list)
    monkeypatch.setattr(fitting, "load_suite", sample_of)
    for name in ("first", "second"):
        call_command("fit_gate", "--output", tmp_path / name)
    assert (tmp_path / "first").read_text() == (tmp_path / "second").read_text()
    gate = FittedGate.model_validate_json((tmp_path / "first").read_text())
    assert {purpose: tuple(formula.curves) for purpose, formula in gate.formulas.items()} == {
        purpose: (*keys, "crowd") for purpose, keys in fitting.WEIGHED[ENGLISH].items()
    }
    assert gate.formulas["answer"].curves["reader"](5) > gate.formulas["answer"].curves["reader"](-5)


def test_curves_recover_a_known_model_and_keep_their_direction():
    noise = np.random.default_rng(0)
    values = noise.uniform(0, 1, (20_000, 2))
    answers = noise.random(len(values)) < 1 / (1 + np.exp(-(4 * values[:, 0] - 2 * values[:, 1] - 1)))
    rows = [({"real": a, "backwards": b}, answer) for (a, b), answer in zip(values, answers, strict=True)]
    signals = {key: Signal(key, 1, (0, 0.5, 1), 0.5) for key in ("real", "backwards")}
    _, curves = fit_curves(signals, rows, [1] * len(rows))
    assert curves["real"].adds == pytest.approx([-1.9, 0, 1.9], abs=0.15)
    assert curves["backwards"].adds == [0, 0, 0]


def test_training_examples_keep_their_labels():
    lesson = mine_distractors(split_by_user(training_ledgers()[0])[0], PlainEmbedder().embed)
    examples = draw_epoch([lesson], Random(0))
    assert examples == draw_epoch([lesson], Random(0))
    assert all(example.span in example.text for example in examples)
    assert any(example.relations for example in examples)
    answers = {
        (case.request.query, lesson.memories[i].content)
        for case, _ in lesson.distractors
        for i in case.relevant_ids
    }
    drawn = {(example.question, example.text): example.label.bears for example in examples}
    assert {drawn[pair] for pair in answers if pair in drawn} == {1}


@pytest.mark.sqlite_only
def test_the_timed_benchmarks_report_every_figure():
    core = load_suite("core")
    speeds = measure_speed(replace(core, cases=core.cases[::10]), [100, 150])
    assert [speed.memories for speed in speeds] == [100, 150]
    assert all(speed.stage_means_ms["gate"] > 0 and speed.figures["top_5"].count > 0 for speed in speeds)
    report = "\n".join([*describe_speed("core", speeds), *describe_imports(measure_imports((10, 100)))])
    for row in ("recall / baseline", "MCP / JSON", "8 clients / 1", "top-5, thorough", "embedder's speed"):
        assert re.search(rf"{row} +\d", report)


@pytest.mark.sqlite_only
def test_both_families_are_timed_in_one_server(multilingual_models):
    core = load_suite("core")
    report = "\n".join(describe_families(measure_families(replace(core, cases=core.cases[::20]), size=100)))
    assert re.search(r"multilingual / english +\d", report)
