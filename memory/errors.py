"""Failures that a caller can act on. The JSON API sends each as `{detail, code}`."""

__all__ = [
    "DeniedError",
    "IdTakenError",
    "InvalidError",
    "LedgerError",
    "NotFoundError",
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
