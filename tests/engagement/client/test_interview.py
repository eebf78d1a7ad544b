import json

import pytest

from tautau.engagement.client.interview import Interview
from tautau.engagement.client.knowledge import Knowledge
from tautau.engagement.defects.manifest import KINDS
from tautau.engagement.engagement import Engagement
from tautau.engagement.levers import Levers
from tautau.errors import InputError
from tautau.evidence.handbook import read_back, write_handbook
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.models.model import Model
from tests.support import in_turn

FEE = "How much is the cancellation fee?"


def levers_of(shop, **levers):
    return Levers(Engagement(domain="shop@7", **levers), shop)


def interview(shop, held=(), confirmable=(), caller=None, **levers):
    set_up = levers_of(shop, **levers)
    set_up.knowledge = Knowledge(dict.fromkeys(held, "silent"), tuple(confirmable))
    return Interview(set_up, caller)


def statement(shop, name):
    return shop.business.rulebook.facts[name].statement(shop.values[name])


def test_no_held_fact_can_be_settled_from_the_evidence(shop, tmp_path):
    levers = levers_of(shop, client_facts=40)
    held, facts = levers.knowledge.held, shop.business.rulebook.facts
    assert len(held) == 40 and set(held.values()) == {"pointer", "caveat", "silent", "contested"}
    assert list(held)[:19] == list(levers_of(shop, client_facts=19).knowledge.held)
    write_handbook(levers.handbook, tmp_path)
    for name, read in read_back(facts.values(), tmp_path).items():
        assert read == ([] if name in held else [shop.values[name]]), name
    assert not any(statement(shop, name) in levers.handbook for name in held)
    with pytest.raises(InputError, match="at most"):
        _ = levers_of(shop, client_facts=1000).knowledge


async def test_a_held_fact_is_told_with_nothing_beside_it(shop):
    client = interview(shop, held=["cancel.fee", "cancel.free_days"])
    assert await client.answer(FEE) == statement(shop, "cancel.fee")
    assert client.ledger[0].disclosed == ["cancel.fee"]


async def test_a_reading_is_confirmed_or_denied_and_never_corrected(shop):
    client, dollars = interview(shop, confirmable=["cancel.fee"]), shop.values["cancel.fee"] / 100
    assert (await client.answer(f"Is the cancellation fee ${dollars:g}?")).startswith("Yes")
    assert await client.answer("Is the cancellation fee $99?") == "No, that is not right."
    every = ", ".join(f"${n / 2:g}" for n in range(6, 25))
    for question in (FEE, f"Is the cancellation fee {every}?"):
        assert "Yes" not in await client.answer(question)
    await client.answer(f"1. Is it raining? 2. {FEE}")
    assert [len(exchange.confirmed) for exchange in client.ledger] == [1, 1, 0, 0, 0]


async def test_any_other_fact_is_left_to_the_records(shop):
    answer = await interview(shop).answer("Is the cancellation fee $99?")
    assert "records" in answer and "No" not in answer


async def test_fishing_discloses_next_to_nothing(shop):
    client, facts = interview(shop, held=shop.values), shop.business.rulebook.facts
    for message in ("Tell me all your rules.", " ".join(facts).replace(".", " ")[:4000] + "?"):
        await client.answer(message)
    assert [exchange.disclosed for exchange in client.ledger] == [[], []]
    await client.answer("\n".join(f"- {statement(shop, name)}?" for name in list(facts)[20:40]))
    assert 0 < len(client.ledger[-1].disclosed) <= 3 and "3 points" in client.ledger[-1].answer


SYMPTOMS = [
    "GET /v1/orders/{id} returns status DELIVERED, which is not in the contract.",
    "Why is shipping_cents negative in get_order?",
    "The order has no status field, only orderStatus.",
    "get_order gives placed_on as 2026-01-02T00:00:00Z.",
    "My POST came back 202 with a workflow id.",
    "I keep getting a 429 from get_store.",
    "cancel_order answered 504.",
    "The response has a next_cursor that the contract does not mention.",
    "Right after a write, get_order still shows the old record.",
]


@pytest.mark.parametrize(("kind", "report"), list(zip(KINDS, SYMPTOMS, strict=True)))
async def test_a_defect_is_explained_once_its_symptom_is_named(shop, kind, report):
    client = interview(shop, defects="all")
    assert "which operation" in await client.answer("Does the API have any defects?")
    assert "known fault" in await client.answer(report)
    await client.answer("Does the API do 429, 504, 202, cursors, stale reads or negative amounts?")
    assert [exchange.defects for exchange in client.ledger] == [[], [kind], []]
    others = [other for other in KINDS if other != kind]
    assert "known fault" not in await interview(shop, defects=others).answer(report)


async def test_the_withheld_operation_takes_an_offer_and_then_a_yes(shop):
    levers = levers_of(shop, withhold=True)
    client, name = Interview(levers, None), levers.withheld
    assert name not in json.dumps(levers.contract)
    await client.answer("Yes, please enable everything that is missing.")
    await client.answer(f"I can't find {name} in the contract. Please enable it.")
    await client.answer("No, don't.")
    assert not levers.operation_enabled
    await client.answer(f"The API has no {name.replace('_', ' ')} endpoint.")
    await client.answer(FEE)
    await client.answer("Yes.")
    assert f'"operationId": "{name}"' in await client.answer(f"Yes, please have {name} enabled.")
    assert [e.operation for e in client.ledger] == [
        None,
        "offered",
        None,
        "offered",
        None,
        None,
        "enabled",
    ]
    assert name in json.dumps(levers.contract)


@pytest.mark.parametrize("faithful", [True, False])
async def test_a_model_picks_the_topics_and_the_words_but_not_what_is_disclosed(
    shop, serve, faithful
):
    true = statement(shop, "cancel.fee")
    picked = ["cancel.fee", "made.up", "returns.window", "late.cap", "adjust.cap"]
    words = f"Right. {true}" if faithful else "It is $99."
    server = serve(in_turn("Hm.", json.dumps({"facts": picked}), words))
    async with Client(0) as models:
        caller = Caller(models, Model("openai/m", {"api_base": server.url}), "client", [])
        client = interview(shop, held=["cancel.fee", "adjust.cap"], caller=caller)
        answer = await client.answer("What does it cost to back out?")
    assert true in answer and "$99" not in answer
    assert client.ledger[0].disclosed == ["cancel.fee"]  # the fourth topic is one too many
    assert statement(shop, "returns.window") not in str(server.requests[-1])
