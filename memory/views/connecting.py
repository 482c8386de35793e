"""The lines to paste into each client, once a token has been made."""

import json
from typing import NamedTuple


class Snippet(NamedTuple):
    client: str
    where: str
    text: str


def snippets_for(origin: str, secret: str) -> list[Snippet]:
    """Django has checked the host in `origin`, and a secret is URL-safe, so neither can hold a quote."""
    url, bearer = f"{origin}/mcp", f"Bearer {secret}"
    over_http = {"type": "http", "url": url, "headers": {"Authorization": bearer}}
    # Claude Desktop's file starts only local programs, and on Windows it splits an argument at its spaces.
    bridge = ["-y", "mcp-remote", url, "--header", "Authorization:${EMR_AUTH}"]
    bridge += ["--allow-http"] * url.startswith("http://")
    through_a_bridge = {"command": "npx", "args": bridge, "env": {"EMR_AUTH": bearer}}
    recall = f"{origin}/api/v1/recall"
    return [
        Snippet(
            "Claude Code",
            "In a terminal.",
            f"claude mcp add --transport http emr '{url}' --header 'Authorization: {bearer}'",
        ),
        Snippet(
            "Claude Desktop",
            "In claude_desktop_config.json. It needs Node.js, to run the mcp-remote bridge.",
            json.dumps({"mcpServers": {"emr": through_a_bridge}}, indent=2),
        ),
        Snippet("Cursor", "In .cursor/mcp.json.", json.dumps({"mcpServers": {"emr": over_http}}, indent=2)),
        Snippet("VS Code", "In .vscode/mcp.json.", json.dumps({"servers": {"emr": over_http}}, indent=2)),
        Snippet(
            "curl",
            "In a terminal.",
            f"curl '{recall}' \\\n  -H 'Authorization: {bearer}' \\\n"
            """  -d '{"query": "What do you know about me?"}'""",
        ),
        Snippet(
            "Python",
            "It needs only the standard library.",
            "import json\nfrom urllib.request import Request, urlopen\n\n"
            'body = json.dumps({"query": "What do you know about me?"}).encode()\n'
            f'headers = {{"Authorization": "{bearer}"}}\n'
            f'with urlopen(Request("{recall}", body, headers)) as reply:\n'
            '    print(json.load(reply)["context"])',
        ),
    ]
