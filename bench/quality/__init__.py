"""How often recall is right, against baselines, and the safety gates."""

from bench.quality.conflict_detection import measure_conflict_detection
from bench.quality.labelled import ENOUGH_OF_EACH, MAX_CASES_RUN, export_suite, labels_left_out, try_labels
from bench.quality.metrics import NEAR_MISS, Answer, Figure, Figures, measure
from bench.quality.relation_detection import measure_relation_detection
from bench.quality.runner import run_suite
from bench.quality.summary import Summary, summarise

__all__ = [
    "ENOUGH_OF_EACH",
    "MAX_CASES_RUN",
    "NEAR_MISS",
    "Answer",
    "Figure",
    "Figures",
    "Summary",
    "export_suite",
    "labels_left_out",
    "measure",
    "measure_conflict_detection",
    "measure_relation_detection",
    "run_suite",
    "summarise",
    "try_labels",
]
