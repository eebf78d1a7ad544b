"""What must hold at every seed."""

import pytest

import tautau
from tests import businesses
from tests.support import failures


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 20))]
)
async def test_the_seed_is_sound_and_calibrated(seed):
    shop = tautau.load_domain(f"shop@{seed}")
    found = businesses.assert_sound(shop, facts=119, tasks=134, intents=12)
    assert found["rules"] >= found["facts"] / 2
    assert min(found["combined_tasks"], found["refused_tasks"]) >= found["tasks"] / 5
    await businesses.assert_calibrated(shop)


async def test_the_text_alone_carries_all_that_the_data_does(shop):
    assert await failures(shop, plain=True) == {}


async def test_each_wrong_belief_fails_a_task_that_rests_on_it(shop):
    await businesses.assert_each_wrong_belief_fails(shop)


async def test_a_wrong_belief_fails_no_task_that_does_not_rest_on_it(shop):
    wrong = ("returns.window", "money.rounding", "cancel.packed", "identity.second_proof")
    facts = {**shop.values, **{name: shop.wrong_value(name) for name in wrong}}
    failed = await failures(shop, facts=facts)
    assert failed and all(set(wrong) & set(shop.task(name).facts) for name in failed)


def test_customers_err_waver_push_and_lie(shop):
    businesses.assert_customers_vary(shop)
