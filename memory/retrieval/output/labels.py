"""Short names for outcomes, checks and operations, as the pages show them."""

from memory.encoders import QueryKind
from memory.relevance import Check
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output.wording import KINDS
from memory.score import Score

_SERVED = {"match": "Served", "graph": "Served by link", "working_set": "From the working set"}
_OUTCOMES = {
    Outcome.NO_ROOM: "No room",
    Outcome.OUTSCORED: "Outscored",
    Outcome.OVERRULED: "Overruled",
    Outcome.DISPUTED: "In dispute",
    Outcome.UPDATED: "Held before",
    Outcome.RESTATED: "Says the same",
    Outcome.OUT_OF_PERIOD: "From another time",
    Outcome.FAILED_GATE: "Failed the gate",
    Outcome.NOT_A_CANDIDATE: "Not a candidate",
    Outcome.FILTERED: "Filtered out",
    Outcome.EXPIRED: "Expired",
    Outcome.SUPERSEDED: "Superseded",
    Outcome.ARCHIVED: "Archived",
}
_CHECKS = {
    "live": "Live",
    "candidate": "Among the candidates",
    "filters": "Within the filters",
    "period": "Within the period",
    "says_more": "Says more than the query",
    "shared_terms": "Shared terms",
    "min_top_query_alignment": "Relevance",
    "min_answer_probability": "Probability that it answers",
    "min_context_relevance": "Bears on the query",
    "min_known_share": "Question known to the ledger",
    "min_top_score": "Relevance × provenance",
}
_OPERATIONS = {"max": "larger of", "min": "smaller of", "value": ""}


def outcome_label(finding: Finding) -> str:
    return _SERVED[finding.via] if finding.served else _OUTCOMES[finding.outcome]


def check_label(check: Check) -> str:
    return _CHECKS[check.key]


def kind_label(kind: QueryKind) -> str:
    return KINDS[kind].capitalize()


def operation_label(score: Score) -> str:
    return _OPERATIONS.get(score.op, f"{score.op} of")
