import json
from io import BytesIO
from zipfile import ZipFile

from django.core.management import call_command

from bench.quality.labelled import labelled_cases
from memory.curation import archive_memory, forget_memory
from tests.ledgers import TRUSTED, ask, remember

BASE = "/ledgers/demo"


def label(client, ledger, query, options=None, **choice):
    client.post(ask(ledger, query, **options or {}).explain_url + "label/", choice)


def test_each_judgement_becomes_the_right_case(reviewer, demo):
    label(reviewer, demo, "gateway port", judgement="wrong")
    label(reviewer, demo, "Gateway  port", judgement="right")
    label(reviewer, demo, "pizza", judgement="right")
    label(reviewer, demo, "sister's birthday", judgement="abstain")
    label(reviewer, demo, "favourite language", {"user_id": "ana"}, memory="ana-editor")
    label(reviewer, demo, "logs", judgement="wrong")
    label(reviewer, demo, "laptops", judgement="right")
    archive_memory(demo, "laptop-refresh")
    assert [
        (case.request.query, case.request.user_id, set(case.relevant_ids)) for case in labelled_cases(demo)
    ] == [
        ("Gateway  port", None, {"gateway-address"}),
        ("pizza", None, set()),
        ("sister's birthday", None, set()),
        ("favourite language", "ana", {"ana-editor"}),
    ]


def test_next_walks_back_through_the_unlabelled_topics(reviewer, demo):
    oldest, _, newest = (ask(demo, query) for query in ("laptops", "pizza", "gateway"))
    label(reviewer, demo, "pizza", judgement="right")
    assert reviewer.get(f"{BASE}/recalls/next/").url == newest.explain_url
    assert reviewer.get(f"{BASE}/recalls/next/", {"after": newest.recall_id}).url == oldest.explain_url
    assert reviewer.get(f"{BASE}/recalls/next/", {"after": oldest.recall_id}).url == f"{BASE}/labels/"


def test_tuning_is_shown_on_held_out_labels_and_saves_nothing(reviewer, demo):
    def label_pairs(numbers):
        for n in numbers:
            remember(demo, f"The kiln{n} has a lid{n}.", id=f"k{n}", **TRUSTED)
            label(reviewer, demo, f"kiln{n} lid{n}", memory=f"k{n}")
            label(reviewer, demo, f"kiln{n} door{n}", judgement="abstain")
        return reviewer.get(f"{BASE}/labels/trial/")

    assert "too few labels to tell" in label_pairs(range(4)).text
    page = label_pairs(range(4, 30))
    trial = page.context["trial"]
    assert "too few" not in page.text
    assert 0.5 < trial.suggested < 1
    near = [figures["near_miss_answered"] for figures in (trial.with_saved, trial.with_suggested)]
    assert [(figure.count, figure.total) for figure in near] == [(15, 15), (0, 15)]
    assert trial.with_suggested["top_5"].value == 1
    demo.refresh_from_db()
    assert demo.settings == {"profile": "lexical"}


def test_the_export_is_a_suite_that_bench_runs(reviewer, demo, tmp_path, capsys):
    label(reviewer, demo, "code examples", {"user_id": "ana"}, judgement="right")
    label(reviewer, demo, "sister's birthday", judgement="abstain")
    ZipFile(BytesIO(reviewer.get(f"{BASE}/labels/suite.zip").content)).extractall(tmp_path)
    call_command("bench", "--suite", tmp_path / "demo", "--profile", "lexical", "--json")
    figures = json.loads(capsys.readouterr().out)["together"]["figures"]["all"]
    assert (figures["top_5"]["count"], figures["near_miss_answered"]["count"]) == (1, 1)


def test_right_on_an_answer_since_forgotten_does_not_mean_abstain(reviewer, demo):
    url = ask(demo, "laptops").explain_url
    forget_memory(demo, "laptop-refresh")
    assert "forgotten memory" in reviewer.post(f"{url}label/", {"judgement": "right"}, follow=True).text
    assert labelled_cases(demo) == []
