from collections.abc import Iterator
from typing import Any

from django.core.management import CommandParser

from memory.curation import get_ledger
from memory.management.base import LedgerCommand
from memory.retrieval import (
    Mode,
    Profile,
    Recall,
    RecallRequest,
    Trace,
    days_of,
    mode_reason,
    read_log,
    recall,
)
from memory.score import Score


class Command(LedgerCommand):
    help = "Ask a ledger a question, or for what bears on a task or topic."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query")
        parser.add_argument("--ledger", required=True)
        parser.add_argument("--user-id", help="also see this person's memories")
        parser.add_argument("--profile", choices=[profile.value for profile in Profile])
        parser.add_argument("--mode", choices=[mode.value for mode in Mode], help="default: auto")
        parser.add_argument("--threshold", type=float, help="this call's strictness, from 0 to 1")
        parser.add_argument("--asked-at", help="the moment that words such as yesterday count from")
        parser.add_argument("--as-of", help="recall from the ledger as it stood then, such as 2026-03-01")
        output = parser.add_mutually_exclusive_group()
        output.add_argument("--json", action="store_true", help="print the API's reply")
        output.add_argument("--explain", action="store_true", help="add each candidate's checks and score")

    def handle(self, **options: Any) -> None:
        ledger = get_ledger(options["ledger"])
        asked = ("query", "user_id", "profile", "mode", "threshold", "asked_at", "as_of")
        request = RecallRequest.parse({name: options[name] for name in asked})
        reply = recall(ledger, request, asked_by="command line")
        if options["json"]:
            self.stdout.write(reply.model_dump_json(indent=2))
            return
        lines = list(_summary(reply))
        if options["explain"]:
            lines += _explanation(read_log(ledger, reply.recall_id))
        self.write_lines(lines)


def _summary(reply: Recall) -> Iterator[str]:
    yield f"{reply.verdict}: {reply.abstention_reason}" if reply.abstained else reply.verdict
    yield from (f"  warning: {warning}" for warning in reply.warnings)
    if reply.period:
        yield f"  period: {days_of(reply.period)}"
    if reply.bundle and reply.mode == Mode.CONTEXT:
        yield "  These bear on the query, and may not answer it."
    for memory in reply.bundle:
        marks = [memory.status, *["linked"] * (memory.via != "match"), *["stale"] * memory.stale]
        marks += [f"outdated since {memory.outdated_since:%Y-%m-%d}"] if memory.outdated_since else []
        yield f"  [{memory.memory_id}] {memory.content} ({', '.join(marks)})"
        for earlier in memory.replaces:
            yield f"    before, as of {earlier.created_at:%Y-%m-%d}: [{earlier.memory_id}] {earlier.content}"
        if memory.restated_by:
            yield f"    restated by {', '.join(memory.restated_by)}"
    if reply.more:
        yield "  More memories passed than were served."
    for near in reply.related:
        yield f"  near: [{near.memory_id}] {near.content} (It {near.reason}.)"
    for conflict in reply.conflicts:
        sides = zip(conflict.memory_ids, conflict.contents, strict=True)
        yield "  conflict: " + " against ".join(f"[{memory_id}] {content}" for memory_id, content in sides)
    if reply.more_conflicts:
        yield f"  There are about {reply.more_conflicts} more conflicts."


def _explanation(trace: Trace) -> Iterator[str]:
    yield ""
    yield mode_reason(trace.question.choice)
    for finding in trace.findings:
        yield ""
        yield f"[{finding.memory.id}] {finding.outcome}: {finding.reason}"
        for check in finding.checks:
            result = "pass" if check.passed else "FAIL"
            yield f"  {result} {check.key}: {check.value:.3g}, needs {check.threshold:g}"
        yield from _tree(finding.tree, depth=1)


def _tree(score: Score, depth: int) -> Iterator[str]:
    yield f"{'  ' * depth}{score.value:.3f} {score.label}{f' = {score.op} of' if score.children else ''}"
    for child in score.children:
        yield from _tree(child, depth + 1)
