"""MCP. `tools` says what an agent can do, `server` speaks the protocol, and `http` guards `/mcp`."""
