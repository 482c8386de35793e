"""Whether a memory is relevant enough. Its age counts only if the query names a time."""

from dataclasses import replace

from memory.encoders import QueryKind
from memory.index import Entry
from memory.metrics import stage
from memory.provenance import provenance
from memory.relevance import Assessment, Check, Judged, Scorer
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.stages.filters import is_stale
from memory.score import Score
from memory.text import only_asks, taken_for_granted, terms_of

# The share of the threshold that a list's further items must reach.
FURTHER_ITEM_SHARE = 0.4


@stage("gate")
def apply_gate(context: RecallContext, scorer: Scorer, candidates: list[int]) -> list[Finding]:
    """The scorer chooses each batch, and may stop before every candidate has been assessed."""
    assessed, findings, waiting = list[tuple[Entry, Assessment]](), list[Finding](), candidates
    while batch := scorer.next_batch(
        waiting, _how_they_did(context, assessed, findings), context.request.max_memories
    ):
        entries = [context.visible.index.at(slot) for slot in batch]
        assessed += zip(entries, scorer.assess(entries), strict=True)
        findings += [_judge(context, *one) for one in assessed[len(findings) :]]
        if context.choice.asks_for_a_list and any(one.passed for one in findings):
            findings = [
                one if one.passed else _as_a_further_item(context, *pair)
                for one, pair in zip(findings, assessed, strict=True)
            ]
        waiting = [slot for slot in waiting if slot not in batch]
    return findings


def _how_they_did(
    context: RecallContext, assessed: list[tuple[Entry, Assessment]], findings: list[Finding]
) -> list[Judged]:
    judged, distinct = list[Judged](), list[Entry]()
    for (entry, _), finding in zip(assessed, findings, strict=True):
        repeats = finding.passed and context.engine.judge.restatement(entry, distinct) is not None
        distinct += [entry] * (finding.passed and not repeats)
        judged.append(Judged(finding.relevance.value, finding.passed, repeats))
    return judged


def _as_a_further_item(context: RecallContext, entry: Entry, assessed: Assessment) -> Finding:
    """Once one item has shown that the list is stored, leaving another out is the worse error."""
    if assessed.threshold_name != "min_answer_probability":
        return _judge(context, entry, assessed)
    threshold = FURTHER_ITEM_SHARE * context.settings.min_answer_probability
    check = Check.at_least(assessed.threshold_name, assessed.relevance.value, threshold)
    lenient = replace(context, settings=context.settings.with_threshold(threshold))
    return _judge(
        lenient, entry, replace(assessed, checks=(check,), lack=None if check.passed else assessed.lack)
    )


def gate_one(context: RecallContext, entry: Entry) -> Finding:
    return _judge(context, entry, context.scorer.assess([entry])[0])


def _judge(context: RecallContext, entry: Entry, assessed: Assessment) -> Finding:
    settings, memory = context.settings, entry.memory
    strength = assessed.relevance.value * provenance(memory).value
    least = settings.least_strength(assessed.threshold_name, assessed.relevance.value)
    finding = Finding(
        memory=memory,
        relevance=assessed.relevance,
        checks=(*assessed.checks, Check.at_least("min_top_score", strength, least)),
        tree=context.activation_of(entry, assessed.relevance),
        outcome=Outcome.SERVED,
        reason=wording.gate_reason(
            assessed.checks,
            assessed.lack,
            fell_back=assessed.fell_back,
            as_part=context.choice.kind == QueryKind.SEVERAL,
        ),
        lacks=wording.lacks(assessed.lack),
        near=assessed.near,
        span=assessed.span,
        focus=assessed.focus,
        stale=is_stale(memory, settings, context.now),
    )
    finding = _with_its_outcome(finding, assessed)
    if finding.passed and _only_asks(context, entry):
        failed = replace(finding, checks=(*finding.checks, Check.at_least("says_more", 0, 1)), near=False)
        return replace(failed, lacks=wording.ONLY_ASKS).with_outcome(
            Outcome.FAILED_GATE, f"It {wording.ONLY_ASKS}."
        )
    return _held_to_the_period(context, entry, finding) if context.time.period else finding


def _only_asks(context: RecallContext, entry: Entry) -> bool:
    """A stored question must add something: for an answer a name or a number, and else any word."""
    memory = entry.memory
    if not (memory.is_from_a_conversation and only_asks(memory.content)):
        return False
    offered = (
        " ".join(taken_for_granted(memory.content)) if context.choice.kind.seeks_an_answer else memory.content
    )
    return terms_of(offered, entry.language) <= context.scorer.question.weights.keys()


def _with_its_outcome(finding: Finding, assessed: Assessment) -> Finding:
    memory = finding.memory
    if finding.passed:
        return finding
    if not all(check.passed for check in assessed.checks):
        return replace(finding, outcome=Outcome.FAILED_GATE)
    return replace(finding, lacks=wording.lacks_trust(memory)).with_outcome(
        Outcome.FAILED_GATE, wording.distrusted(memory, finding.checks[-1])
    )


def _held_to_the_period(context: RecallContext, entry: Entry, finding: Finding) -> Finding:
    time, period = context.time_of(entry), context.time.period
    check = Check.at_least("period", context.time.admits(time), 1)
    checked = replace(finding, checks=(*finding.checks, check))
    if check.passed or not finding.passed or not period:
        return checked
    lacks = wording.lacks_the_date(time, period)
    return replace(checked, lacks=lacks).with_outcome(Outcome.OUT_OF_PERIOD, f"It {lacks}.")


def unscored(context: RecallContext, entry: Entry) -> Finding:
    """For a memory that is named without being a match. Asking the reader would change nothing."""
    relevance = Score.leaf("relevance", "Relevance: not scored for this question", 0)
    return Finding(
        memory=entry.memory,
        relevance=relevance,
        checks=(Check.at_least("candidate", 0, 1),),
        tree=relevance,
        outcome=Outcome.NOT_A_CANDIDATE,
        reason="",
        lacks="",
        near=False,
        span=None,
        stale=is_stale(entry.memory, context.settings, context.now),
    )


def inherit_relevance(context: RecallContext, heir: Finding, giver: Finding, label: str) -> Finding:
    """For a memory that is served in the place of one that matched."""
    if heir.served and heir.relevance.value >= giver.relevance.value:
        return heir
    own, inherited = (
        replace(heir.relevance, key="own_relevance"),
        Score.leaf("inherited", label, giver.relevance.value),
    )
    relevance = Score.of("max", "relevance", "Relevance", own, inherited)
    return replace(
        heir, relevance=relevance, tree=context.activation_of(context.entry(heir.memory.id), relevance)
    )


def score_non_candidate(context: RecallContext, entry: Entry) -> Finding:
    """The finding for a visible memory that was not among the candidates."""
    finding = gate_one(context, entry)
    if filters := context.visible.excluding_filters(entry.memory.id):
        failed = replace(finding, checks=(Check.at_least("filters", 0, 1), *finding.checks))
        return failed.with_outcome(Outcome.FILTERED, wording.filtered(filters))
    if finding.passed:
        return finding.with_outcome(Outcome.NOT_A_CANDIDATE, wording.NOT_A_CANDIDATE)
    return finding
