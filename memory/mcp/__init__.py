"""MCP. `tools` says what an agent can do, `server` speaks the protocol, and `http` guards `/mcp`."""

from memory.mcp.http import McpEndpoint
from memory.mcp.stdio import serve_stdio
from memory.mcp.tools import Caller

__all__ = ["Caller", "McpEndpoint", "serve_stdio"]
