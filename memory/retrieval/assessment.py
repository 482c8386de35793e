"""What a profile says of one memory, before its provenance is considered."""

from dataclasses import dataclass

from memory.retrieval.score import Score

# One term of five equal ones is 0.2 on paper; rounding must not decide such a case.
TOLERANCE = 1e-9


@dataclass(frozen=True, slots=True)
class Check:
    key: str
    value: float
    threshold: float
    passed: bool

    @classmethod
    def at_least(cls, key: str, value: float, threshold: float) -> "Check":
        return cls(key, float(value), float(threshold), passed=value >= threshold - TOLERANCE)


@dataclass(frozen=True, slots=True)
class Assessment:
    relevance: Score
    checks: tuple[Check, ...]
    # A sentence on why the checks passed, or why the first of them failed.
    reason: str
    # What the memory lacks of the question, as a phrase: "does not mention 'sister'".
    lacks: str
    # Close enough to be worth listing when nothing answers.
    near: bool
    span: tuple[int, int] | None = None
