"""The SDK's client against real processes, in both the current protocol and the older handshake."""

import sys

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from memory.mcp import McpEndpoint
from tests.processes import ROOT

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture(scope="module")
def site(installation):
    emr = installation()
    with emr.serving("--demo") as (url, _):
        yield emr, f"{url}mcp"
    assert "Traceback" not in emr.server_log


async def converse(transport, mode, fact):
    async with Client(transport, mode=mode) as client:
        assert len((await client.list_tools()).tools) == 9
        written = (await client.call_tool("emr_remember", {"content": fact})).structured_content
        found = (await client.call_tool("emr_recall", {"query": fact})).structured_content
        assert found["bundle"][0]["memory_id"] == written["memory_id"]
        unknown = await client.call_tool("emr_recall", {"query": "When is Imani's birthday?"})
        assert unknown.structured_content["abstained"]


@pytest.mark.parametrize(
    ("mode", "fact"), [("auto", "The kiln fires on Mondays."), ("legacy", "Zoë plays oboe.")]
)
def test_stdio(site, mode, fact):
    arguments = [str(ROOT / "manage.py"), "mcp", "--ledger", "demo"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=site[0].environment)
    anyio.run(converse, server, mode, fact)


@pytest.mark.parametrize(("mode", "fact"), [("auto", "The van is blue."), ("legacy", "Rent is 900 euros.")])
def test_streamable_http(site, mode, fact):
    emr, url = site
    headers = {"Authorization": f"Bearer {emr.token('demo', 'write')}"}

    async def run():
        async with httpx2.AsyncClient(headers=headers, timeout=60) as http:
            await converse(streamable_http_client(url, http_client=http), mode, fact)

    anyio.run(run)


def test_http_checks_the_token_host_origin_size_and_rate(site):
    emr, url = site
    secret = emr.token("demo", "read", "--rate-limit", "1/h")

    def post(body=PING, **headers):
        sound = {"Authorization": f"Bearer {secret}", "Accept": "application/json, text/event-stream"}
        return httpx2.post(url, json=body, headers=sound | headers, timeout=60)

    assert httpx2.post(url, json=PING).status_code == post(Authorization="Bearer emr_x").status_code == 401
    assert post(Host="elsewhere.example").status_code == 400
    assert post(Origin="https://elsewhere.example").status_code == 403
    assert post().json()["result"] == {}
    assert post(PING | {"padding": "x" * 1_100_000}).status_code == 413
    assert int(post().headers["Retry-After"]) > 0


def test_the_endpoint_starts_again_after_a_crash():
    async def crash_and_call():
        endpoint = McpEndpoint(None)
        first = await endpoint._application()
        endpoint._running.cancel()
        await anyio.wait_all_tasks_blocked()
        second = await endpoint._application()
        assert (second.__self__ is first.__self__, endpoint._running.done()) == (False, False)
        endpoint._running.cancel()

    anyio.run(crash_and_call)
