"""`/mcp` goes to the MCP SDK, and all else to Django.

Django runs as WSGI in a pool of threads. Its own ASGI handler starts a thread, and so opens a database
connection, for every request, and it gathers a streamed download in memory.
"""

import os

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from starlette.types import ASGIApp, Receive, Scope, Send

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "emrsite.settings")

# Each thread may hold a database connection, and stays busy while a language model writes an answer.
THREADS = 32


def _build() -> ASGIApp:
    django = WSGIMiddleware(get_wsgi_application(), workers=THREADS)  # type: ignore[arg-type]

    # These need Django to have been set up.
    from emrsite.bodies import with_body_limits
    from memory.mcp import McpEndpoint

    mcp = McpEndpoint(django.executor)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        chosen = mcp if scope.get("path") in ("/mcp", "/mcp/") else django
        await chosen(scope, receive, send)  # type: ignore[arg-type]

    return with_body_limits(route)


application = _build()
