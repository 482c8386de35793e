"""Receives a request's body before a thread is given to it, and refuses one that is too large at once."""

import asyncio
import re
from concurrent.futures import Executor
from tempfile import SpooledTemporaryFile

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memory.db import in_thread

_UPLOAD = re.compile(r"/ledgers/[^/]+/imports/")
_CHUNK = 256 * 1024


def with_body_limits(application: ASGIApp, threads: Executor) -> ASGIApp:
    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await application(scope, receive, send)
        request, is_upload = Request(scope), bool(_UPLOAD.fullmatch(scope["path"]))
        may_upload = is_upload and await in_thread(threads, lambda: _is_logged_in(request))
        limit = settings.MAX_UPLOAD_BYTES if may_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        size = int(request.headers.get("content-length", 0))
        with SpooledTemporaryFile(settings.DATA_UPLOAD_MAX_MEMORY_SIZE) as body:
            more = True
            while more and max(size, body.tell()) <= limit:
                try:
                    async with asyncio.timeout(settings.CLIENT_TIMEOUT):
                        message = await receive()
                except TimeoutError:
                    return await _failure(408, "timeout", "body: stopped arriving")(scope, receive, send)
                if message["type"] == "http.disconnect":
                    return None
                body.write(message.get("body", b""))
                more = message.get("more_body", False)
            if (size := max(size, body.tell())) > limit:
                return await _refusal(is_upload, size)(scope, receive, send)
            body.seek(0)
            unread = True

            async def replay() -> Message:
                nonlocal unread
                if not unread:
                    return await receive()
                chunk = body.read(_CHUNK)
                unread = body.tell() < size
                return {"type": "http.request", "body": chunk, "more_body": unread}

            # WSGI reads only as much as this header says, and a chunked request has none.
            headers = [pair for pair in scope["headers"] if pair[0] != b"content-length"]
            scope["headers"] = [*headers, (b"content-length", str(size).encode())]
            return await application(scope, replay, send)

    return limited


def _is_logged_in(request: Request) -> bool:
    asking = HttpRequest()
    asking.session = SessionStore(request.cookies.get(settings.SESSION_COOKIE_NAME))
    return get_user(asking).is_authenticated


def _refusal(is_upload: bool, size: int) -> Response:
    if not is_upload:
        return _failure(413, "too_large", f"body: is over {settings.DATA_UPLOAD_MAX_MEMORY_SIZE} bytes")
    if size <= settings.MAX_UPLOAD_BYTES:
        return PlainTextResponse("You are not logged in. Log in, and upload it again.", 403)
    advice = "Split it, or use the import_memories command."
    return PlainTextResponse(f"The upload is over {settings.MAX_UPLOAD_BYTES // 1024**2} MB. {advice}", 413)


def _failure(status: int, code: str, detail: str) -> Response:
    return JSONResponse({"detail": detail, "code": code}, status)
