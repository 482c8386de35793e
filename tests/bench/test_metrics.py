from datetime import timedelta

import pytest

from bench.data.suite import Case, Half
from bench.quality.metrics import Answer, measure, rate
from bench.quality.tradeoff import Scored, calibration, trade_off


@pytest.mark.parametrize(("count", "total", "low", "high"), [(0, 10, 0, 0.2775), (81, 263, 0.2553, 0.3662)])
def test_the_interval_is_wilsons(count, total, low, high):
    figure = rate([True] * count + [False] * (total - count))
    assert (figure.low, figure.high) == pytest.approx((low, high), abs=1e-4)


def test_each_figure_counts_the_right_cases():
    def answer(category, relevant, served):
        age = timedelta(days=1 if "a" in relevant else 40)
        return Answer(Case("id", category, Half.TUNING, None, frozenset(relevant)), list(served), age)

    answers = [
        answer("kw", "a", "a"),
        answer("kw", "b", "xb"),
        answer("nq", "b", "uvwxyb"),
        answer("nq", "ab", ""),
        answer("neg", "", ""),
        answer("near", "", "x"),
    ]
    figures = measure(answers)
    assert {key: (figure.count, figure.total) for key, figure in figures.items()} == {
        "top_5": (2, 4),
        "top_1": (1, 4),
        "answerable_abstained": (1, 4),
        "unrelated_answered": (0, 1),
        "near_miss_answered": (1, 1),
        "mean_bundle": (9, 3),
        "category:kw": (2, 2),
        "category:nq": (0, 2),
        "age:under a week": (1, 2),
        "age:1-4 weeks": (0, 0),
        "age:over a month": (1, 2),
    }


def test_the_curve_and_the_calibration_replay_the_logged_relevances():
    def case(category, relevant, *scored):
        return Answer(Case("id", category, Half.TUNING, None, frozenset(relevant)), [], None), list(scored)

    answers = [
        case("nq", "a", Scored("a", 0.65, 0.65, 0.15), Scored("withheld", 0.95, -1, 0.15)),
        case("near", "", Scored("a", 0.35, 0.35, 0.15)),
    ]
    curve = trade_off(answers)
    points = [(curve[t]["top_5"].value, curve[t]["near_miss_answered"].value) for t in (0.3, 0.5, 0.7)]
    assert points == [(1, 1), (1, 0), (0, 0)]
    bins = [(one.predicted, one.observed.value) for one in calibration(answers) if one.predicted]
    assert bins == [(0.35, 0), (0.65, 1), (0.95, 0)]
