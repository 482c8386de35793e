"""How relevant a memory is to a query. `scorer.py` has the interface, which both profiles implement."""

from memory.relevance.lexical import LEXICAL_VERSION, alignment, lexical_scorer
from memory.relevance.modes import Mode, ModeChoice
from memory.relevance.period_only import PeriodScorer, period_choice
from memory.relevance.question import Question, read_question
from memory.relevance.scorer import MAX_CANDIDATES, Assessment, Check, Judged, Lack, LackKind, Scorer
from memory.relevance.semantic.gate import (
    Curve,
    FittedGate,
    FittedModel,
    Formula,
    ListClassifier,
    Purpose,
    gate_file,
)
from memory.relevance.semantic.loading import load_in_background, loader_for
from memory.relevance.semantic.models import Models, load_models, measure_reference
from memory.relevance.semantic.scorer import SemanticScorer, semantic_scorer
from memory.relevance.semantic.signals import CROWD, CROWD_SIGNAL, SIGNALS, Signal, measure_signals
from memory.relevance.thresholds import RELEVANCE_THRESHOLDS, Thresholds, band_in

__all__ = [
    "CROWD",
    "CROWD_SIGNAL",
    "LEXICAL_VERSION",
    "MAX_CANDIDATES",
    "RELEVANCE_THRESHOLDS",
    "SIGNALS",
    "Assessment",
    "Check",
    "Curve",
    "FittedGate",
    "FittedModel",
    "Formula",
    "Judged",
    "Lack",
    "LackKind",
    "ListClassifier",
    "Mode",
    "ModeChoice",
    "Models",
    "PeriodScorer",
    "Purpose",
    "Question",
    "Scorer",
    "SemanticScorer",
    "Signal",
    "Thresholds",
    "alignment",
    "band_in",
    "gate_file",
    "lexical_scorer",
    "load_in_background",
    "load_models",
    "loader_for",
    "measure_reference",
    "measure_signals",
    "period_choice",
    "read_question",
    "semantic_scorer",
]
