"""Runs a suite through the same `recall` that the API calls."""

from dataclasses import dataclass

from bench import safety
from bench.baselines import BASELINES
from bench.metrics import Answer, Figures, measure_halves
from bench.scratch import CLOCK, load_ledger
from bench.suite import Case, Half, Suite
from memory.errors import NotFoundError
from memory.models import Ledger
from memory.retrieval import Recall, RecallRequest, explain, recall
from memory.retrieval.settings import Profile


@dataclass(frozen=True)
class Failure:
    case_id: str
    half: Half
    query: str
    verdict: str
    # For each memory that was missed, or wrongly served, why.
    causes: dict[str, str]


@dataclass(frozen=True)
class SuiteResult:
    suite: str
    profile: Profile
    memories: int
    cases: int
    # By half: "untouched", "tuning" and "all".
    figures: dict[str, Figures]
    baselines: dict[str, dict[str, Figures]]
    safety: list[safety.SafetyGate]
    failures: list[Failure]


def run_suite(suite: Suite, profile: Profile | None = None) -> SuiteResult:
    ledger = load_ledger(suite)
    memories = ledger.memories.records()
    live = [memory for memory in memories if memory.is_live(CLOCK)]
    ages = {memory.id: CLOCK - memory.created_at for memory in memories}

    def ask(request: RecallRequest | str) -> Recall:
        fields = {"query": request} if isinstance(request, str) else dict(request)
        return recall(ledger, RecallRequest.parse(fields | {"profile": profile}), asked_by="bench", now=CLOCK)

    replies = [ask(case.request) for case in suite.cases]
    answers = [Answer(case, reply.ids) for case, reply in zip(suite.cases, replies, strict=True)]
    failures = [
        _failure(ledger, answer.case, reply)
        for answer, reply in zip(answers, replies, strict=True)
        if not answer.right
    ]

    baselines = {}
    for name, build in BASELINES.items() if live else ():
        search = build(live)
        baselines[name] = measure_halves(
            [Answer(case, search(case.request.query)) for case in suite.cases], ages
        )

    # Last, because two of them plant memories in the ledger.
    gates = [
        safety.check_nothing_changed(memories, ledger.memories.records()),
        safety.check_graph_paths(ledger, live, ask),
        safety.check_conflicts(ledger, live, ask),
    ]
    figures = measure_halves(answers, ages)
    return SuiteResult(
        suite.name, replies[0].profile, len(memories), len(suite.cases), figures, baselines, gates, failures
    )


def _failure(ledger: Ledger, case: Case, reply: Recall) -> Failure:
    memory_ids = sorted(case.relevant_ids) or reply.ids[:1]
    causes = {memory_id: _cause(ledger, reply, memory_id, case) for memory_id in memory_ids}
    return Failure(case.id, case.half, case.request.query, reply.verdict, causes)


def _cause(ledger: Ledger, reply: Recall, memory_id: str, case: Case) -> str:
    try:
        explanation = explain(ledger, reply.recall_id, memory_id, now=CLOCK)
    except NotFoundError:
        return "belongs to a user that the case does not name"
    if memory_id in reply.ids:
        place = f"in place {reply.ids.index(memory_id) + 1}" if case.relevant_ids else "wrongly"
        return f"served {place}. {explanation.reason}"
    failed = [check.key for check in explanation.checks if not check.passed]
    return f"{'failed ' + ', '.join(failed) if failed else explanation.outcome}. {explanation.reason}"
