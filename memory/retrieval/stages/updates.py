"""Serves the latest value of a fact that has changed, with the earlier ones beneath it."""

from dataclasses import replace

from memory.conflicts import Relative, Relatives
from memory.dates import Order, Tense
from memory.index import Entry
from memory.metrics import stage
from memory.relevance import Mode
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.stages.gate import inherit_relevance, score_non_candidate, unscored

Findings = dict[str, Finding]

# Of two items of a list, the later takes the place of the earlier only from this probability.
UPDATES_AN_ITEM_FROM = 0.97
# The relevance that a later memory needs of its own. It need not pass, but one that has nothing to do
# with the query is more likely a false update than the answer.
LEAST_RELEVANCE, RELEVANCE_IF_DOUBTFUL = 0.02, 0.12
# So many answers to one question are compared with each other, even if they are far apart in meaning.
ANSWERS_COMPARED = 3


@stage("updates")
def follow_updates(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    by_id = {finding.memory.id: finding for finding in findings}
    context = replace(context, relatives=_in_view_of_the_query(context, by_id))
    for match in sorted((one for one in findings if one.served), key=lambda one: -one.relevance.value):
        entry = context.entry(match.memory.id)
        if _follows_updates(context, entry) and (
            path := context.relatives.path_to_latest(entry, context.may_serve)
        ):
            _serve_the_latest(context, by_id, match, path)
    for memory_id in [memory_id for memory_id, finding in by_id.items() if finding.served]:
        _add_its_history(context, by_id, context.entry(memory_id))
    findings = list(by_id.values())
    return (
        [_unless_only_current(context, one) for one in findings]
        if context.time.wants_the_earlier
        else findings
    )


def _in_view_of_the_query(context: RecallContext, by_id: Findings) -> Relatives:
    """The query is evidence too: a question has one answer at a time, unless it asks for a list."""
    is_a_list = context.choice.asks_for_a_list
    has_one_answer = context.choice.mode == Mode.ANSWER and not is_a_list
    matches = [context.entry(memory_id) for memory_id, finding in by_id.items() if finding.served]

    def counts(earlier: Entry, later: Entry, update: Relative) -> bool:
        if (
            earlier not in matches
            or not context.may_serve(later)
            or (update.is_doubtful and not has_one_answer)
        ):
            return not update.is_doubtful
        if later.memory.id not in by_id:
            by_id[later.memory.id] = score_non_candidate(context, later)
        finding = by_id[later.memory.id]
        if is_a_list and finding.passed:
            return update.probability >= UPDATES_AN_ITEM_FROM
        return finding.relevance.value >= (RELEVANCE_IF_DOUBTFUL if update.is_doubtful else LEAST_RELEVANCE)

    return replace(
        context.relatives, counts=counts, compared=tuple(matches[: ANSWERS_COMPARED * has_one_answer])
    )


def _unless_only_current(context: RecallContext, finding: Finding) -> Finding:
    if (
        not finding.served
        or finding.replaces
        or context.time_of(context.entry(finding.memory.id)).tense == Tense.PAST
    ):
        return finding
    return replace(finding, lacks=wording.ONLY_CURRENT).with_outcome(
        Outcome.OUT_OF_PERIOD, f"It {wording.ONLY_CURRENT}."
    )


def _follows_updates(context: RecallContext, entry: Entry) -> bool:
    """The first of a series, and the date of an event, are not brought up to date by a later one."""
    if context.time.order == Order.EARLIEST or context.time.wants_a_date:
        return False
    # A conflict that an update has not overtaken must still be shown.
    return all(map(context.relatives.later_values, context.relatives.rivals(entry)))


def _serve_the_latest(context: RecallContext, by_id: Findings, match: Finding, path: list[Relative]) -> None:
    latest, earlier = path[-1].entry, [context.entry(match.memory.id), *(step.entry for step in path[:-1])]
    for entry, step in zip(earlier, path, strict=True):
        _mark_updated(context, by_id, entry, step.entry, step.probability)
    known = by_id.get(latest.memory.id) or unscored(context, latest)
    heir = inherit_relevance(context, known, match, f"Relevance of the memory it updates, {match.memory.id}")
    heir = (
        heir
        if known.served
        else heir.with_outcome(Outcome.SERVED, wording.brings_up_to_date(match.memory.id))
    )
    by_id[latest.memory.id] = replace(heir, replaces=(*heir.replaces, *(one.memory.id for one in earlier)))


def _add_its_history(context: RecallContext, by_id: Findings, entry: Entry) -> None:
    finding = by_id[entry.memory.id]
    replaced = set(finding.replaces)
    for earlier in context.relatives.earlier_values(entry):
        known = by_id.get(earlier.entry.memory.id)
        # The caller's filters hold for what is quoted too, but the period does not: it is shown as history.
        if not context.visible.excluding_filters(earlier.entry.memory.id) and not (known and known.served):
            replaced.add(earlier.entry.memory.id)
            _mark_updated(context, by_id, earlier.entry, entry, earlier.probability)
    latest_first = sorted(replaced, key=lambda one: (context.entry(one).moment, one), reverse=True)
    finding = replace(finding, replaces=tuple(latest_first))
    if later := context.relatives.later_values(entry):
        newest = max(later, key=lambda one: one.entry.moment).entry.memory
        reason = f"{finding.reason} {wording.held_until(newest)}"
        finding = replace(finding, outdated_since=newest.created_at, reason=reason)
    by_id[entry.memory.id] = finding


def _mark_updated(
    context: RecallContext, by_id: Findings, entry: Entry, later: Entry, probability: float
) -> None:
    finding = by_id.get(entry.memory.id) or unscored(context, entry)
    if finding.outcome != Outcome.UPDATED:
        by_id[entry.memory.id] = finding.with_outcome(
            Outcome.UPDATED, wording.updated(later.memory, probability)
        )
