"""A double click or a reload sends a form twice. It acts once, and both get the same answer."""

import hashlib
import json
import time
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from memory.errors import UnavailableError
from memory.models import SUBMISSIONS_KEPT, Submission

SECONDS_WAITED, SECONDS_BETWEEN_LOOKS = 15, 0.05
# Django masks this anew for each page, so it tells a form sent again from one filled in again.
_PER_PAGE = "csrfmiddlewaretoken"


def act_once(request: HttpRequest, act: Callable[[bool], HttpResponseBase]) -> HttpResponseBase:
    """`act` is told whether it has run before. That happens only if it answered with a page of its own."""
    if _PER_PAGE not in request.POST:
        return act(False)
    Submission.objects.filter(created_at__lt=timezone.now() - SUBMISSIONS_KEPT).delete()
    submission, is_first = _claim(derived_from(request, "submission").hex())
    if not is_first:
        return _replay(request, submission) if submission.location else act(True)
    this, waiting = Submission.objects.filter(pk=submission.pk), len(messages.get_messages(request))
    try:
        response = act(False)
    except BaseException:
        this.delete()
        raise
    if response.status_code >= 400:
        this.delete()
    elif isinstance(response, HttpResponseRedirect):
        this.update(finished=True, location=response.url, messages=_peek_at_messages(request)[waiting:])
    else:
        this.update(finished=True)
    return response


def derived_from(request: HttpRequest, purpose: str) -> bytes:
    """The same for a form that is sent again. To work it out takes the form and the server's key."""
    files = [
        (file.name, hashlib.file_digest(file.open(), "sha256").hexdigest(), file.seek(0))
        for _, uploaded in request.FILES.lists()
        for file in uploaded
    ]
    sent = json.dumps([request.user.pk, request.get_full_path(), list(request.POST.lists()), files])
    return salted_hmac(purpose, sent, algorithm="sha256").digest()


def repeatable_secret(request: HttpRequest) -> bytes | None:
    """For a secret that must be shown to a repeated form too, without being stored."""
    return derived_from(request, "secret") if _PER_PAGE in request.POST else None


def _claim(digest: str) -> tuple[Submission, bool]:
    deadline = time.monotonic() + SECONDS_WAITED
    while time.monotonic() < deadline:
        submission, is_first = Submission.objects.get_or_create(digest=digest)
        if is_first or submission.finished:
            return submission, is_first
        time.sleep(SECONDS_BETWEEN_LOOKS)
    raise UnavailableError("This form was sent a moment ago, and is still being handled. Look again shortly.")


def _replay(request: HttpRequest, submission: Submission) -> HttpResponseBase:
    """The browser has dropped the first answer, and with it the messages."""
    waiting = _peek_at_messages(request)
    for level, text in submission.messages:
        if [level, text] not in waiting:
            messages.add_message(request, level, text)
    return HttpResponseRedirect(submission.location)


def _peek_at_messages(request: HttpRequest) -> list[list[object]]:
    storage = messages.get_messages(request)
    found: list[list[object]] = [[message.level, message.message] for message in storage]
    storage.used = False  # type: ignore[union-attr]
    return found
