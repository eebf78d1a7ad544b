import os
import subprocess
import sys
from dataclasses import replace

import pytest

import tautau
from tautau.domains.generated.domain import generate
from tautau.domains.generated.shop.business import BUSINESS
from tautau.domains.generated.shop.rulebook import returns
from tautau.engagement.client.knowledge import knowledge
from tautau.evaluation.check import check
from tautau.policy.business import probe
from tautau.policy.facts import Section, days
from tautau.policy.generation import draw_facts
from tests.support import failures, play


def test_a_seed_gives_one_digest_in_every_process(shop):
    program = "import tautau; print(tautau.load_domain('shop@7').digest)"
    for hash_seed in "12":
        env = {**os.environ, "PYTHONHASHSEED": hash_seed}
        assert subprocess.check_output([sys.executable, "-c", program], env=env).split() == [
            shop.digest.encode()
        ]


def test_shop_7_is_what_it_was_published_as(shop):
    # If this fails, every shop score has changed its meaning: raise the business's version.
    assert (BUSINESS.version, shop.digest[:16]) == (1, "4c9936352dac2e0c")


def test_a_private_seed_is_new_each_time_and_stays_out_of_the_name():
    one, two = tautau.load_domain("shop@private"), tautau.load_domain("shop@private")
    assert one.name == two.name == "shop@private"
    assert one.digest != two.digest
    assert tautau.load_domain(f"shop@{one.seed}").digest == one.digest


def test_a_new_fact_redraws_no_other():
    extra = Section("Extra")
    extra.fact("aaa.first", days(1, 99), "{}")
    rulebook = replace(BUSINESS.rulebook, sections=[extra, *BUSINESS.rulebook.sections])
    facts = draw_facts(replace(BUSINESS, rulebook=rulebook), "7")
    assert facts.pop("aaa.first")
    assert facts == draw_facts(BUSINESS, "7")


def test_check_fails_a_business_that_leaves_a_fact_untested():
    probes = [each for each in BUSINESS.probes if each.aim is not returns.FAULT_WINDOW]
    found = check(generate(replace(BUSINESS, probes=probes), "7", "shop@7"))
    assert not found["ok"] and found["facts_tested"] == found["facts"] - 1
    assert "returns.fault_window" in found["problems"][0]


def test_a_probe_that_cannot_meet_its_aim_is_named():
    hopeless = replace(BUSINESS, probes=[probe(returns.GIFT_DAYS, "cancel_order")])
    with pytest.raises(tautau.TautauError, match=r"cancel_order/returns\.gift_days"):
        generate(hopeless, "7", "shop@7").tasks()


def test_the_samples_share_no_record_with_scoring(shop):
    samples = shop.samples().tables
    for table in ("customers", "orders", "products"):
        assert samples[table] and not set(samples[table]) & set(shop.tables[table])


def test_a_model_customer_is_told_all_that_a_scripted_one_knows(shop):
    for task in shop.tasks():
        details = [task.script.identity, *(request.details for request in task.script.requests)]
        for name, value in (pair for each in details for pair in each.items()):
            assert shop.phrasebook.details[name].sentence(value) in task.scenario


def test_loading_stages_nothing():
    def never(*_):
        raise AssertionError

    assert generate(replace(BUSINESS, errand=never), "7", "shop@7").values


async def test_one_customer_after_another_never_runs_out(shop):
    ones = [shop.one_customer(str(number)) for number in range(60)]
    tasks = [task for one in ones for task in one.tasks()]
    assert len({task.id for task in tasks}) == 60
    assert any(len(task.script.requests) == 2 for task in tasks)
    assert shop.one_customer("3").digest == ones[3].digest
    for one in ones:
        assert await failures(one) == {}


def test_one_customer_keeps_to_the_intents_given(shop):
    for number in range(20):
        [task] = shop.one_customer(str(number), ["cancel_order"]).tasks()
        assert {request.intent for request in task.script.requests} == {"cancel_order"}
    with pytest.raises(tautau.TautauError, match="cancel_order"):
        shop.one_customer("1", ["cancel_ordre"])


async def test_a_scored_split_covers_every_intent_and_its_pool_every_fact():
    split = generate(replace(BUSINESS, scored=3), "7", "shop@7")
    scored, pool = split.tasks(), split.tasks("pool")
    assert pool[: len(scored)] == scored and len(scored) < len(pool) / 2
    assert {r.intent for t in scored for r in t.script.requests} == {*BUSINESS.rulebook.intents}
    found = check(split)
    assert found["ok"] and (found["tasks"], found["pool"]) == (len(scored), len(pool))
    assert (await play(split, split.task(pool[-1].id)))[1].reward == 1
    assert set(knowledge(split, 15).held) < set(split.tested) < set(split.values)
