import os
import time

import pytest

from tautau.errors import InputError
from tautau.models.client import ATTEMPTS, Client
from tautau.models.keys import load_env, without_keys
from tautau.models.model import Model, ModelError
from tests.support import Raw, calling, completion, in_turn

HELLO = {"messages": [{"role": "user", "content": "Hello"}]}
KEY = "sk-test-0123456789"


@pytest.fixture
async def client():
    async with Client(retry_delay=0) as client:
        yield client


def at(server, name="openai/local", **settings):
    return Model(name, {"api_base": server.url, **settings})


async def test_the_environment_gives_address_and_key(client, serve, monkeypatch):
    server = serve(lambda request: "Hi")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model = Model("openai/org/local", {"temperature": 0.5, "timeout": 9, "extra_body": {"k": 1}})
    assert (await client.complete(model, HELLO, "agent")).message["content"] == "Hi"
    assert server.requests == [{**HELLO, "model": "org/local", "temperature": 0.5, "k": 1}]
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    "fault",
    [
        *(Raw(429), Raw(500), Raw(200, "<html>"), Raw(200, {"choices": []}), Raw(200, "[]")),
        Raw(200, {"choices": [{"message": {"content": "Half a"}, "finish_reason": "error"}]}),
    ],
)
async def test_what_may_pass_is_retried(client, serve, fault):
    server = serve(in_turn(fault, fault, "Hi"))
    assert (await client.complete(at(server), HELLO, "agent")).message["content"] == "Hi"
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("fault", "trouble", "requests"),
    [
        (Raw(503), "transient", ATTEMPTS),
        (Raw(401), "fatal", 1),
        (Raw(200, {"error": {"code": 402, "message": "Pay"}}), "fatal", 1),
        (Raw(429, {"error": {"code": "insufficient_quota", "message": "Pay"}}), "fatal", 1),
        (
            Raw(400, {"error": {"code": "context_length_exceeded", "message": "Long"}}),
            "overflow",
            1,
        ),
        (Raw(400, {"error": {"message": "Unknown parameter"}}), "rejected", 1),
    ],
)
async def test_what_cannot_succeed_is_given_up(client, serve, fault, trouble, requests):
    server = serve(lambda request: fault)
    with pytest.raises(ModelError) as raised:
        await client.complete(at(server), HELLO, "agent")
    assert (raised.value.trouble, len(server.requests)) == (trouble, requests)


async def test_a_sampling_setting_that_the_model_refuses_is_left_out(client, serve, caplog):
    said = "Unsupported value: 'temperature' does not support 0.0 with this model."
    server = serve(lambda r: Raw(400, {"error": {"message": said}}) if "temperature" in r else "Hi")
    for _ in range(2):
        await client.complete(at(server, temperature=0.0, top_p=1), HELLO, "agent")
    assert [sorted(r) for r in server.requests[1:]] == [["messages", "model", "top_p"]] * 2
    assert len(caplog.messages) == 1 and "refuses its temperature" in caplog.text
    with pytest.raises(ModelError, match="Unsupported value"):
        await client.complete(at(server, temperature=0.0, drop_params=False), HELLO, "agent")


async def test_a_stalled_request_times_out(client, serve):
    server = serve(lambda request: time.sleep(1) or "Late")
    with pytest.raises(ModelError, match=r"no reply within 0\.05 s"):
        await client.complete(at(server, timeout=0.05), HELLO, "agent")


async def test_a_key_quoted_by_the_server_is_blotted_out(client, serve):
    server = serve(lambda request: Raw(401, {"error": {"message": f"Wrong key: {KEY}"}}))
    with pytest.raises(ModelError, match=r"Wrong key: \[key\]$"):
        await client.complete(at(server, api_key=KEY), HELLO, "agent")


async def test_an_unknown_cost_is_not_zero(client, serve):
    server = serve(in_turn("Hi", "Hi", Raw(200, completion("Hi", usage=None))))
    priced, unpriced, unreported = [
        (await client.complete(at(server, name), HELLO, "agent")).usage
        for name in ("openai/gpt-4.1", "openai/local", "openai/gpt-4.1")
    ]
    assert priced.cost == pytest.approx(1000 * 2e-6 + 100 * 8e-6)
    assert (unpriced.input_tokens, unpriced.output_tokens, unpriced.cost) == (1000, 100, None)
    assert (unreported.input_tokens, unreported.cost) == (None, None)


@pytest.mark.long
async def test_other_providers_go_through_litellm(client, serve):
    text = {"type": "text", "text": "Hi"}
    used = {"input_tokens": 7, "output_tokens": 2}
    reply = {"id": "m", "type": "message", "role": "assistant", "content": [text], "usage": used}
    server = serve(in_turn(Raw(529), Raw(200, {**reply, "model": "m", "stop_reason": "end_turn"})))
    address = server.url.removesuffix("/v1")
    model = Model("anthropic/claude-haiku-4-5", {"api_base": address, "api_key": KEY})
    answer = await client.complete(model, HELLO, "agent")
    assert (answer.message["content"], answer.usage.input_tokens) == ("Hi", 7)
    assert len(server.requests) == 2 and server.headers[0]["x-api-key"] == KEY

    turns = [{"role": role, "content": "A"} for role in ("system", "user", "assistant")]
    turns[-1] |= calling("f", {})
    turns.append({"role": "tool", "tool_call_id": "call_1", "content": "B"})
    tools = [{"type": "function", "function": {"name": "f", "parameters": {"type": "object"}}}]
    await client.complete(model, {"messages": turns, "tools": tools}, "agent")
    sent = server.requests[-1]
    assert "cache_control" in sent["system"][0] and "cache_control" in str(sent["messages"][-1])

    slow = serve(lambda request: Raw(429, {"error": {"message": "Wait"}}, {"Retry-After": 9000}))
    gone = serve(lambda request: "Hi")
    gone.close()
    for other in (slow, gone):
        with pytest.raises(ModelError) as raised:
            moved = {"api_base": other.url.removesuffix("/v1"), "api_key": KEY}
            await client.complete(Model(model.name, moved), HELLO, "agent")
        assert raised.value.trouble == "fatal", raised.value


@pytest.mark.parametrize(
    ("name", "said"),
    [("gpt-4.1", "set OPENAI_API_KEY"), ("anthropic/claude-haiku-4-5", "set ANTHROPIC_API_KEY")],
)
async def test_a_missing_key_is_found_with_no_request(client, name, said):
    with pytest.raises(InputError, match=f"The judge's model.*{said}"):
        await client.check([("judge", Model(name))])


async def test_checks_spend_nothing_and_tolerate_a_server_without_a_list(client, serve):
    bare = serve(lambda request: "Hi")
    await client.check([("agent", at(bare))])
    listing = serve(lambda request: "Hi", listing=Raw(200, {"data": [{"id": "local"}]}))
    await client.check([("agent", at(listing, "openai/any-name"))])
    with pytest.raises(InputError, match=r"The judge's model.*does not serve 'other'"):
        await client.check([("agent", at(listing)), ("judge", at(listing, "openai/other"))])
    with pytest.raises(InputError, match="refuses the key"):
        await client.check([("agent", at(serve(lambda request: "Hi", listing=Raw(401))))])
    assert bare.requests == listing.requests == []


async def test_a_server_that_has_gone_is_fatal(client, serve):
    server = serve(lambda request: "Hi")
    server.close()
    with pytest.raises(InputError, match="cannot reach"):
        await client.check([("agent", at(server))])
    with pytest.raises(ModelError) as raised:
        await client.complete(at(server), HELLO, "agent")
    assert raised.value.trouble == "fatal"


def test_dot_env_is_found_upward_and_the_environment_wins(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"SECOND": "real"})
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfFIRST=one\r\nSECOND=two\r\n")
    (tmp_path / "deep").mkdir()
    load_env(tmp_path / "deep")
    assert os.environ == {"FIRST": "one", "SECOND": "real"}


def test_stored_settings_hold_no_key():
    given = {"api_key": KEY, "extra_headers": {"X": KEY}, "api_base": f"http://u:{KEY}@h/v1"}
    given |= {"extra_body": {"access_token": KEY, "top_k": 4}, "max_tokens": 5}
    kept = {"api_base": "http://h/v1", "extra_body": {"top_k": 4}, "max_tokens": 5}
    assert without_keys(given) == kept
