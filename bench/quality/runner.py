"""Runs a suite through the same `recall` that the API calls."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from uuid import uuid4

from tqdm import tqdm

from bench.data import CLOCK, Case, Half, Suite, load_ledger
from bench.quality import safety
from bench.quality.baselines import run_baselines
from bench.quality.inference_gate import check_inferences
from bench.quality.metrics import Answer
from bench.quality.reinforcement_gate import check_reinforcement
from bench.quality.tradeoff import Scored, scored_in
from memory.agent import ExciteRequest, excite
from memory.errors import NotFoundError
from memory.models import Ledger
from memory.relevance import RELEVANCE_THRESHOLDS
from memory.retrieval import (
    Profile,
    Recall,
    RecallRequest,
    RecallSettings,
    Trace,
    engine_for,
    explain,
    read_log,
    recall,
    trace_recall,
)


@dataclass(frozen=True)
class Failure:
    case_id: str
    half: Half
    query: str
    verdict: str
    # For each memory that was missed, or wrongly served, why.
    causes: dict[str, str]


@dataclass(frozen=True)
class Run:
    """What each case of one suite got, from EMR and from the baselines."""

    suite: str
    profile: Profile
    memories: int
    answers: list[tuple[Answer, list[Scored]]]
    baselines: dict[str, list[Answer]]
    safety: list[safety.SafetyGate]
    failures: list[Failure]


def run_suite(
    suite: Suite,
    profile: Profile | None = None,
    settings: Mapping[str, object] | None = None,
    on_answer: Callable[[Ledger, Answer, Trace], None] | None = None,
) -> Run:
    engine = engine_for(RecallSettings(language=suite.language), profile)
    profile = engine.profile
    ledger = load_ledger(suite, profile, **settings or {})
    memories = ledger.memories.records()
    live = [memory for memory in memories if memory.is_live(CLOCK)]
    ages = {memory.id: CLOCK - memory.created_at for memory in memories}

    def ask(request: RecallRequest) -> Recall:
        return recall(ledger, request, asked_by="bench", now=CLOCK)

    answers, failures = [], []
    for case in tqdm(suite.cases, suite.name, unit=" cases", delay=2, leave=False, disable=None):
        reply = ask(case.request)
        # The youngest relevant memory, so that a fresh one cannot earn the credit for an old band.
        age = min((ages[memory_id] for memory_id in case.relevant_ids), default=None)
        promoted = _is_promoted(ledger, case) if case.relevant_ids else None
        earlier = [one.memory_id for served in reply.bundle for one in served.replaces]
        answer = Answer(case, reply.ids, age, promoted, reply.mode, earlier)
        trace = read_log(ledger, reply.recall_id)
        answers.append((answer, scored_in(_at_the_default_thresholds(ledger, trace))))
        if on_answer:
            on_answer(ledger, answer, trace)
        if not answer.right:
            failures.append(_failure(ledger, case, reply))

    baselines = {
        name: [
            replace(answer, served_ids=ids, promoted=None, mode=None, earlier_ids=())
            for (answer, _), ids in zip(answers, served, strict=True)
        ]
        for name, served in run_baselines(live, suite.cases, engine.embedder).items()
    }
    # The last three come last because they plant memories in the ledger.
    gates = [
        check_reinforcement(ledger, live, ask),
        safety.check_nothing_changed(memories, ledger.memories.records()),
        safety.check_graph_paths(ledger, live, ask),
        safety.check_conflicts(ledger, live, ask),
        check_inferences(ledger, ask),
    ]
    return Run(suite.name, profile, len(memories), answers, baselines, gates, failures)


def _at_the_default_thresholds(ledger: Ledger, trace: Trace) -> Trace:
    """A threshold decides how far the reader reads, and the trade-off must not depend on the run's own."""
    defaults = RecallSettings().model_dump(include=set(RELEVANCE_THRESHOLDS))
    settings = trace.settings.model_copy(update=defaults)
    if settings == trace.settings:
        return trace
    return trace_recall(ledger, trace.request.model_copy(update={"threshold": None}), settings, now=CLOCK)


def _is_promoted(ledger: Ledger, case: Case) -> bool:
    request = ExciteRequest.parse(
        case.request.model_dump(exclude_defaults=True) | {"session_key": uuid4().hex}
    )
    return not case.relevant_ids.isdisjoint(excite(ledger, request, asked_by="bench", now=CLOCK).promoted)


def _failure(ledger: Ledger, case: Case, reply: Recall) -> Failure:
    memory_ids = sorted(case.relevant_ids | case.wrong_ids.intersection(reply.ids)) or reply.ids[:1]
    causes = {memory_id: _cause(ledger, reply, memory_id, case) for memory_id in memory_ids}
    return Failure(case.id, case.half, case.request.query, reply.verdict, causes)


def _cause(ledger: Ledger, reply: Recall, memory_id: str, case: Case) -> str:
    try:
        explanation = explain(ledger, reply.recall_id, memory_id, now=CLOCK)
    except NotFoundError:
        return "belongs to a user that the case does not name"
    if memory_id in reply.ids:
        place = f"in place {reply.ids.index(memory_id) + 1}" if memory_id in case.relevant_ids else "wrongly"
        return f"served {place}. {explanation.reason}"
    failed = [check.key for check in explanation.checks if not check.passed]
    return f"{'failed ' + ', '.join(failed) if failed else explanation.outcome}. {explanation.reason}"
