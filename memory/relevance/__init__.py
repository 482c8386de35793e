"""How relevant a memory is to a query. `scorer.py` has the interface, which both profiles implement."""

from memory.relevance.lexical import LEXICAL_VERSION, alignment, lexical_scorer
from memory.relevance.modes import Mode, ModeChoice
from memory.relevance.period_only import PeriodScorer, period_choice
from memory.relevance.question import Question, read_question
from memory.relevance.scorer import MAX_CANDIDATES, Assessment, Check, Judged, Lack, LackKind, Scorer
from memory.relevance.semantic.gate import (
    GATE_FILE,
    Curve,
    FittedGate,
    FittedModel,
    Formula,
    ListClassifier,
    Purpose,
)
from memory.relevance.semantic.models import Models, load_models, loader, measure_reference
from memory.relevance.semantic.scorer import SemanticScorer, semantic_scorer
from memory.relevance.semantic.signals import CROWD, CROWD_SIGNAL, SIGNALS, Signal, measure_signals
from memory.relevance.thresholds import RELEVANCE_THRESHOLDS, Thresholds, band_in

__all__ = [
    "CROWD",
    "CROWD_SIGNAL",
    "GATE_FILE",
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
    "lexical_scorer",
    "load_models",
    "loader",
    "measure_reference",
    "measure_signals",
    "period_choice",
    "read_question",
    "semantic_scorer",
]
