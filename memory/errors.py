"""Failures that a caller can act on. The JSON API sends each as `{detail, code}`."""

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


class LedgerError(Exception):
    code: str
    status: int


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


def database_problem(error: Exception) -> str:
    """Only its first line: PostgreSQL's further ones may quote a row."""
    cause = str(error).partition("\n")[0]
    of_the_disk = any(word in cause for word in ("disk", "readonly", "unable to open", "space left"))
    advice = " Check that its folder can be written to, and that the disk is not full." * of_the_disk
    return f"The database failed: {cause}.{advice}"
