"""A benchmark as a job on the queue, reporting its progress as it goes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils import timezone
from django_tasks import task
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from bench.data import CLOCK, Half, load_suite, scratch_database
from bench.models import BenchRun, CaseResult, State
from bench.quality import Answer, measure, run_suite, summarise
from memory.db import heartbeat
from memory.errors import LedgerError, without_error_messages
from memory.models import Ledger
from memory.retrieval import Profile, Trace, score_now

SECONDS_BETWEEN_HEARTBEATS = 0.5
TRACE_JSON = TypeAdapter(Trace)


class _CancelledError(Exception):
    pass


def start_run(suite: str, profile: Profile, settings: Mapping[str, object], *, by: str) -> BenchRun:
    total = len(load_suite(suite).cases)
    with transaction.atomic():
        run = BenchRun.objects.create(
            suite=suite, profile=profile, settings=settings, started_by=by, total=total
        )
        perform_run.enqueue(run.pk)
    return run


def cancel_run(run: BenchRun) -> None:
    BenchRun.objects.filter(pk=run.pk, state__in=[State.QUEUED, State.RUNNING]).update(state=State.CANCELLED)


@task()
@without_error_messages
def perform_run(run_key: int) -> None:
    # A conditional update claims the run, and passes over one that was cancelled while it waited.
    if not BenchRun.objects.filter(pk=run_key, state=State.QUEUED).update(
        state=State.RUNNING, heartbeat=timezone.now()
    ):
        return
    run = BenchRun.objects.get(pk=run_key)
    running, progress = BenchRun.objects.filter(pk=run_key, state=State.RUNNING), _Progress(run)

    def record(ledger: Ledger, answer: Answer, trace: Trace) -> None:
        if cancelled.is_set():
            raise _CancelledError
        progress.record(ledger, answer, trace)

    try:
        with heartbeat(running, SECONDS_BETWEEN_HEARTBEATS, progress.fields) as cancelled, scratch_database():
            result = run_suite(load_suite(run.suite), Profile(run.profile), run.settings, record)
    except _CancelledError:
        return
    except Exception as error:
        running.update(**progress.fields(), state=State.FAILED, error=str(error) or type(error).__name__)
        if not isinstance(error, LedgerError):
            raise
    else:
        summary = to_jsonable_python(summarise([result]))
        with transaction.atomic():
            if running.update(**progress.fields(), state=State.FINISHED, summary=summary):
                CaseResult.objects.bulk_create(progress.cases)


class _Progress:
    """Saved by the heartbeat, because the run's thread is connected to the scratch database."""

    def __init__(self, run: BenchRun) -> None:
        self.cases: list[CaseResult] = []
        self._run, self._answers = run, list[Answer]()

    def record(self, ledger: Ledger, answer: Answer, trace: Trace) -> None:
        case = answer.case
        result = CaseResult(
            run=self._run,
            case_id=case.id,
            half=case.half,
            query=case.request.query,
            relevant_ids=sorted(case.relevant_ids),
            verdict=trace.verdict,
            right=answer.right,
        )
        if not answer.right:
            unscored = sorted(case.relevant_ids - {finding.memory.id for finding in trace.findings})
            missed = [score_now(ledger, trace, memory_id, CLOCK) for memory_id in unscored]
            result.trace = TRACE_JSON.dump_python(
                replace(trace, findings=trace.findings + missed), mode="json"
            )
        self.cases.append(result)
        self._answers.append(answer)

    def fields(self) -> dict[str, Any]:
        answers = list(self._answers)
        untouched = [answer for answer in answers if answer.case.half == Half.UNTOUCHED]
        return {"done": len(answers), "figures": to_jsonable_python(measure(untouched))}
