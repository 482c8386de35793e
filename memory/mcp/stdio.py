from collections.abc import Callable

import anyio

from memory.mcp.tools import Caller


def serve_stdio(identify: Callable[[], Caller]) -> None:
    # Imported here, since the SDK takes 40 MB that a server without MCP clients can keep.
    from mcp.server.stdio import stdio_server

    from memory.mcp.server import build_server

    async def serve() -> None:
        server = build_server(lambda context: identify())
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
