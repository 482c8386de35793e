"""A ledger's own labels as a suite: to run, to tune its threshold on, and to take away."""

import json
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from io import BytesIO
from statistics import median_low
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import Count, Prefetch
from django.utils import timezone

from bench.data import CLOCK, Case, Half, HalfAssigner
from bench.quality.metrics import NEAR_MISS, Answer, Figures, measure
from bench.quality.tradeoff import Scored, scored_in, served_at
from memory.models import Label, Ledger, Memory
from memory.records import RECORD_JSON, MemoryRecord
from memory.retrieval import HOUR, Mode, RecallRequest, RecallSettings, settings_of, trace_recall

# A page runs them while its reader waits. A larger suite is exported and run with `bench`.
MAX_CASES_RUN = 400
# Held-out labels of each kind, answerable and not, below which a difference is mostly noise.
ENOUGH_OF_EACH = 15
THRESHOLDS_TRIED = [step / 20 for step in range(1, 20)]
_EXPORTED = ("id", "content", "subject", "tags", "type", "status", "confidence", "evidence", "user_id")


@dataclass(frozen=True)
class Trial:
    """The threshold that is best on the tuning half, and both it and the saved one on the other half."""

    setting: str
    saved: float
    suggested: float
    with_saved: Figures
    with_suggested: Figures
    enough: bool
    # Each case of the tuning half that fails today.
    failures: list[Answer]

    @property
    def gain(self) -> int:
        """How many more of the held-out labels the suggestion gets right."""
        right = [
            one["top_5"].count - one["near_miss_answered"].count
            for one in (self.with_suggested, self.with_saved)
        ]
        return int(right[0] - right[1])

    @property
    def is_recommended(self) -> bool:
        return self.enough and self.gain > 0


def labelled_cases(ledger: Ledger) -> list[Case]:
    """The labels that say what is right, by memories that are still live."""
    live = Prefetch("relevant", Memory.objects.live(timezone.now()).only("public_id"))
    cases, halves = [], HalfAssigner()
    for label in ledger.labels.prefetch_related(live):
        relevant = frozenset(memory.public_id for memory in label.relevant.all())
        category = NEAR_MISS if label.expected_empty else "nq"
        if relevant or label.expected_empty:
            request = RecallRequest.parse({"query": label.query, **label.options})
            cases.append(
                Case(f"{category}-{label.pk}", category, halves.next_half(category), request, relevant)
            )
    return cases


def labels_left_out(ledger: Ledger) -> list[tuple[Label, str]]:
    """Each label that a trial does not run, with the reason."""
    places = {case.id.rpartition("-")[2]: place for place, case in enumerate(labelled_cases(ledger))}
    left_out: list[tuple[Label, str]] = []
    for label in ledger.labels.annotate(named=Count("relevant")):
        if places.get(str(label.pk), 0) >= MAX_CASES_RUN:
            left_out.append((label, f"comes after the first {MAX_CASES_RUN}"))
        elif str(label.pk) not in places:
            left_out.append((label, "its memories have left recall" if label.named else "names no answer"))
    return left_out


def try_labels(ledger: Ledger) -> Trial | None:
    cases = labelled_cases(ledger)[:MAX_CASES_RUN]
    if not cases:
        return None
    tuning, held_out = (
        [case for case in cases if case.half == half] for half in (Half.TUNING, Half.UNTOUCHED)
    )
    traces = [trace_recall(ledger, case.request, settings_of(ledger)) for case in tuning]
    # From a trace, since the profile that really ran may not be the one that is saved.
    settings = traces[0].settings
    setting, saved = settings.threshold_name, getattr(settings, settings.threshold_name)
    answers = [
        Answer(case, [one.memory.id for one in trace.served], None)
        for case, trace in zip(tuning, traces, strict=True)
    ]
    # The setting that is tried has no say in context mode.
    direct = [
        (answer, scored_in(trace))
        for answer, trace in zip(answers, traces, strict=True)
        if trace.mode == Mode.ANSWER
    ]
    suggested = _best_threshold(direct, saved)

    with_saved = _figures(ledger, held_out, settings)
    tried = settings.model_copy(update={setting: suggested})
    with_suggested = with_saved if suggested == saved else _figures(ledger, held_out, tried)
    enough = min(with_saved[key].total for key in ("top_5", "near_miss_answered")) >= ENOUGH_OF_EACH
    failures = [answer for answer in answers if not answer.right]
    return Trial(setting, saved, suggested, with_saved, with_suggested, enough, failures)


def export_suite(ledger: Ledger) -> bytes:
    """A zip of a folder that `bench --suite` reads."""
    live = {memory.id: memory for memory in ledger.memories.live(timezone.now()).records()}
    memories = [_memory_row(memory, live.keys()) for memory in live.values()]
    archive = BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as folder:
        for name, rows in {"memories": memories, "cases": map(_case_row, labelled_cases(ledger))}.items():
            lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            folder.writestr(f"{ledger.name}/{name}.jsonl", lines)
        folder.writestr(
            f"{ledger.name}/settings.json", settings_of(ledger).model_dump_json(include={"language"})
        )
    return archive.getvalue()


def _best_threshold(answers: Sequence[tuple[Answer, list[Scored]]], saved: float) -> float:
    def cases_right(threshold: float) -> int:
        return sum(
            replace(answer, served_ids=served_at(threshold, scored)).right for answer, scored in answers
        )

    counts = {threshold: cases_right(threshold) for threshold in THRESHOLDS_TRIED}
    best = max(counts.values())
    # Change nothing without a gain, and take the middle of a plateau rather than its edge.
    return saved if best <= cases_right(saved) else median_low(one for one in counts if counts[one] == best)


def _figures(ledger: Ledger, cases: Sequence[Case], settings: RecallSettings) -> Figures:
    served = (
        [one.memory.id for one in trace_recall(ledger, case.request, settings).served] for case in cases
    )
    return measure([Answer(case, ids, None) for case, ids in zip(cases, served, strict=True)])


def _memory_row(memory: MemoryRecord, exported: Container[str]) -> dict[str, object]:
    age = max((timezone.now() - memory.created_at) / HOUR, 0)
    row: dict[str, object] = RECORD_JSON.dump_python(memory, mode="json", include=set(_EXPORTED))
    outgoing = [link for link in memory.links if link.source == memory.id and link.target in exported]
    return row | {
        "age_hours": round(age, 2),
        "links": [{"kind": one.kind, "target": one.target} for one in outgoing],
    }


def _case_row(case: Case) -> dict[str, object]:
    label: dict[str, object] = {
        "relevant_ids": sorted(case.relevant_ids),
        "expected_empty": not case.relevant_ids,
    }
    # The memories go by age, which a benchmark counts from its own clock, so the filters' dates move too.
    shift = CLOCK - timezone.now()
    moved = {name: value + shift for name, value in case.request if isinstance(value, datetime)}
    request = case.request.model_copy(update=moved)
    return {"case_id": case.id, **request.model_dump(mode="json", exclude_defaults=True), **label}
