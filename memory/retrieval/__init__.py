"""The one recall path. `pipeline.py` runs the stages, and each has the module of its name."""

from memory.retrieval.explain import Explanation, explain
from memory.retrieval.pipeline import recall
from memory.retrieval.reply import Recall
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings

__all__ = ["Explanation", "Recall", "RecallRequest", "RecallSettings", "explain", "recall"]
