"""Failures that a caller can act on. The JSON API sends each as `{detail, code}`."""

import logging
from collections.abc import Callable, Iterable
from functools import wraps
from typing import NamedTuple, ParamSpec, Self

__all__ = [
    "BackendError",
    "BackendTimeoutError",
    "DeniedError",
    "IdTakenError",
    "InvalidError",
    "LedgerError",
    "NotFoundError",
    "RateLimitedError",
    "UnavailableError",
    "VersionConflictError",
]

logger = logging.getLogger(__name__)

LONGEST_ERROR = 2000

Arguments = ParamSpec("Arguments")


class Fault(NamedTuple):
    """One thing that is wrong. `field` is a dotted path into the input, or empty if no field is to blame."""

    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class LedgerError(Exception):
    code: str
    status: int

    def __init__(self, message: str = "", *, field: str = "") -> None:
        self.faults: tuple[Fault, ...] = (Fault(field, message),)
        super().__init__(str(self.faults[0]))

    @classmethod
    def of(cls, faults: Iterable[Fault]) -> Self:
        listed = tuple(faults)
        error = cls("; ".join(map(str, listed)))
        error.faults = listed
        return error

    def within(self, path: str) -> Self:
        """The same error, for an input that is one part of a larger one."""
        return self.of(Fault(f"{path}.{name}".rstrip("."), message) for name, message in self.faults)


class InvalidError(LedgerError, ValueError):
    code, status = "invalid", 422


class DeniedError(LedgerError):
    code, status = "denied", 403


class NotFoundError(LedgerError):
    code, status = "not_found", 404


class IdTakenError(LedgerError):
    code, status = "id_taken", 409


class VersionConflictError(LedgerError):
    code, status = "version_conflict", 409


class UnavailableError(LedgerError):
    code, status = "unavailable", 503


class RateLimitedError(LedgerError):
    code, status = "rate_limited", 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class BackendError(LedgerError):
    """The language model failed, refused, or sent something that is not an answer."""

    code, status = "backend_failed", 502


class BackendTimeoutError(BackendError):
    code, status = "backend_timeout", 504


def shortened(message: str) -> str:
    """An error may repeat the caller's input, or list a fault for each of its thousands of items."""
    left_out = len(message) - LONGEST_ERROR
    return f"{message[:LONGEST_ERROR]}… ({left_out:,} more characters)" if left_out > 0 else message


def without_error_messages(job: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """The queue stores a failed job's traceback, whose message may quote a memory."""

    @wraps(job)
    def guarded(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        try:
            job(*arguments, **options)
        except Exception as error:
            logger.exception("The job %s failed.", job.__name__)
            raise RuntimeError(type(error).__name__) from None

    return guarded


def database_problem(error: Exception) -> str:
    """Only its first line: PostgreSQL's further ones may quote a row."""
    cause = str(error).partition("\n")[0]
    of_the_disk = any(word in cause for word in ("disk", "readonly", "unable to open", "space left"))
    advice = " Check that its folder can be written to, and that the disk is not full." * of_the_disk
    return f"The database failed: {cause}.{advice}"
