import pytest

from tautau.models.client import Client
from tautau.models.model import Model


@pytest.mark.parametrize("text", ['é τ 😀 \0 \u2028 "\\', "half an emoji: \ud83d"])
async def test_any_text_reaches_the_server_as_it_is(serve, text):
    server, messages = serve(lambda request: "Hi"), [{"role": "user", "content": text}]
    async with Client() as client:
        await client.complete(
            Model("openai/m", {"api_base": server.url}), {"messages": messages}, ""
        )
    assert server.requests == [{"messages": messages, "model": "m"}]
    assert server.headers[0]["Content-Type"] == "application/json"
