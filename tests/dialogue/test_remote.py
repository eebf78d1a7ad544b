"""Agents at an address."""

import asyncio
import contextlib
import json
import socket
import urllib.request

import mcp
import pytest
import uvicorn
from a2a import types as a2a
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from starlette.applications import Starlette

import tautau
from tests import playback
from tests.support import Raw, in_turn


def post(url, body):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    return json.load(opener.open(url, json.dumps(body).encode()))


def with_own_loop():
    """A chat endpoint that calls the tools itself, and answers only in words."""
    left = {}

    def reply(request):
        assert all(m["role"] in ("user", "assistant") and m["content"] for m in request["messages"])
        places, opening = request["metadata"], request["messages"][1]["content"]
        for move in left.setdefault(places["episode"], iter(playback.opening_with(opening).moves)):
            if not move.get("tool_calls"):
                return move
            name, arguments = playback.call_in(move)
            post(f"{places['tools_url']}/{name}", arguments)
        raise AssertionError("no move is left")

    return reply


@pytest.mark.parametrize("reply", [playback.as_model, with_own_loop()], ids=["calls", "address"])
def test_a_chat_endpoint_earns_the_rewards_of_a_run(cli, serve, reply):
    server, cli.env["TAUTAU_AGENT_API_KEY"] = serve(reply), "key-of-the-agent"
    cli("run", "--domain", "shop@7", "--agent", server.url, "--num-tasks", 3, "--out", "run")
    assert playback.rewards_in(cli.folder / "run") == playback.rewards()
    assert {headers["Authorization"] for headers in server.headers} == {"Bearer key-of-the-agent"}
    assert len({headers["Tautau-Mcp-Url"] for headers in server.headers}) == 3
    assert b"key-of-the-agent" not in (cli.folder / "run/run.db").read_bytes()


class Executor(AgentExecutor):
    """It reaches its tools over MCP, and answers with messages or with tasks."""

    def __init__(self, with_tasks):
        self.with_tasks, self.left = with_tasks, {}

    async def execute(self, context, queue):
        if context.context_id not in self.left:
            self.left[context.context_id] = iter(
                playback.opening_with(context.get_user_input()).moves
            )
        async with mcp.Client(context.message.metadata["mcp_url"]) as tools:
            while (move := next(self.left[context.context_id])).get("tool_calls"):
                await tools.call_tool(*playback.call_in(move))
        parts = [a2a.Part(text=move["content"])]
        if not self.with_tasks:
            await queue.enqueue_event(a2a.Message(message_id="m", role="ROLE_AGENT", parts=parts))
            return
        if not context.current_task:
            status = a2a.TaskStatus(state="TASK_STATE_SUBMITTED")
            await queue.enqueue_event(
                a2a.Task(id=context.task_id, context_id=context.context_id, status=status)
            )
        updater = TaskUpdater(queue, context.task_id, context.context_id)
        await updater.requires_input(updater.new_agent_message(parts))

    async def cancel(self, context, queue):
        raise NotImplementedError


@contextlib.asynccontextmanager
async def a2a_agent(executor, version):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        way = a2a.AgentInterface(
            url=f"{url}/rpc", protocol_binding="JSONRPC", protocol_version=version
        )
        card = a2a.AgentCard(name="desk", description="d", version="1", supported_interfaces=[way])
        handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)
        rpc = create_jsonrpc_routes(handler, "/rpc", enable_v0_3_compat=version == "0.3")
        app = Starlette(routes=[*create_agent_card_routes(card), *rpc])
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off"))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield url
        finally:
            server.should_exit = True
            await serving


@pytest.mark.parametrize(("version", "with_tasks"), [("1.0", False), ("1.0", True), ("0.3", True)])
async def test_an_agent_of_the_a2a_sdk_earns_the_rewards_of_a_run(tmp_path, version, with_tasks):
    wanted = dict(list(playback.rewards().items())[: 3 if version == "1.0" and with_tasks else 1])
    async with a2a_agent(Executor(with_tasks), version) as url:
        figures = await tautau.run_async(
            "shop@7", agent=url, task_ids=list(wanted), out=tmp_path / "run"
        )
    assert figures["failure_messages"] == []
    assert playback.rewards_in(tmp_path / "run") == wanted


@pytest.mark.parametrize(
    ("reply", "owner", "score", "requests"),
    [
        (Raw(500, "it crashed"), "agent", 0, 1),
        (Raw(200, "<html>"), "agent", 0, 1),
        (Raw(200, {"choices": []}), "agent", 0, 1),
        ("", "agent", 0, 1),
        (Raw(503), "provider", None, 2),
        (Raw(401), "provider", None, 1),
        (Raw(307, headers={"Location": "/elsewhere"}), "provider", None, 1),
    ],
)
def test_each_failure_has_its_owner(serve, tmp_path, reply, owner, score, requests):
    server, options = serve(in_turn(reply)), {"max_retries": 1, "retry_delay": 0, "num_tasks": 1}
    figures = tautau.run("shop@7", agent=server.url, out=tmp_path / "run", **options)
    assert (figures["score"], len(server.requests)) == (score, requests)
    assert figures["conversations"]["failures"][owner] == 1


def test_an_address_that_is_wrong_stops_the_run_at_once(cli, serve):
    url, flags = serve(in_turn("Hi")).url, ("run", "--domain", "shop@7", "--agent")
    figures = cli.json(*flags, url.removesuffix("/v1"), status=1)
    assert "ends with /v1" in figures["failure_messages"][0]["message"]
    assert figures["conversations"]["failures"]["provider"] <= 3
    assert "no login" in cli.error(*flags, url.replace("//", "//me:secret@"))
