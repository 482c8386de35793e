"""The one recall path. Start at `pipeline.py`.

`__all__` is the public surface. The other names are for the project's own packages, and may change.
"""

from memory.relevance import Mode
from memory.retrieval.activation import DECAY_PER_HOUR, HOUR, components, reinforcement
from memory.retrieval.engine import Engine, engine_for, ready_index
from memory.retrieval.explaining import explain, score_now
from memory.retrieval.filters import FILTERS, Filters, MetadataFilter, filtered_page
from memory.retrieval.finding import MAX_CONFLICTS, Finding, Outcome
from memory.retrieval.output.advice import what_would_change
from memory.retrieval.output.budget import count_tokens, excerpt_within
from memory.retrieval.output.explanation import Explanation
from memory.retrieval.output.labels import (
    check_label,
    kind_label,
    operation_label,
    outcome_label,
)
from memory.retrieval.output.log import ERASED, no_such_recall, read_log, require_question
from memory.retrieval.output.plain_words import plain_reason, signal_words
from memory.retrieval.output.prompt import instruction_for, quoted_json
from memory.retrieval.output.reply import Conflict, DatedMemory, Recall, ServedMemory, write_reply
from memory.retrieval.output.wording import days_of, digits_apart, mode_reason
from memory.retrieval.pipeline import recall, trace_recall
from memory.retrieval.probing import memories_at, request_for_trying, settings_that_serve
from memory.retrieval.readiness import foreign_texts, models_problem, start_loading
from memory.retrieval.request import FREE_TEXT_FIELDS, MAX_MEMORIES, Query, RecallRequest
from memory.retrieval.settings import Profile, RecallSettings, settings_of
from memory.retrieval.stages.filters import apply_filters, is_stale, stale_before
from memory.retrieval.stages.working_set import load_working_set, servable_entries
from memory.retrieval.trace import Trace, Verdict
from memory.retrieval.warming import keep_warm, warming_up

__all__ = ["Explanation", "Recall", "RecallRequest", "RecallSettings", "explain", "recall"]
