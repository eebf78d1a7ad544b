"""The gateway in each wire format, streamed or not, between real HTTP clients and servers."""

import asyncio
import contextlib
import json
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from tautau.engagement.host import server as host
from tautau.engagement.host.gateway import Gateway
from tautau.engagement.menu import Menu
from tautau.models.client import Client
from tautau.models.model import Model
from tautau.models.wires import WIRES
from tautau.models.wires.base import Objection
from tautau.sandbox.unsealed import Unsealed
from tests.scripted_model import PATHS, encoded, made, reply, streamed
from tests.support import Raw

KEY = "sk-test-0123456789"
HELLO = [{"role": "user", "content": "Hello"}]
ASKING = {
    "chat": {"messages": HELLO},
    "responses": {"input": HELLO},
    "messages": {"messages": HELLO, "max_tokens": 9},
}
CALL = ("look_up", {"order": "#1"})
CREDITS = (1000 * 3 + 100 * 15) / 1e6
each_wire = pytest.mark.parametrize("wire", WIRES)
each_way = pytest.mark.parametrize("stream", [False, True])


@contextlib.asynccontextmanager
async def opened(url, builder=None):
    gate = SimpleNamespace(usage=[], outages=[], calls=[])
    route = {"model": "upstream", "base_url": url, "bucket": "large"}
    models = {
        "big": route,
        "brisk": {**route, "pins": {"reasoning_effort": "none"}},
        "slow": {**route, "pins": {"reasoning_effort": "high"}},
        "gemini": {"model": "gemini/upstream", "bucket": "large"},
    }
    async with Client(0) as client:
        watchers = (gate.usage.append, gate.outages.append, builder, gate.calls.append)
        gateway = Gateway(client, Menu(models=models), "agent", *watchers)
        async with host.serve({"": gateway}, lambda error: pytest.fail(repr(error))) as served:
            connector = aiohttp.UnixConnector(served.address(Unsealed()))
            async with aiohttp.ClientSession(connector=connector) as session:

                def post(wire, under="", headers=None, **body):
                    body = {"model": "big", **ASKING[wire], **body}
                    url = f"http://host/gateway/{under}v1/{PATHS[wire]}"
                    return session.post(url, json=body, headers=headers)

                async def ask(wire, **body):
                    async with post(wire, **body) as response:
                        return response.status, await response.text()

                gate.post, gate.ask = post, ask
                yield gate


@pytest.fixture
async def gate(serve):
    replies = []
    server = serve(lambda request: replies.pop(0) if len(replies) > 1 else replies[0])
    builder = Model(
        "anthropic/claude-haiku-4-5", {"api_base": server.url.removesuffix("/v1"), "api_key": KEY}
    )
    async with opened(server.url, builder) as gate:
        gate.server, gate.replies = server, replies
        yield gate


def events_in(text):
    lines = [line[6:] for line in text.splitlines() if line.startswith("data: ")]
    return [line if line == "[DONE]" else json.loads(line) for line in lines]


@each_wire
@each_way
async def test_a_reply_is_passed_on_metered_and_read(gate, wire, stream):
    body, events = made(wire, "One moment", CALL)
    gate.replies.append(streamed(events) if stream else Raw(200, {**body, "provider": "upstream"}))
    counting = {"stream_options": {"include_usage": True}} if stream and wire == "chat" else {}
    status, text = await gate.ask(wire, stream=stream, **counting)
    assert status == 200 and "upstream" not in text
    if stream:
        assert events_in(text) == json.loads(json.dumps(events).replace("upstream", "big"))
    else:
        assert json.loads(text) == {**body, "model": "big"}
    [usage], [call] = gate.usage, gate.calls
    assert (usage.input_tokens, usage.output_tokens) == (1000, 100)
    assert usage.credits == pytest.approx(CREDITS)  # no discount for what was cached
    said = call.wire.said(call.reply)
    assert said["text"] == "One moment"
    assert [(c["name"], json.loads(c["arguments"])) for c in said["calls"]] == [CALL]


@each_wire
async def test_a_whole_reply_becomes_a_stream_if_one_was_asked_for(gate, wire):
    body, _ = made(wire, "One moment", CALL)
    gate.replies.append(Raw(200, body))
    _, text = await gate.ask(wire, stream=True)
    whole = WIRES[wire].assemble([event for event in events_in(text) if event != "[DONE]"])
    assert WIRES[wire].said(whole) == WIRES[wire].said(body)
    assert gate.usage[0].credits == pytest.approx(CREDITS)


async def test_a_caller_cannot_turn_the_meter_off_or_have_a_reply_kept(gate):
    gate.replies += [reply("chat", True, "Hi"), reply("responses", False, "Hi")]
    _, text = await gate.ask("chat", stream=True, stream_options={"include_usage": False})
    await gate.ask("responses", store=True)
    chat, responses = gate.server.requests
    assert (chat["stream_options"], responses["store"]) == ({"include_usage": True}, False)
    assert "usage" not in text


@each_wire
@each_way
async def test_a_reply_without_usage_is_not_free(gate, wire, stream):
    gate.replies.append(reply(wire, stream, "word " * 200, usage=False))
    await gate.ask(wire, stream=stream)
    assert gate.usage[0].credits > 200 * 15 / 1e6 and gate.usage[0].input_tokens is None


@each_wire
async def test_a_stream_is_retried_until_it_begins_and_billed_if_it_then_breaks(gate, wire):
    gate.replies += [Raw(503), streamed([]), streamed(made(wire, "Hello there")[1][:2])]
    status, text = await gate.ask(wire, stream=True)
    assert (status, len(gate.server.requests), len(gate.outages)) == (200, 3, 1)
    assert WIRES[wire].trouble_in(events_in(text)[-1])["code"] == "model_unavailable"
    assert gate.usage[0].credits > 0


async def test_an_overflow_within_a_stream_is_the_callers_own(gate):
    error = {"code": "context_length_exceeded", "message": "Too long"}
    failed = {"type": "response.failed", "response": {"error": error}}
    gate.replies.append(streamed([made("responses", "Hi")[1][0], failed]))
    _, text = await gate.ask("responses", stream=True)
    assert events_in(text)[-1]["response"]["error"]["code"] == "context_length_exceeded"
    assert gate.outages == []


@each_wire
async def test_events_arrive_as_they_are_made_and_hanging_up_saves_nothing(wire):
    hung_up = asyncio.Event()

    async def provider(request):
        first, *rest = made(wire, "é" * 100_000)[1]
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write(encoded(first).encode())
        await hung_up.wait()
        await response.write("".join(map(encoded, rest)).encode())
        return response

    server = await asyncio.get_running_loop().create_server(web.Server(provider), "127.0.0.1", 0)
    async with server, opened(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}") as gate:
        async with asyncio.timeout(60), gate.post(wire, stream=True) as response:
            assert await response.content.readline()
            response.close()
        hung_up.set()
    assert [usage.credits for usage in gate.usage] == [pytest.approx(CREDITS)]


def reaching_out(url):
    """Requests that would have a provider run a tool, fetch something, or recall something."""

    def saying(key, *parts):
        return {key: [{"role": "user", "content": list(parts)}]}

    def tools(*kinds):
        return [{"tools": [{"type": kind, "name": "t"}]} for kind in kinds]

    search, linked = (
        {"type": "web_search"},
        {"type": "image", "source": {"type": "url", "url": url}},
    )
    picture = {"type": "input_image", "image_url": url}
    return {
        "chat": [
            *tools("web_search", "builtin_function", "mcp"),
            {"tools": [{"type": "function", "googleSearch": {}}]},
            {"web_search_options": {}},
            {"plugins": [{"id": "web"}]},
            {"messages": [{"role": "system", "content": "", "tools": [search]}]},
            {"messages": [{"role": "assistant", "images": [{"image_url": {"url": url}}]}]},
            saying("messages", {"type": "image_url", "image_url": {"url": url}}),
            saying("messages", {"type": "image_url", "image_url": {"url": f"data:,{url}"}}),
            saying("messages", {"type": "video_url", "video_url": url}),
            saying("messages", {"type": "file", "file": {"file_id": url}}),
        ],
        "responses": [
            *tools("web_search", "web_search_preview", "mcp", "code_interpreter", "file_search"),
            *tools("shell", "image_generation", "tool_search"),
            {"tools": [{"type": "namespace", "name": "n", "tools": [search]}]},
            {"input": [{"type": "additional_tools", "role": "developer", "tools": [search]}]},
            {"tool_choice": search},
            {"previous_response_id": "resp_1"},
            {"prompt": {"id": "pmpt_1"}},
            {"input": [{"id": "msg_1"}]},
            {"input": [{"type": "function_call_output", "call_id": "c", "output": [picture]}]},
            saying("input", picture),
            saying("input", {"type": "input_file", "file_url": url}),
        ],
        "messages": [
            *tools("web_search_20250305", "web_fetch_20250910", "code_execution_20250825"),
            {"mcp_servers": [{"type": "url", "url": url, "name": "m"}]},
            {"container": "container_1"},
            {"context_management": {"edits": [{"type": "compact_20260112"}]}},
            {"system": [linked]},
            saying("messages", linked),
            saying("messages", {"type": "tool_result", "tool_use_id": "c", "content": [linked]}),
            saying("messages", {"type": "document", "source": {"type": "url", "url": url}}),
            saying(
                "messages", {"type": "document", "source": {"type": "content", "content": [linked]}}
            ),
        ],
    }


@each_wire
@pytest.mark.parametrize("under", ["", "builder/"])
async def test_provider_side_tools_and_fetches_are_refused(gate, wire, under):
    gate.replies.append(reply(wire, False, "Hi"))
    for body in reaching_out(f"{gate.server.url}/picture")[wire]:
        status, text = await gate.ask(wire, under=under, **body)
        assert (status, json.loads(text)["error"]["code"]) == (400, "invalid_request"), body
    assert gate.server.requests == gate.usage == []


@each_wire
async def test_own_tools_and_inline_pictures_are_passed_on(gate, wire):
    url, source = "data:image/png;base64,AAAA", {"type": "base64", "data": "AAAA"}
    key, tool, picture = {
        "chat": (
            "messages",
            {"type": "function", "function": {"name": "web_search"}},
            {"type": "image_url", "image_url": {"url": url}},
        ),
        "responses": (
            "input",
            {"type": "function", "name": "web_search"},
            {"type": "input_image", "image_url": url},
        ),
        "messages": ("messages", {"name": "web_search"}, {"type": "image", "source": source}),
    }[wire]
    body = {"tools": [tool], key: [{"role": "user", "content": [picture]}]}
    gate.replies.append(reply(wire, False, "Hi"))
    assert (await gate.ask(wire, **body))[0] == 200
    assert body.items() <= gate.server.requests[0].items()


@pytest.mark.parametrize(
    ("wire", "model", "key", "pinned", "other"),
    [
        ("chat", "brisk", "reasoning_effort", "none", "high"),
        ("responses", "brisk", "reasoning", {"effort": "none"}, {"effort": "high"}),
        ("messages", "brisk", "thinking", {"type": "disabled"}, {"type": "adaptive"}),
        ("messages", "slow", "output_config", {"effort": "high"}, {"effort": "max"}),
    ],
)
async def test_a_pin_holds_in_every_format(gate, wire, model, key, pinned, other):
    gate.replies.append(reply(wire, False, "Hi"))
    assert "is pinned" in (await gate.ask(wire, model=model, **{key: other}))[1]
    await gate.ask(wire, model=model)
    assert [request[key] for request in gate.server.requests] == [pinned]


async def test_a_format_that_a_model_lacks_is_no_outage(gate):
    gate.replies.append(Raw(404))
    for model in ("big", "gemini"):
        status, text = await gate.ask("messages", model=model)
        assert status == 400 and "not served as Messages" in text
    assert gate.outages == gate.usage == []


async def test_a_harness_reaches_its_own_model_by_any_name_and_never_sets_the_key(gate):
    gate.replies.append(reply("messages", False, "Hi"))
    headers = {"anthropic-beta": "effort", "x-api-key": "mine", "Authorization": "Bearer mine"}
    await gate.ask("messages", under="builder/", model="big", headers=headers)
    await gate.ask("messages", model="big", headers=headers)
    own, menus = gate.server.headers
    assert (own["x-api-key"], own["anthropic-beta"]) == (KEY, "effort")
    assert "mine" not in str([own, menus]) and "anthropic-beta" not in menus
    assert [r["model"] for r in gate.server.requests] == ["claude-haiku-4-5", "upstream"]
    # At $1 a million in, $0.10 from the cache, $1.25 into it, and $5 out.
    assert gate.usage[0].cost == pytest.approx((300 + 60 + 125 + 500) / 1e6)


@pytest.mark.long
async def test_a_model_that_goes_through_litellm_can_be_streamed(gate):
    gate.replies.append(reply("messages", False, "One moment", CALL))
    _, text = await gate.ask("chat", model="builder", stream=True)
    *events, done = events_in(text)
    said = WIRES["chat"].said(WIRES["chat"].assemble(events))
    assert (said["text"], said["calls"][0]["name"], done) == ("One moment", CALL[0], "[DONE]")
    assert gate.usage[0].cost == pytest.approx((300 + 60 + 125 + 500) / 1e6)


async def test_a_submission_has_no_builders_model(serve):
    async with opened(serve(lambda request: "Hi").url) as gate:
        assert (await gate.ask("chat", under="builder/"))[0] == 403


_KEYS = "type role content tools source output image_url url file images text edits".split()
_WORDS = "text function namespace tool_result image image_url input_image message file".split()
_VALUES = st.recursive(
    st.none() | st.integers(0, 1) | st.sampled_from(_WORDS),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_KEYS), inner, max_size=3)
    ),
    max_leaves=8,
)
_ITEMS = st.lists(st.dictionaries(st.sampled_from(_KEYS[:6]), _VALUES, max_size=3), max_size=2)


@each_wire
@given(_ITEMS, st.dictionaries(st.sampled_from(["tools", "system", "tool_choice"]), _VALUES))
def test_any_request_is_refused_or_can_be_recorded(wire, items, settings):
    """Any other error would be the host's, and leave a conversation ungraded."""
    request = {"messages": items, "input": items, **settings}
    try:
        WIRES[wire].admit(request)
    except Objection:
        return
    assert all(isinstance(item["text"], str) for item in WIRES[wire].heard(request))
