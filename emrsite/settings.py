"""Settings come from the environment; docs/operating.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path, user_data_path
from pydantic import PositiveFloat, PositiveInt, TypeAdapter, ValidationError

from emrsite.logs import is_not_a_health_check
from emrsite.secret import load_or_create_secret
from memory.db import database_settings, sqlite_url
from memory.errors import InvalidError


def _listed(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").split()


def _enabled(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in {"1", "true", "yes", "on"}


def _parsed(variable: str, kind: Any, default: str) -> Any:
    try:
        return TypeAdapter(kind).validate_json(os.environ.get(variable) or default)
    except ValidationError as error:
        raise SystemExit(f"{variable}: {error.errors()[0]['msg']}") from None


def _database(url: str) -> dict[str, Any]:
    try:
        return database_settings(url) | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    except InvalidError as error:
        raise SystemExit(f"DATABASE_URL: {error}") from None


DATA_DIR = Path(os.environ.get("EMR_DATA_DIR") or user_data_path("emr")).expanduser().resolve()
MODEL_DIR = Path(os.environ.get("EMR_MODEL_DIR") or user_cache_path("emr") / "models").expanduser().resolve()
# This runs even when EMR_SECRET_KEY is set, because it also creates and checks the data folder.
_generated_secret = load_or_create_secret(DATA_DIR)
SECRET_KEY = os.environ.get("EMR_SECRET_KEY") or _generated_secret
DEBUG = _enabled("EMR_DEBUG")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *_listed("EMR_ALLOWED_HOSTS")]
CSRF_TRUSTED_ORIGINS = _listed("EMR_TRUSTED_ORIGINS")
SECURE_SSL_REDIRECT = _enabled("EMR_BEHIND_TLS")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT or _enabled("EMR_SECURE_COOKIES")
if SECURE_SSL_REDIRECT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # Monitoring reaches each server over plain HTTP, without going through the proxy.
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
METRICS_TOKEN = os.environ.get("EMR_METRICS_TOKEN", "")
API_RATE_LIMIT = os.environ.get("EMR_RATE_LIMIT", "")
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
MAX_UPLOAD_BYTES = 200 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 5000
CLIENT_TIMEOUT = _parsed("EMR_CLIENT_TIMEOUT", PositiveFloat, "30")
INDEX_MEGABYTES = _parsed("EMR_INDEX_MEGABYTES", PositiveFloat, "512")

LLM_URL = os.environ.get("EMR_LLM_URL", "")
LLM_MODEL = os.environ.get("EMR_LLM_MODEL", "")
LLM_API_KEY = os.environ.get("EMR_LLM_API_KEY", "").strip()
LLM_TIMEOUT = _parsed("EMR_LLM_TIMEOUT", PositiveFloat, "60")
LLM_CONCURRENCY = _parsed("EMR_LLM_CONCURRENCY", PositiveInt, "16")
LLM_OPTIONS = _parsed("EMR_LLM_OPTIONS", dict[str, Any], "{}")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "django_tasks_db",
    "ninja",
    "memory",
    "bench",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "emrsite.headers.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "memory.api.failures.routing_failures_as_json",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "memory.views.failures.wrong_methods_as_pages",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "emrsite.urls"
CSRF_FAILURE_VIEW = "memory.views.failures.csrf_failure"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# Locks apply to a name and address together, so that nobody can lock out a colleague or a whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"

TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

DATABASES = {"default": _database(os.environ.get("DATABASE_URL") or sqlite_url(DATA_DIR / "emr.sqlite3"))}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The wheel carries templates and static files inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if DEBUG else "emrsite.logs.WithoutErrorMessages",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "level": "INFO",
            "filters": [is_not_a_health_check],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
        "mcp": {"level": "ERROR"},
        "memory": {"level": "INFO"},
    },
}
