"""`orrin mcp`, with the SDK's own client."""

import asyncio
import json
import os
import subprocess

import pytest
from mcp import Client, StdioServerParameters
from mcp_types import Implementation

from orrin.base.home import Home
from support.live import ORRIN, eventually


def connect(shell, **options):
    server = StdioServerParameters(command=ORRIN, args=["mcp"], env=os.environ | shell.environment)
    return Client(server, client_info=Implementation(name="coder", version="1"), **options)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_tools_without_a_daemon(shell, mode):
    async def session():
        async with connect(shell, mode=mode) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {
                *("remember", "recall", "what_happened", "why", "remind"),
                *("watch_log", "watch_limit", "watch_folder", "list_goals", "cancel_goal"),
                *("incidents", "checks", "log_counts"),
            }
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools if tool.annotations.read_only_hint} == {
                *("recall", "list_goals", "why", "incidents", "checks", "log_counts")
            }
            notes = ("The staging database is pluto", "The build takes nine minutes")
            await asyncio.gather(*(call(client, "remember", text=note) for note in notes))
            assert not Home(shell.home).is_claimed()
            best = (await call(client, "recall", query="staging database"))["memories"][0]
            assert (best["text"], best["origin"]) == (notes[0], "client:coder over MCP")

            placed = await call(client, "remind", text="merge it", when="in 2 hours")
            assert not placed["daemon_running"]
            assert "nothing will deliver it" in placed["warning"]
            await call(client, "watch_limit", condition="memory above 99%")
            await call(client, "cancel_goal", goal=placed["goal"]["id"])
            assert len((await call(client, "list_goals"))["goals"]) == 1

            assert "no text" in await refusal(client, "remember", text=" ")
            assert "no log is being watched" in await refusal(client, "watch_log", phrase="x")
            assert "not being watched" in await refusal(
                client, "watch_folder", folder=str(shell.folder), when="in 1 hour"
            )
            assert "9999" in await refusal(client, "why", decision=9999)

    asyncio.run(session())


def test_a_session_follows_a_daemon_that_starts_and_dies(shell):
    async def session():
        async with connect(shell) as client:
            assert not (await call(client, "what_happened"))["daemon_running"]
            daemon = shell.start()
            placed = await call(client, "remind", text="stretch", when="in 1 second")
            assert (placed["daemon_running"], placed["warning"]) == (True, None)
            eventually(lambda: any("stretch" in each["text"] for each in daemon.get("notices")))
            news = await call(client, "what_happened")
            (notice,) = [each for each in news["notices"] if "stretch" in each["text"]]
            why = await call(client, "why", decision=notice["decision"])
            assert "keep_promise" in why["result"]

            daemon.say("Remind me in 2 hours to call the bank")
            (users,) = [goal for goal in daemon.get("goals") if "bank" in goal["title"]]
            assert "only the user" in await refusal(client, "cancel_goal", goal=users["id"])
            await call(client, "remember", text="The release is on Friday")
            daemon.kill()
            found = await call(client, "recall", query="release")
            assert found["memories"][0]["text"] == "The release is on Friday"

    asyncio.run(session())


def test_standard_output_holds_only_protocol(shell):
    process = shell.spawn("mcp", "--name=desk", stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(method, **fields):
        print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=process.stdin)
        process.stdin.flush()
        return json.loads(process.stdout.readline())["result"] if "id" in fields else None

    try:
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        send("initialize", id=1, params=hello | {"clientInfo": {"name": "x", "version": "1"}})
        send("notifications/initialized")
        stored = send("tools/call", id=2, params={"name": "remember", "arguments": {"text": "Hi"}})
        assert stored["structuredContent"]["origin"] == "client:desk over MCP"
        assert (process.communicate(timeout=60)[0], process.returncode) == ("", 0)
    finally:
        process.kill()
