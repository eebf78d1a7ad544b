import asyncio
from types import SimpleNamespace

import pytest

from tautau.engagement.host import server as host
from tautau.engagement.host.gateway import Gateway
from tautau.engagement.menu import Menu, default_menu, read_menu
from tautau.errors import InputError
from tautau.models.client import Client
from tautau.sandbox.unsealed import Unsealed
from tautau_sdk import ApiError, Models
from tests.support import Raw, completion

HELLO = [{"role": "user", "content": "Hello"}]
KEY = "sk-test-0123456789"


@pytest.fixture
async def gate(serve, monkeypatch):
    monkeypatch.setenv("LOCAL_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-alone")
    gate = SimpleNamespace(reply="Hi", usage=[], outages=[])
    gate.server = serve(lambda request: gate.reply)
    route = {"model": "upstream", "base_url": gate.server.url}
    models = {
        "big": {**route, "bucket": "large", "api_key_env": "LOCAL_KEY", "pins": {"top_p": 0.5}},
        "keyless": {**route, "credits": [1, 2]},
    }
    async with Client(0) as client:
        gateway = Gateway(
            client, Menu(models=models), "agent", gate.usage.append, gate.outages.append
        )
        async with host.serve({"": gateway}, lambda error: pytest.fail(repr(error))) as served:
            sdk = Models(served.address(Unsealed()), [])
            gate.chat = lambda *given, **settings: asyncio.to_thread(sdk.chat, *given, **settings)
            yield gate


async def test_it_routes_pins_holds_the_key_and_meters(gate):
    reply = await gate.chat("big", HELLO, temperature=0)
    assert (reply["model"], reply["choices"][0]["message"]["content"]) == ("big", "Hi")
    sent = {"messages": HELLO, "temperature": 0, "top_p": 0.5, "model": "upstream"}
    assert gate.server.requests == [sent]
    assert gate.server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert gate.usage[0].credits == pytest.approx((1000 * 3 + 100 * 15) / 1e6)


async def test_a_providers_key_goes_to_no_other_server(gate):
    await gate.chat("keyless", HELLO)
    assert "Authorization" not in gate.server.headers[0]


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}])
async def test_a_reply_without_usage_is_not_free(gate, usage):
    gate.reply = Raw(200, completion("Hi", usage))
    await gate.chat("big", HELLO)
    assert gate.usage[0].credits > 0


async def test_what_could_leave_the_menu_or_the_seal_is_refused(gate):
    picture = {"type": "image_url", "image_url": {"url": f"{gate.server.url}/picture"}}
    for model, messages, settings in [
        ("upstream", HELLO, {}),
        ("builder", HELLO, {}),
        ("big", HELLO, {"top_p": 1}),
        ("big", HELLO, {"api_base": gate.server.url}),
        ("big", HELLO, {"web_search_options": {}}),
        ("big", HELLO, {"tools": [{"type": "web_search"}]}),
        ("big", [{"role": "user", "content": [picture]}], {}),
        ("big", [], {}),
    ]:
        with pytest.raises(ApiError) as raised:
            await gate.chat(model, messages, **settings)
        assert raised.value.status in (400, 403)
    assert gate.server.requests == []


@pytest.mark.parametrize(("status", "passed_on", "outages"), [(400, 400, 0), (500, 503, 1)])
async def test_a_bad_request_is_the_agents_and_an_outage_is_not(gate, status, passed_on, outages):
    gate.reply = Raw(status)
    with pytest.raises(ApiError) as raised:
        await gate.chat("big", HELLO)
    assert (raised.value.status, len(gate.outages)) == (passed_on, outages)


def test_the_default_menu_is_the_papers():
    rates = [entry.rates for entry in default_menu().models.values()]
    assert [rates.count(pair) for pair in ((3, 15), (0.5, 3.2), (0.25, 1.6))] == [5, 5, 10]


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ('bucket = "tiny"', "models.m.bucket: .*'large', 'medium' or 'small'"),
        ('bucket = "small"\nbuckets = 1', "models.m.buckets: .*Did you mean 'bucket'"),
        ('model = "x"', "give either bucket"),
        (f'bucket = "small"\npins = {{ api_key = "{KEY}" }}', "may hold no key"),
    ],
)
def test_a_wrong_menu_names_the_file_and_the_key(tmp_path, entry, said):
    (tmp_path / "menu.toml").write_text(f"[models.m]\n{entry}")
    with pytest.raises(InputError, match=f"menu.toml: .*{said}") as raised:
        read_menu(tmp_path / "menu.toml")
    assert KEY not in str(raised.value)
