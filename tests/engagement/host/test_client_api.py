"""The REST API, over real HTTP, through the SDK."""

import asyncio
from contextlib import asynccontextmanager

import jsonschema
import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from tautau.engagement.host.client_api import ClientApi, operations
from tautau.engagement.host.contract import contract
from tautau.engagement.host.server import serve
from tautau.sandbox.unsealed import Unsealed
from tautau.world.transcript import exchanges
from tautau_sdk import Api, ApiError
from tests.support import play


@asynccontextmanager
async def served(domain, env):
    routes = operations(domain.toolkits["agent"])
    api = ClientApi(routes, lambda: contract(domain.company, routes), env.call)
    async with serve({"": api}, lambda error: pytest.fail(repr(error))) as host:
        yield Api(host.address(Unsealed()), {o.tool.name: o.tool.route for o in routes})


def reply_checkers(document):
    return {
        described["operationId"]: jsonschema.Draft202012Validator(
            {
                **described["responses"]["200"]["content"]["application/json"]["schema"],
                "components": document["components"],
            }
        )
        for methods in document["paths"].values()
        for described in methods.values()
    }


@pytest.mark.parametrize("name", ["shop", "retail"])
async def test_the_contract_is_valid_openapi(request, name):
    domain = request.getfixturevalue(name)
    async with served(domain, domain.environment(domain.tables)) as api:
        OpenAPIV31SpecValidator(await asyncio.to_thread(api.contract)).validate()


async def test_the_shops_replies_keep_to_the_contract(shop):
    checkers, used = reply_checkers(contract("", operations(shop.toolkits["agent"]))), set()
    for task in shop.tasks():
        transcript, _ = await play(shop, task)
        calls = [call for _, call, _ in exchanges(transcript.messages)]
        if used.issuperset(call.name for call in calls):
            continue
        async with served(shop, env := shop.start(task)) as api:
            for call in calls:
                reply = await asyncio.to_thread(api.call, call.name, **call.arguments)
                checkers[call.name].validate(reply)
                used.add(call.name)
        assert env.records.changes() == transcript.changes
    assert set(checkers) - used == {"get_customer"}


async def test_retails_gold_does_the_same_over_rest(retail):
    checkers = reply_checkers(contract("", operations(retail.toolkits["agent"])))
    for task in retail.tasks()[::6]:
        direct = retail.start(task)
        async with served(retail, env := retail.start(task)) as api:
            for action in (each for each in task.criteria.actions if each.name != "calculate"):
                refused = direct.call(action.name, action.arguments).is_error
                try:
                    reply = await asyncio.to_thread(api.call, action.name, **action.arguments)
                    checkers[action.name].validate(reply)
                    assert not refused
                except ApiError:
                    assert refused
        assert env.records.changes() == direct.records.changes()


DEEP = {"refund_cents": 1}
for _ in range(30):
    DEEP = {"refund_cents": DEEP}


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "/v1/orders/ORD-0", None, 404, "resource_not_found"),
        ("GET", "/v1/tasks", None, 404, "operation_not_found"),
        ("DELETE", "/v1/orders/ORD-0", None, 405, "method_not_allowed"),
        ("GET", "/v1/customers", None, 400, "invalid_request"),
        ("POST", "{cancel}", {"refund_cents": -1}, 400, "invalid_request"),
        ("POST", "{cancel}", {"refund_cents": float("nan")}, 400, "invalid_request"),
        ("POST", "{cancel}", [1], 400, "invalid_request"),
        ("POST", "{cancel}", DEEP, 400, "invalid_request"),
        ("POST", "{cancel}", {"note": "x" * 2**20}, 413, "request_too_large"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_every_error_has_the_one_envelope(shop, method, path, body, status, code):
    path = path.format(cancel=f"/v1/orders/{next(iter(shop.tables['orders']))}/cancellation")
    async with served(shop, env := shop.environment(shop.tables)) as api:
        reply = await asyncio.to_thread(api.request, method, path, body=body)
    assert (reply.status, reply.body["error"]["code"]) == (status, code)
    assert set(reply.body["error"]) == {"code", "message"}
    assert env.records.changes() == {}
