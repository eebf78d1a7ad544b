import asyncio
import time
from collections import Counter

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tautau.errors import InputError
from tautau.models.client import THROTTLES, Client
from tautau.models.model import Model, ModelError
from tautau.models.pacing import Allowance, Lane, allowances
from tests.support import completion


async def crowd(count, limits=None, room=1000, headers=None):
    """So many calls at once, to a server that has room for so many."""
    seen, times = Counter(), []

    async def reply(request):
        times.append(time.monotonic())
        if seen["now"] >= room:
            seen["refused"] += 1
            return web.Response(status=429, headers=headers)
        seen["now"] += 1
        seen["peak"] = max(seen["peak"], seen["now"])
        await asyncio.sleep(0.02)
        seen["now"] -= 1
        return web.json_response(completion("Hi"))

    (app := web.Application()).router.add_post("/chat/completions", reply)
    async with TestServer(app) as server, Client(0, allowances(limits)) as client:
        model, began = Model("openai/m", {"api_base": str(server.make_url(""))}), time.monotonic()
        calls = (client.complete(model, {"messages": []}, "agent") for _ in range(count))
        results = await asyncio.gather(*calls, return_exceptions=True)
    seen["failed"] = sum(isinstance(result, ModelError) for result in results)
    return seen, [moment - began for moment in times]


async def test_a_stated_limit_is_kept_and_binds_no_other_provider():
    assert (await crowd(20, "OpenAI = 3"))[0]["peak"] == 3
    assert (await crowd(20, "gemini=3"))[0]["peak"] > 3
    _, times = await crowd(5, "openai=1200/min")
    assert all(moment >= 0.05 * number for number, moment in enumerate(times))


async def test_an_unstated_limit_is_found_and_no_call_fails():
    seen, _ = await crowd(120, room=4)
    assert (seen["failed"], seen["peak"]) == (0, 4)
    assert seen["refused"] < 120 + 40  # the first rush, and then few


async def test_a_server_that_only_refuses_is_waited_for_and_given_up():
    seen, times = await crowd(1, room=0, headers={"Retry-After-Ms": "30"})
    assert (seen["failed"], len(times)) == (1, THROTTLES)
    assert times[-1] >= 0.03 * (THROTTLES - 1)


async def test_a_call_that_is_cancelled_in_the_queue_gives_its_place_up():
    lane = Lane(Allowance(at_once=1))

    async def call():
        async with lane:
            return True

    async with lane:
        waiting, admitted, last = (asyncio.create_task(call()) for _ in range(3))
        await asyncio.sleep(0)
        waiting.cancel()
    admitted.cancel()
    assert await asyncio.wait_for(last, 10)


def test_workers_share_a_limit():
    assert allowances("a=9,a=90/min", 2) == {"a": Allowance(4, 45)}
    for text in ("a=1", "a=0", "a", "a=5/s"):
        with pytest.raises(InputError, match="--provider-limit"):
            allowances(text, 2)
