"""`/mcp`. Django's middleware never sees it, so the host, the token and its rate limit are checked here."""

import asyncio
from concurrent.futures import Executor
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.http.request import split_domain_port, validate_host
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from memory import access
from memory.api import NO_TOKEN
from memory.db import in_thread
from memory.errors import RateLimitedError, database_problem
from memory.mcp.tools import Caller


class McpEndpoint:
    def __init__(self, threads: Executor) -> None:
        self._threads = threads
        self._started: asyncio.Future[ASGIApp] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await _refusal(Request(scope), self._threads) or await self._application())(
            scope, receive, send
        )

    async def _application(self) -> ASGIApp:
        """Started by the first call, since the SDK takes 40 MB, and again by the first after a crash."""
        if self._started is None or self._running.done():
            self._started = asyncio.get_running_loop().create_future()
            self._running: asyncio.Task[None] = asyncio.create_task(_run(self._started, self._threads))
        started, running = self._started, self._running
        # Should it fail to start, that is what its callers hear, instead of waiting for ever.
        either: list[asyncio.Future[Any]] = [started, running]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
        return started.result()


async def _run(started: asyncio.Future[ASGIApp], threads: Executor) -> None:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

    from memory.mcp.server import build_server

    manager = StreamableHTTPSessionManager(
        build_server(lambda context: context.request.state.caller, threads),  # type: ignore[union-attr]
        stateless=True,
        json_response=True,
    )
    async with manager.run():
        started.set_result(manager.handle_request)
        await asyncio.Event().wait()


async def _refusal(request: Request, threads: Executor) -> Response | None:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return _failure(400, "denied", "Host: is not listed in EMR_ALLOWED_HOSTS.")
    if origin and origin.partition("://")[2] != host and origin not in settings.CSRF_TRUSTED_ORIGINS:
        return _failure(403, "denied", "Origin: is not listed in EMR_TRUSTED_ORIGINS.")

    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    try:
        token = await in_thread(threads, lambda: access.admit(secret)) if scheme.lower() == "bearer" else None
    except RateLimitedError as error:
        return _failure(error.status, error.code, str(error), {"Retry-After": str(error.retry_after)})
    except DatabaseError as error:
        return _failure(503, "unavailable", database_problem(error))
    if token is None:
        return _failure(401, "denied", NO_TOKEN, {"WWW-Authenticate": "Bearer"})
    request.state.caller = Caller(token, origin=f"{request.url.scheme}://{host}")
    return None


def _failure(status: int, code: str, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail, "code": code}, status, headers)
