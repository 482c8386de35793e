"""Tells the caller when words decided in place of the models."""

from collections.abc import Sequence

from memory.retrieval.finding import Finding
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext


def gather_warnings(context: RecallContext, findings: Sequence[Finding]) -> tuple[str, ...]:
    engine = context.engine
    if engine.is_fallback:
        return (wording.MODELS_NOT_LOADED,)
    if not engine.can_read(context.request.query):
        return (wording.FOREIGN_QUERY,)
    if engine.misses_much_of([finding.memory.content for finding in findings]):
        return (wording.FOREIGN_MEMORIES,)
    return ()
