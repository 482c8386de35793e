"""Learns from the training queries whether a direct question asks for a list."""

import numpy as np

from bench.data import training_ledgers
from bench.tuning.histories import load_histories, load_native_histories
from memory.encoders import Embedder, QueryKind
from memory.relevance import ListClassifier

# Every list is used, and of the far more numerous other questions, one in this many.
OTHERS_SAMPLED = 3
RIDGE, ROUNDS = 0.1, 12
# A list that is taken for a single answer loses most of its items. The other mistake costs less.
LEANING_TO_LISTS = 0.3


def fit_list_classifier(embedder: Embedder) -> ListClassifier:
    histories = load_histories() + load_native_histories(embedder.family)
    cases = [case for suite in training_ledgers() for case in suite.cases]
    cases += [case for history in histories for case in history.as_ledger().cases]
    questions = [(case.category, case.request.query) for case in cases if case.kind == QueryKind.QUESTION]
    lists = [query for category, query in questions if category == "list"]
    others = [query for category, query in questions if category != "list"][::OTHERS_SAMPLED]
    vectors = embedder.embed([*lists, *others])
    design = np.column_stack([vectors, np.ones(len(vectors))])
    is_list, fitted = np.arange(len(design)) < len(lists), np.zeros(design.shape[1])
    for _ in range(ROUNDS):
        predicted = 1 / (1 + np.exp(-design @ fitted))
        curvature = (design.T * predicted * (1 - predicted)) @ design + RIDGE * np.eye(len(fitted))
        fitted -= np.linalg.solve(curvature, design.T @ (predicted - is_list) + RIDGE * fitted)
    *weights, bias = fitted.round(2).tolist()
    return ListClassifier(weights=weights, bias=round(bias + LEANING_TO_LISTS, 2))
