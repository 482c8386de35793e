"""The sentences that say why a memory was served or not, and why a recall abstained.

The stages give the facts, and the log keeps each sentence as it was worded at the time.
"""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from memory.dates import MemoryTime, Order, Period
from memory.encoders import QueryKind
from memory.records import MemoryRecord
from memory.relevance import Check, Lack, LackKind, ModeChoice, Question
from memory.retrieval.finding import Step

WORDS_NAMED = 4

NOT_A_CANDIDATE = "It would pass the gate, but was not among the candidates."
FROM_THE_WORKING_SET = "It comes as background: it answered an earlier question of this session."
ARCHIVED = "It is archived, and archived memories are never recalled."
ONLY_CURRENT = "says what holds now, and nothing that held before is stored"
ONLY_ASKS = "only asks a question, and tells nothing that the query does not"
OVERRULED_DRAFT = "is a draft that a verified memory contradicts"

ANSWERS_DISAGREE = "The memories that answer disagree, and no editor has settled which is right."
ONLY_A_DRAFT_ANSWERS = "Only a draft answers, and the verified memory against it is filtered out."
NOTHING_VISIBLE = "The ledger has no live memories that this recall can see."
NOTHING_WITHIN_FILTERS = "No memory that the filters let through is about this."
ONLY_AT_ANOTHER_TIME = "What the ledger has on this is from another time than the one asked about."
NOTHING_IN_THE_PERIOD = "The ledger has nothing on this from the time that was asked about."
NOTHING_STORED = "No stored memory is about this."

MODELS_NOT_LOADED = (
    "The semantic models are not loaded, so memories were matched by their words alone. One may be about "
    "someone or something else than was asked, and a paraphrase may have been missed."
)
_SET_THE_LANGUAGE = "An admin can set the ledger's `language` setting to that language, or to `multilingual`."
FOREIGN_QUERY = (
    "The query does not seem to be in English, which is all that this ledger's models read, so memories "
    f"were matched by their words alone. {_SET_THE_LANGUAGE}"
)
FOREIGN_MEMORIES = (
    "Many of the closest memories do not seem to be in English, which is all that this ledger's models read, "
    f"so they were matched by their words alone. {_SET_THE_LANGUAGE}"
)

KINDS = {
    QueryKind.QUESTION: "a direct question",
    QueryKind.SEVERAL: "a question that needs several memories",
    QueryKind.TASK: "a task or a remark",
    QueryKind.TOPIC: "a topic",
    QueryKind.OVERVIEW: "a request for an overview",
}

_LACKS: dict[LackKind, str] = {
    "noun": "names no {}",
    "contrast": "is about '{}', not '{}'",
    "who": "does not say who",
    "when": "does not say when",
    "where": "does not say where",
    "why": "does not say why",
    "figure": "does not give that figure",
    "answer": "has the question's words but not its answer",
    "bearing": "does not seem to bear on the request",
    "time": "may well be from another time",
    "novelty": "adds too little to the overview",
}


def lacks(lack: Lack | None) -> str:
    """A phrase to follow "It", such as "does not mention 'sister'"."""
    if lack is None:
        return ""
    if lack.kind != "words":
        return _LACKS[lack.kind].format(*lack.words)
    *others, last = [f"'{word}'" for word in lack.words[:WORDS_NAMED]]
    return f"does not mention {', '.join(others)} or {last}" if others else f"does not mention {last}"


def lacks_trust(memory: MemoryRecord) -> str:
    return f"is not trusted enough for this match ({memory.status}, confidence {memory.confidence:g})"


def lacks_the_date(time: MemoryTime, asked: Period) -> str:
    return f"is from {' and '.join(map(days_of, time.periods))}, not {asked.phrase} ({days_of(asked)})"


def days_of(period: Period) -> str:
    first, last = _day(period.start), _day(max(period.start, period.end - timedelta(seconds=1)))
    return first if first == last else f"{first} to {last}"


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def gate_reason(
    checks: Sequence[Check], lack: Lack | None, *, fell_back: bool = False, as_part: bool = False
) -> str:
    """Why a scorer's checks passed, or why the first of them failed."""
    failed = next((check for check in checks if not check.passed), None)
    answers = "helps to answer" if as_part else "answers"
    reason = _why_it_failed(failed, lack, answers) if failed else _why_it_passed(checks, answers)
    return f"This ledger's reader knows only English, so terms decide. {reason}" if fell_back else reason


def digits_apart(value: float, threshold: float, least: int = 2) -> int:
    """Enough decimals that a value which failed does not read the same as what it needed."""
    if value >= threshold or math.isclose(value, threshold):
        return least
    return next((count for count in range(least, 10) if round(value, count) < round(threshold, count)), 10)


def _why_it_passed(checks: Sequence[Check], answers: str) -> str:
    values = {check.key: check.value for check in checks}
    if "min_answer_probability" in values:
        return f"It {answers} with probability {values['min_answer_probability']:.2f} and passed the gate."
    if (relevance := values.get("min_context_relevance")) is not None:
        return f"It bears on the query, with relevance {relevance:.2f}, and passed the gate."
    return f"It covers {values['min_top_query_alignment']:.0%} of the question and passed the gate."


def _why_it_failed(check: Check, lack: Lack | None, answers: str) -> str:
    digits = digits_apart(check.value, check.threshold)
    value, needed = (f"{one:.{digits}f}" for one in (check.value, check.threshold))
    share, share_needed = (f"{one:.{digits - 2}%}" for one in (check.value, check.threshold))
    match check.key:
        case "shared_terms":
            return "It shares no term with the question."
        case "min_top_query_alignment":
            return (
                f"It {lacks(lack)}, so it covers {share} of the question where the gate needs {share_needed}."
            )
        case "min_context_relevance":
            return f"It {lacks(lack)}: its relevance is {value} where the gate needs {needed}."
        case "min_known_share":
            return (
                f"It shares only one word, and the whole ledger knows {share} of the question "
                f"where the gate then needs {share_needed}."
            )
    return f"It {lacks(lack)}, and {answers} with probability {value} where the gate needs {needed}."


def distrusted(memory: MemoryRecord, check: Check) -> str:
    digits = digits_apart(check.value, check.threshold, 3)
    return (
        f"It {lacks_trust(memory)}: relevance × provenance is {check.value:.{digits}f} "
        f"where the gate needs {check.threshold:.3g}."
    )


def filtered(filters: Sequence[str]) -> str:
    return f"The recall's filters leave it out: {', '.join(filters)}."


def unread(reason: str) -> str:
    return f"{reason} The recall did not ask the reader about it, since likelier memories were far ahead."


def outscored(relevance: float, band: float, best: float) -> str:
    return (
        f"It passed the gate, but its relevance of {relevance:.2f} "
        f"is more than {band:g} below the best, {best:.2f}."
    )


def overruled(verified_ids: Sequence[str]) -> str:
    return f"It is a draft, and the verified {', '.join(verified_ids)} says otherwise."


def disputed(rival_ids: Sequence[str]) -> str:
    return f"It is withheld until an editor settles its conflict with {', '.join(rival_ids)}."


def served_instead_of(draft_id: str) -> str:
    return f"It is verified, and takes the place of the conflicting draft {draft_id}."


def updated(later: MemoryRecord, probability: float) -> str:
    return (
        f"It seems to be updated by {later.id}, of {_day(later.created_at)} (probability {probability:.2f}), "
        "so it is given only as what held before."
    )


def brings_up_to_date(earlier_id: str) -> str:
    return f"It seems to update {earlier_id}, which passed the gate, and so is served in its place."


def held_until(later: MemoryRecord) -> str:
    return f"It seems to have held only until {later.id}, of {_day(later.created_at)}, and is marked so."


def restated(kept_id: str, probability: float) -> str:
    return f"It seems to say the same as {kept_id} (probability {probability:.2f}), and is folded into that."


def not_first_in_time(order: Order, first_id: str) -> str:
    return f"It passed the gate, but the question asks for the {order}, which is {first_id}."


def another_is_of_the_period(within_id: str) -> str:
    return f"It passed the gate, but is from another time, while {within_id} is from the one asked about."


def not_live_then(memory: MemoryRecord, as_of: datetime) -> str:
    why = "It had not been written" if memory.created_at > as_of else "It was not live"
    return f"{why} on {_day(as_of)}, as of which the recall was made."


def behind_a_dispute(disputed_id: str) -> str:
    return f"It passed the gate, but the better match {disputed_id} is in dispute, so nothing is served."


def linked(path: Sequence[Step]) -> str:
    links = ", ".join(f"{step.source} {step.kind} {step.target}" for step in path)
    return f"It comes as background, whatever the gate says, by its link to a match: {links}."


def no_room(limit: str, value: int) -> str:
    return f"It would be served, but the bundle is full: {limit} is {value}."


def superseded(successor_id: str) -> str:
    return f"It has been superseded by {successor_id}."


def expired(valid_until: datetime) -> str:
    return f"It expired on {valid_until:%Y-%m-%d at %H:%M} UTC."


def only_near_misses(choice: ModeChoice) -> str:
    if choice.kind.seeks_an_answer:
        return "Some memories come near the question, but none answers it."
    return "Some memories come near the request, but none bears on it."


def mode_reason(choice: ModeChoice) -> str:
    """Why the recall ran in its mode."""
    if choice.chosen_by == "caller":
        return f"The caller asked for {choice.mode} mode."
    if choice.chosen_by == "period":
        return "It names a time and no topic, so it gets the memories of that time, in context mode."
    if choice.chosen_by == "default":
        return "Without the models every query is taken for a direct question, so the mode is answer."
    return (
        f"The classifier took it for {KINDS[choice.kind]} "
        f"(probability {choice.probabilities[choice.kind]:.2f}), so the mode is {choice.mode}."
    )


def nothing_to_look_for(question: Question) -> str:
    has = "only function words" if question.function_words else "no words"
    return f"The question has {has}, so there is nothing to look for."
