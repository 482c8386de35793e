"""`/mcp` goes to the MCP SDK, and all else to Django.

Django runs as WSGI in a pool of threads. Its own ASGI handler starts a thread, and so opens a database
connection, for every request, and it gathers a streamed download in memory.
"""

import os

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from starlette.types import ASGIApp, Receive, Scope, Send

from emrsite.replies import with_spooled_replies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "emrsite.settings")

# Each may hold a database connection. Those that wait for a language model come on top of these.
THREADS = 32


def _build() -> ASGIApp:
    wsgi = WSGIMiddleware(get_wsgi_application(), workers=THREADS + settings.LLM_CONCURRENCY)  # type: ignore[arg-type]

    # These need Django to have been set up.
    from emrsite.bodies import with_body_limits
    from memory.mcp import McpEndpoint

    mcp, django = McpEndpoint(wsgi.executor), with_spooled_replies(wsgi)  # type: ignore[arg-type]

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        chosen = mcp if scope.get("path") in ("/mcp", "/mcp/") else django
        await chosen(scope, receive, send)

    return with_body_limits(route, wsgi.executor)


application = _build()
