from datetime import timedelta

import pytest
from django.utils import timezone

from bench import jobs
from bench.models import BenchRun
from bench.speed.pages import PAGES, measure_pages
from tests.views.routes import finished_run

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_run_shows_its_failures_and_two_runs_compare(admin):
    usual, strict = finished_run(), finished_run(min_top_query_alignment=0.6)
    assert (usual.state, usual.done, usual.figures["top_5"]["total"]) == ("finished", 130, 54)
    page = admin.get(f"/bench/{usual.pk}/")
    assert page.text.count("✓ Pass") == 5

    miss = next(case for case in page.context["failures"] if case.relevant_ids)
    explanation = admin.get(f"/bench/{usual.pk}/cases/{miss.case_id}/").text
    assert "labelled as an answer" in explanation

    compared = admin.get("/bench/compare/", {"run": [strict.pk, usual.pk]}).context
    assert {bool(case.relevant_ids) for case in compared["broken"]} == {True}
    assert any(case.case_id.startswith("near") for case in compared["fixed"])
    assert admin.get("/bench/compare/", {"run": usual.pk}).status_code == 422


def test_a_run_stops_when_cancelled(monkeypatch):
    monkeypatch.setattr(jobs, "SECONDS_BETWEEN_HEARTBEATS", 0.01)
    run, fields, recorded = jobs.start_run("studio", "lexical", {}, by="admin"), jobs._Progress.fields, []

    def cancel_once_under_way(progress):
        recorded[:] = [progress.cases]
        if progress.cases:
            jobs.cancel_run(run)
        return fields(progress)

    monkeypatch.setattr(jobs._Progress, "fields", cancel_once_under_way)
    jobs.perform_run.call(run.pk)
    run.refresh_from_db()
    assert (run.state, run.summary) == ("cancelled", None)
    assert 0 < len(recorded[0]) < run.total


def test_a_run_whose_worker_went_silent_is_failed(admin):
    def state_after(silence):
        beat = timezone.now() - silence
        run = BenchRun.objects.create(
            suite="core", profile="lexical", total=1, state="running", heartbeat=beat
        )
        return admin.get(f"/bench/{run.pk}/").context["run"].state

    assert [state_after(timedelta(seconds=seconds)) for seconds in (1, 60)] == ["running", "failed"]


def test_the_page_benchmark_times_every_page_at_both_sizes():
    times = measure_pages(sizes=(10, 30))
    assert [(one.page, list(one.p50_ms)) for one in times] == [(page, [10, 30]) for page in PAGES]
