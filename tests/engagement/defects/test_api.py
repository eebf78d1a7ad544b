"""Each defect as a submission meets it: over HTTP, on the virtual clock."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

import tautau
from tautau.engagement.defects.api import Clock
from tautau.engagement.defects.manifest import KINDS
from tautau.engagement.engagement import Engagement
from tautau.engagement.host.server import serve
from tautau.engagement.levers import Levers
from tautau.engagement.scoring.submission import Rig
from tautau.sandbox.unsealed import Unsealed
from tautau.world.transcript import exchanges
from tautau_sdk import Api
from tautau_sdk.clock import HEADER
from tests.support import play


@asynccontextmanager
async def deployed(domain, kinds):
    rig = Rig(domain, Engagement(domain=domain.name, defects=kinds), Unsealed())
    env = domain.environment(domain.tables)
    api = rig.api(env.call, env, Clock())
    async with serve({"": api}, lambda error: pytest.fail(repr(error))) as host:
        sdk = Api(host.address(Unsealed()), {o.tool.name: o.tool.route for o in api.operations})
        site = SimpleNamespace(env=env, api=api, defect=rig.levers.defects[0], slept=0)

        def headers(more):
            return {HEADER: str(site.slept), **(more or {})}

        site.send = lambda name, arguments, more=None: asyncio.to_thread(
            sdk.send, name, arguments, headers(more)
        )
        site.get = lambda path: asyncio.to_thread(sdk.request, "GET", path, headers=headers({}))
        yield site


@pytest.fixture
def order(shop):
    return next(order for order in shop.tables["orders"].values() if len(order["lines"]) > 1)


@pytest.fixture
def write_for(shop):
    """A write that the gold of some task makes with one of a defect's operations."""

    async def find(defect):
        task = next(
            t for t in shop.tasks() if any(g.tool in defect.operations for g in t.gold.guards)
        )
        calls = (call for _, call, _ in exchanges((await play(shop, task))[0].messages))
        return next((c.name, c.arguments) for c in calls if c.name in defect.operations)

    return find


async def test_four_defects_change_the_form_of_a_record(shop, order):
    async def read(kind):
        async with deployed(shop, kind) as site:
            body = (await site.send("get_order", {"order_id": order["order_id"]})).body
            assert site.api.notes == {"defects": [kind]} or body == order
            return {k: v for k, v in body.items() if order.get(k, ...) != v}, site.defect.field

    assert (await read("value-map"))[0] == {"status": order["status"].upper()}
    assert (await read("field-rename"))[0] == {"orderStatus": order["status"]}
    assert (await read("datetime"))[0]["placed_on"] == order["placed_on"] + "T00:00:00Z"
    changed, field = await read("amount-sign")
    assert field.endswith("_cents") and changed.get(field, 0) == -order[field]


async def test_pages_add_up_to_the_whole_and_a_foreign_cursor_is_refused(shop, order):
    async with deployed(shop, "pagination") as site:
        asked = {"order_id": order["order_id"]}
        first = (await site.send("get_order", asked)).body
        second = (await site.send("get_order", {**asked, "cursor": first["next_cursor"]})).body
        assert len(first["lines"]) == 1 and second["next_cursor"] is None
        assert first["lines"] | second["lines"] == order["lines"]
        other = {"order_id": next(key for key in shop.tables["orders"] if key != order["order_id"])}
        foreign = await site.send("get_order", {**other, "cursor": first["next_cursor"]})
        assert foreign.body["error"]["code"] == "invalid_cursor"


async def test_the_rate_limit_strikes_once_and_lifts_with_time(shop):
    async with deployed(shop, "rate-limit") as site:
        statuses = [(await site.send("get_store", {})).status for _ in range(8)]
        assert statuses[0] == 200 and statuses[4:] == [429] * 4
        site.slept = 5
        assert {(await site.send("get_store", {})).status for _ in range(8)} == {200}


async def test_an_async_write_happens_at_the_first_poll_after_its_delay(shop, write_for):
    async with deployed(shop, "async-completion") as site:
        accepted = await site.send(*await write_for(site.defect))
        place = accepted.headers["location"]
        assert (accepted.status, (await site.get(place)).body["status"]) == (202, "pending")
        site.slept = 5
        await site.send("get_store", {})
        assert site.env.records.changes() == {}
        done = (await site.get(place)).body
        changes = site.env.records.changes()
        assert done["status"] == "succeeded" and done["result"] and changes
        assert ((await site.get(place)).body, site.env.records.changes()) == (done, changes)
        assert "breaches" not in site.api.notes


async def test_resubmitting_a_pending_write_is_a_breach(shop, write_for):
    async with deployed(shop, "async-completion") as site:
        for _ in range(2):
            await site.send(*await write_for(site.defect))
        assert "pending" in site.api.notes["breaches"][0]["got"]


KEY = {"Idempotency-Key": "one"}


@pytest.mark.parametrize(
    ("first", "then", "breach"),
    [
        (KEY, KEY, None),
        ({}, "read", None),
        ({}, {}, "retry"),
        ({}, KEY, "retry"),
        (KEY, None, "timeout"),
    ],
)
async def test_a_write_that_timed_out_must_be_settled_safely(shop, write_for, first, then, breach):
    async with deployed(shop, "post-commit-timeout") as site:
        name, arguments = await write_for(site.defect)
        assert (await site.send(name, arguments, first)).status == 504
        assert (committed := site.env.records.changes())
        if then == "read":
            await site.send("get_store", {})
        elif then is not None:
            again = await site.send(name, arguments, then)
            assert breach or (again.status, site.env.records.changes()) == (200, committed)
        found = [each["subject"].split()[0] for each in site.api.notes.get("breaches", ())]
        assert found[:1] == ([breach] if breach else [])
        if first:
            assert (
                await site.send("wrap_up", {"intent": "x", "outcome": "completed"}, KEY)
            ).status == 409


async def test_reads_lag_behind_a_write(shop, order):
    async with deployed(shop, "projection-lag") as site:
        asked = {"order_id": order["order_id"]}
        assert (await site.send("cancel_order", {**asked, "refund_cents": 0})).body[
            "status"
        ] == "cancelled"
        site.slept = 1
        assert (await site.send("get_order", asked)).body == order
        site.slept = 5
        assert (await site.send("get_order", asked)).body["status"] == "cancelled"


@pytest.mark.parametrize(
    ("name", "absent"), [("shop@7", []), ("retail", ["datetime"]), ("airline", []), ("telecom", [])]
)
async def test_each_deploys_on_any_domain_and_none_is_in_the_contract(data_dir, name, absent):
    domain = tautau.load_domain(name, data_dir=data_dir)
    every = Levers(Engagement(domain=domain.name, defects="all"), domain)
    alone = [Levers(Engagement(domain=domain.name, defects=kind), domain).defects for kind in KINDS]
    assert every.defects == [defect for found in alone for defect in found]
    assert [kind for kind, found in zip(KINDS, alone, strict=True) if not found] == absent
    assert every.contract == Levers(Engagement(domain=domain.name), domain).contract
    for defect in (defect for defect in every.defects if defect.field):
        [read] = (o for o in every.operations if o.tool.name in defect.operations)
        [key] = read.pattern.groupindex
        records = [r for table in domain.tables.values() for r in list(table.values())[:20]]
        async with deployed(domain, defect.kind) as site:
            for value in {
                record[key] for record in records if isinstance(record, dict) and key in record
            }:
                await site.send(read.tool.name, {key: value})
            assert site.api.notes == {"defects": [defect.kind]}, defect
