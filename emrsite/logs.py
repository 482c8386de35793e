import logging
import traceback
from typing import Any


class WithoutErrorMessages(logging.Formatter):
    """An unexpected error's message may quote a memory or a token, so only its type and place are kept."""

    def formatException(self, exc_info: Any) -> str:  # noqa: N802
        kind, _, frames = exc_info
        return "".join(["Traceback (most recent call last):\n", *traceback.format_tb(frames), kind.__name__])


def is_not_a_health_check(record: logging.LogRecord) -> bool:
    """`/healthz` answers 503 while the models load, which should not be logged as an error."""
    return getattr(getattr(record, "request", None), "path", "") != "/healthz" or bool(record.exc_info)
