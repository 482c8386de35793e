"""The figures of one run, or of several taken together."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.data import Half
from bench.quality.metrics import Figures, measure_halves
from bench.quality.runner import Failure, Run
from bench.quality.safety import SafetyGate
from bench.quality.tradeoff import CalibrationBin, calibration, trade_off
from memory.retrieval import Profile


@dataclass(frozen=True)
class Summary:
    suite: str
    profile: Profile
    memories: int
    cases: int
    # By half: "untouched", "tuning" and "all".
    figures: dict[str, Figures]
    baselines: dict[str, dict[str, Figures]]
    # These two are of the untouched half.
    trade_off: dict[float, Figures]
    calibration: list[CalibrationBin]
    safety: list[SafetyGate]
    failures: list[Failure]


def summarise(runs: Sequence[Run]) -> Summary:
    answers = [answer for run in runs for answer in run.answers]
    untouched = [(answer, scored) for answer, scored in answers if answer.case.half == Half.UNTOUCHED]
    profile = runs[0].profile
    return Summary(
        suite=" + ".join(run.suite for run in runs),
        profile=profile,
        memories=sum(run.memories for run in runs),
        cases=len(answers),
        figures=measure_halves([answer for answer, _ in answers]),
        baselines={
            name: measure_halves([answer for run in runs for answer in run.baselines.get(name, [])])
            for name in runs[0].baselines
        },
        trade_off=trade_off(untouched),
        # Lexical relevance is not a probability.
        calibration=calibration(untouched) if profile == Profile.SEMANTIC else [],
        safety=[
            SafetyGate(
                gates[0].name,
                sum(gate.attempts for gate in gates),
                [violation for gate in gates for violation in gate.violations],
            )
            for gates in zip(*(run.safety for run in runs), strict=True)
        ],
        failures=[failure for run in runs for failure in run.failures],
    )
