"""The dashboard."""

from memory.views.accounts import ChangePassword, Login, SetPassword
from memory.views.failures import forbidden
from memory.views.forms import Form, is_whole_number
from memory.views.monitoring import healthz, metrics
from memory.views.pages import BOTH, WRITE, PageRequest, actor, go_back, ledger_page, page, show
from memory.views.recalls import describe_trace
from memory.views.setting_fields import trial_fields
from memory.views.staleness import as_seen, stamp

__all__ = [
    "BOTH",
    "WRITE",
    "ChangePassword",
    "Form",
    "Login",
    "PageRequest",
    "SetPassword",
    "actor",
    "as_seen",
    "describe_trace",
    "forbidden",
    "go_back",
    "healthz",
    "is_whole_number",
    "ledger_page",
    "metrics",
    "page",
    "show",
    "stamp",
    "trial_fields",
]
