"""Receives a request's body before a thread is given to it, and refuses one that is too large at once."""

import re
from tempfile import SpooledTemporaryFile

from django.conf import settings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_UPLOAD = re.compile(r"/ledgers/[^/]+/imports/")
_CHUNK = 256 * 1024


def with_body_limits(application: ASGIApp) -> ASGIApp:
    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await application(scope, receive, send)
        is_upload = bool(_UPLOAD.fullmatch(scope["path"]))
        limit = settings.MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        size = int(Headers(scope=scope).get("content-length", 0))
        with SpooledTemporaryFile(settings.DATA_UPLOAD_MAX_MEMORY_SIZE) as body:
            more = True
            while more and max(size, body.tell()) <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body.write(message.get("body", b""))
                more = message.get("more_body", False)
            if (size := max(size, body.tell())) > limit:
                return await _refusal(is_upload, limit)(scope, receive, send)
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


def _refusal(is_upload: bool, limit: int) -> Response:
    if is_upload:
        advice = "Split it, or use the import_memories command."
        return PlainTextResponse(f"The upload is over {limit // 1024**2} MB. {advice}", 413)
    return JSONResponse({"detail": f"body: is over {limit} bytes", "code": "too_large"}, 413)
