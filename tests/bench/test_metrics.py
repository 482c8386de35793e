from datetime import timedelta

import pytest

from bench.metrics import Answer, measure, rate
from bench.suite import Case, Half


@pytest.mark.parametrize(("count", "total", "low", "high"), [(0, 10, 0, 0.2775), (81, 263, 0.2553, 0.3662)])
def test_the_interval_is_wilsons(count, total, low, high):
    figure = rate([True] * count + [False] * (total - count))
    assert (figure.low, figure.high) == pytest.approx((low, high), abs=1e-4)


def test_each_figure_counts_the_right_cases():
    def answer(category, relevant, served):
        return Answer(Case("id", category, Half.TUNING, None, frozenset(relevant)), list(served))

    answers = [
        answer("kw", "a", "a"),
        answer("kw", "b", "xb"),
        answer("nq", "b", "uvwxyb"),
        answer("nq", "ab", ""),
        answer("neg", "", ""),
        answer("near", "", "x"),
    ]
    figures = measure(answers, {"a": timedelta(days=1), "b": timedelta(days=40)})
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
