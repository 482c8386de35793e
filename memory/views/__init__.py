"""The dashboard."""

from memory.views.forms import Form, is_whole_number
from memory.views.monitoring import healthz, metrics
from memory.views.pages import BOTH, WRITE, PageRequest, actor, go_back, ledger_page, page, show
from memory.views.recalls import describe_trace
from memory.views.setting_fields import trial_fields

__all__ = [
    "BOTH",
    "WRITE",
    "Form",
    "PageRequest",
    "actor",
    "describe_trace",
    "go_back",
    "healthz",
    "is_whole_number",
    "ledger_page",
    "metrics",
    "page",
    "show",
    "trial_fields",
]
