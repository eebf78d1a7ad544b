import asyncio
import json
import signal
import sys
import urllib.request

import aiohttp
import mcp
import pytest
from openapi_spec_validator import validate

import tautau
from tautau.adapters import openapi
from tautau.adapters.server import Server, serving
from tautau.world.tau2 import to_tau2
from tests import playback

TOKEN = "a-secret-of-some-length"


async def ask(method, url, body=None, status=None, **more):
    async with aiohttp.request(method, url, json=body, **more) as reply:
        assert reply.status == status if status else reply.ok, await reply.text()
        return await reply.json() if reply.status != 204 else None


async def test_episodes_over_http_earn_the_rewards_of_a_run_and_fit_the_document(tmp_path):
    async with serving(tautau.AsyncEpisodes("shop@7", out=tmp_path / "run")) as url:
        for known in playback.known():
            first = await ask("POST", f"{url}/episodes", {"task_id": known.task_id}, 201)
            episode = await ask("POST", f"{url}/episodes/{first['id']}/fork")
            assert episode.keys() == openapi.Episode.model_fields.keys()
            home = f"{url}/episodes/{episode['id']}"
            for move in known.moves:
                step = await ask("POST", f"{home}/step", move)
            assert openapi.Step(**step).reward == (await ask("GET", home))["reward"] == known.reward
            await ask("POST", f"{home}/step", {"content": "More?"}, 409)
        document = await ask("GET", f"{url}/openapi.json")
    validate(document)
    served = {(route.method.lower(), route.path) for route in Server(None, 1, 1).routes()}
    listed = {(method, path) for path, item in document["paths"].items() for method in item}
    assert served - listed == {("get", "/"), ("get", "/docs"), ("get", "/openapi.json")}
    assert listed <= served
    counts = tautau.report(tmp_path / "run")["conversations"]  # the unfinished are kept too
    assert (counts["planned"], counts["graded"], counts["passed"]) == (6, 3, 2)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_user_report_23_an_outside_client_makes_the_gold_write(retail, data_dir, mode):
    task, source = (
        retail.task("69"),
        tautau.AsyncEpisodes("retail", tools_only=True, data_dir=data_dir),
    )
    write = task.criteria.actions[-1]
    in_process = retail.start(task).call(write.name, write.arguments).text
    async with serving(source) as url:
        one, other = [await ask("POST", f"{url}/episodes", {"task_id": 69}) for _ in range(2)]
        async with mcp.Client(one["mcp_url"], mode=mode) as client:
            assert client.protocol_version == ("2026-07-28" if mode == "auto" else "2025-11-25")
            listed = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            assert listed == {
                t["function"]["name"]: t["function"]["parameters"] for t in one["tools"]
            }
            result = await client.call_tool(write.name, write.arguments)
            assert (result.content[0].text, result.is_error) == (in_process, False)
            assert (await client.call_tool(write.name, write.arguments)).is_error
        order = {"order_id": write.arguments["order_id"]}
        untouched = await ask("POST", f"{other['tools_url']}/get_order_details", order)
        assert json.loads(untouched["content"])["status"] == "pending"
        stopped = [await ask("POST", f"{url}/episodes/{each['id']}/stop") for each in (one, other)]
        assert [step["reward"] for step in stopped] == [1, 0]
        await (episode := await source.reset("69")).call(write.name, write.arguments)
        saved = {"task_id": "69", "messages": to_tau2(episode.conversation.messages)}
        assert (await ask("POST", f"{url}/grade", saved))["reward"] == 1
        saved["messages"][-1]["content"] = "{}"
        assert "on replay" in (await ask("POST", f"{url}/grade", saved, 422))["error"]["message"]


async def test_an_episode_expires_and_the_open_ones_are_limited():
    async with serving(tautau.AsyncEpisodes("shop"), most=1) as url:
        first = await ask("POST", f"{url}/episodes")
        await ask("POST", f"{url}/episodes", status=429)
        await ask("POST", f"{url}/episodes/{first['id']}/stop")
        second = await ask("POST", f"{url}/episodes")
        await ask("DELETE", home := f"{url}/episodes/{second['id']}", status=204)
        await ask("GET", home, status=404)
    async with serving(tautau.AsyncEpisodes("shop"), seconds=0.01) as url:
        episode = await ask("POST", f"{url}/episodes")
        await asyncio.sleep(0.05)
        await ask("POST", episode["mcp_url"], {"id": 1, "method": "ping"}, 404)


async def test_bad_requests_are_refused_and_cost_the_episode_nothing():
    async with serving(tautau.AsyncEpisodes("shop")) as url:
        await ask("POST", f"{url}/episodes", {"task_id": "test-1"}, 400)
        await ask("POST", f"{url}/episodes", {"task": "train-1"}, 400)
        home = f"{url}/episodes/{(await ask('POST', f'{url}/episodes'))['id']}"
        for data in (
            b"{",
            b"[]",
            b"{}",
            b'{"content": 1}',
            b'{"content": NaN}',
            b"[" * 10**5,
            b"\xff",
        ):
            await ask("POST", f"{home}/step", status=400, data=data)
        for data in (b"{", b"[]", b'{"id": 1, "method": "tools/call"}', b'{"id": 1, "method": []}'):
            assert (await ask("POST", f"{home}/mcp", data=data))["error"]["code"] < -32000
        assert len((await ask("GET", home))["messages"]) == 3


async def test_only_this_machine_or_a_token_is_let_in():
    async with serving(tautau.AsyncEpisodes("shop")) as url:
        await ask("GET", f"{url}/tasks", status=403, headers={"Host": "other.example"})
        await ask("POST", f"{url}/episodes", status=403, headers={"Origin": "http://other.example"})
    async with serving(tautau.AsyncEpisodes("shop"), token=TOKEN) as url:
        await ask("GET", f"{url}/tasks", status=401)
        await ask("GET", f"{url}/tasks", status=401, headers={"Authorization": "Bearer é"})
        assert (await ask("GET", f"{url}/tasks", headers={"Authorization": f"Bearer {TOKEN}"}))[
            "endless"
        ]


def test_the_command_serves_until_it_is_stopped(cli):
    assert "TAUTAU_TOKEN" in cli.error("serve", "--host", "0.0.0.0")
    child = cli.start("serve", "--domain", "shop", "--port", 0, "--out", "run")
    try:
        url, opener = (
            child.stdout.readline().strip(),
            urllib.request.build_opener(urllib.request.ProxyHandler({})),
        )
        assert "POST /episodes" in opener.open(url).read().decode()
        assert opener.open(f"{url}/episodes", b"").status == 201
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 0
    finally:
        child.kill()
        child.communicate()
    assert [attempt.failure.message for attempt, _ in cli.stored("run")] == [
        "the server was stopped"
    ]


async def test_an_mcp_client_holds_a_whole_conversation_over_stdio(cli):
    known = next(each for each in playback.known() if each.reward)
    words = ["-m", "tautau", "serve", "--stdio", "--task-id", known.task_id, "--out", "run"]
    program = mcp.StdioServerParameters(
        command=sys.executable, args=words, env=cli.env, cwd=cli.folder
    )
    async with mcp.Client(mcp.stdio_client(program, sys.__stderr__), mode="legacy") as client:
        assert known.opening in client.instructions
        for move in known.moves:
            spoken = "say_to_customer", {"text": move["content"]}
            result = await client.call_tool(
                *(playback.call_in(move) if move.get("tool_calls") else spoken)
            )
        assert "has ended" in result.content[0].text
    assert playback.rewards_in(cli.folder / "run") == {known.task_id: 1}
