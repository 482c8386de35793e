import json
import shutil
from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from bench.data import SHIPPED, load_ledger
from bench.data.suite import load_suite
from bench.quality.runner import run_suite
from bench.quality.summary import summarise
from memory.errors import InvalidError
from memory.retrieval import settings_of
from tests.ledgers import write_jsonl

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("suite", "floors", "ceilings"),
    [
        ("core", {"top_5": 84, "top_1": 82}, {"answerable_abstained": 18, "unrelated_answered": 3}),
        ("studio", {"top_5": 123, "top_1": 119}, {"answerable_abstained": 27, "unrelated_answered": 0}),
    ],
)
def test_lexical_scores_do_not_regress(suite, floors, ceilings):
    result = summarise([run_suite(load_suite(suite), "lexical")])
    counts = {key: figure.count for key, figure in result.figures["all"].items()}
    assert all(counts[key] >= floor for key, floor in floors.items()), counts
    assert all(counts[key] <= ceiling for key, ceiling in ceilings.items()), counts
    assert counts["top_5"] > 2 * result.baselines["word overlap, age in the gate"]["all"]["top_5"].count
    assert all(gate.passed for gate in result.safety)


def test_core_is_halved_within_each_category():
    cases = load_suite("core").cases
    assert Counter(case.category for case in cases) == Counter(
        kw=30, nq=45, morph=15, para=20, neg=10, near=10
    )
    untouched = Counter(case.category for case in cases if case.half == "untouched")
    assert untouched == Counter(kw=15, nq=22, morph=7, para=10, neg=5, near=5)


@pytest.fixture
def folder(tmp_path):
    write_jsonl(
        tmp_path / "memories.jsonl",
        {"id": "m", "content": "The relay is fast.", "age_hours": 5},
        {"content": "The van is blue."},
    )
    return tmp_path


def test_a_folder_is_a_suite_and_a_miss_names_its_check(folder, capsys):
    write_jsonl(
        folder / "cases.jsonl",
        {"case_id": "kw-1", "query": "relay", "relevant_ids": ["m"]},
        {"case_id": "kw-2", "query": "relay ash elm oak yew fir", "relevant_ids": ["m"]},
    )
    call_command("bench", "--suite", folder, "--profile", "lexical", "--json", "--show-failures")
    [result] = json.loads(capsys.readouterr().out)["suites"]
    assert [result["figures"][half]["top_5"]["value"] for half in ("tuning", "untouched", "all")] == [
        1,
        0,
        0.5,
    ]
    assert result["failures"][0]["causes"]["m"].startswith("failed min_top_query_alignment")


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"case_id": "kw-1", "query": "relay"}, "line 1: needs either"),
        ({"case_id": "kw-1", "relevant_ids": ["m"]}, "line 1: query"),
        ({"case_id": "kw-1", "query": "relay", "relevant_ids": ["x"]}, "kw-1 names 'x'"),
    ],
)
def test_a_bad_case_is_named(folder, case, message):
    write_jsonl(folder / "cases.jsonl", case)
    with pytest.raises(CommandError, match=message):
        call_command("bench", "--suite", folder)


def test_a_suite_names_its_language(tmp_path):
    folder = shutil.copytree(SHIPPED / "german", tmp_path / "german")
    assert settings_of(load_ledger(load_suite(str(folder)), "lexical")).language == "german"
    (folder / "settings.json").write_text('{"language": "klingon"}')
    with pytest.raises(InvalidError, match=r"settings\.json: language"):
        load_suite(str(folder))
