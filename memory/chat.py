"""The operator's OpenAI-compatible chat endpoint. Nothing in a request can change where this goes."""

import json
import re
import threading
from time import monotonic, sleep

import httpx2
from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from memory.errors import BackendError, BackendTimeoutError, UnavailableError

MAX_REPLY_BYTES = 1024 * 1024
# How long to wait after each 429 that does not say.
SECONDS_BEFORE_RETRIES = (0.5, 1, 2)
# A chat template may have opened the block, so that only its end is in the reply.
_REASONING = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
_UNFINISHED = {"length": "was cut off before it finished", "content_filter": "refused to answer"}
# A slow model must not take the threads that recalls need.
_places = threading.BoundedSemaphore(settings.LLM_CONCURRENCY)


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _RateLimitedError(BackendError):
    def __init__(self, retry_after: str) -> None:
        super().__init__("The language model's server answered HTTP 429, and waiting did not help.")
        self.seconds = int(retry_after) if retry_after.isascii() and retry_after.isdecimal() else None


def complete(messages: list[dict[str, str]]) -> str:
    # Servers that hold one model need no name, and some refuse an empty one.
    named = {"model": settings.LLM_MODEL} if settings.LLM_MODEL else {}
    body = {**settings.LLM_OPTIONS, **named, "messages": messages, "stream": False}
    if not _places.acquire(blocking=False):
        raise UnavailableError(
            f"The language model is already writing {settings.LLM_CONCURRENCY} replies. Try again shortly."
        )
    try:
        choice = _Completion.model_validate_json(_post_patiently(json.dumps(body))).choices[0]
    except ValidationError:
        raise BackendError("The language model's reply is not a chat completion.") from None
    finally:
        _places.release()
    if fault := _UNFINISHED.get("content_filter" if choice.message.refusal else choice.finish_reason or ""):
        raise BackendError(f"The language model {fault}.")
    if not (text := _REASONING.sub("", choice.message.content or "").strip()):
        raise BackendError("The language model's reply is empty.")
    return text


def _post_patiently(body: str) -> bytes:
    """All attempts share the one timeout."""
    deadline = monotonic() + settings.LLM_TIMEOUT
    for usual_wait in SECONDS_BEFORE_RETRIES:
        try:
            return _post(body, deadline)
        except _RateLimitedError as error:
            wait = usual_wait if error.seconds is None else error.seconds
            if monotonic() + wait >= deadline:
                raise
            sleep(wait)
    return _post(body, deadline)


def _post(body: str, deadline: float) -> bytes:
    """Errors leave out the address and the backend's own words, either of which may hold its key."""
    headers = {"Content-Type": "application/json"}
    if settings.LLM_API_KEY:
        headers["Authorization"] = f"Bearer {settings.LLM_API_KEY}"
    url, timeout = f"{settings.LLM_URL.rstrip('/')}/chat/completions", settings.LLM_TIMEOUT
    left, received = max(deadline - monotonic(), 0.001), b""
    try:
        with httpx2.stream("POST", url, content=body, headers=headers, timeout=left) as response:
            if response.status_code == 429:
                raise _RateLimitedError(response.headers.get("Retry-After", ""))
            if response.status_code != 200:
                raise BackendError(f"The language model's server answered HTTP {response.status_code}.")
            for chunk in response.iter_bytes():
                received += chunk
                # The client's own timeout starts again with every chunk.
                if monotonic() > deadline:
                    raise httpx2.ReadTimeout("The reply is still arriving.")
                if len(received) > MAX_REPLY_BYTES:
                    raise BackendError(f"The language model's reply is over {MAX_REPLY_BYTES} bytes.")
    except httpx2.TimeoutException:
        raise BackendTimeoutError(f"The language model did not answer within {timeout:g} seconds.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise BackendError(
            f"The language model's server could not be reached ({type(error).__name__}). Check EMR_LLM_URL."
        ) from None
    return received
