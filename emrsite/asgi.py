import os
import warnings

from django.core.asgi import get_asgi_application
from starlette.types import Receive, Scope, Send

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "emrsite.settings")
# WhiteNoise streams files synchronously, which Django handles but remarks on.
warnings.filterwarnings("ignore", message="StreamingHttpResponse must consume synchronous iterators")

_django = get_asgi_application()

from memory.mcp.http import McpEndpoint  # noqa: E402

_mcp = McpEndpoint()


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    await (_mcp if scope.get("path") in ("/mcp", "/mcp/") else _django)(scope, receive, send)  # type: ignore[arg-type]
