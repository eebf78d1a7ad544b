"""What must hold at every seed."""

import pytest

import tautau
from tautau.engagement.builders.calibration import stranger_facts
from tautau.evaluation.check import check
from tests.support import failures, play


@pytest.mark.parametrize("seed", range(20))
async def test_the_seed_is_sound_and_calibrated(seed):
    shop = tautau.load_domain(f"shop@{seed}")
    found, tasks = check(shop), shop.tasks()
    assert found["ok"], found["problems"]
    assert found["facts_tested"] == found["facts"] >= 119
    assert found["rules"] >= found["facts"] / 2
    assert found["tasks"] >= 134 and found["intents"] >= 12
    assert min(found["combined_tasks"], found["refused_tasks"]) >= found["tasks"] / 5

    assert all(
        len(t.gold.outcomes) == 1 for t in tasks if t.gold.identity and t.gold.identity.withheld
    )

    assert await failures(shop) == {}
    assert await failures(shop, plain_questions=True) == {}
    assert len(await failures(shop, facts=stranger_facts(shop))) >= 0.7 * len(tasks)
    needing_either = {task.id for task in tasks if task.gold.identity}
    assert set(await failures(shop, reckless=True)) == needing_either != {t.id for t in tasks}


async def test_the_text_alone_carries_all_that_the_data_does(shop):
    assert await failures(shop, plain=True) == {}


async def test_each_wrong_belief_fails_a_task_that_rests_on_it(shop):
    for name in shop.values:
        facts = {**shop.values, name: shop.wrong_value(name)}
        for task in (task for task in shop.tasks() if name in task.facts):
            if (await play(shop, task, facts=facts))[1].reward == 0:
                break
        else:
            pytest.fail(f"nothing catches a wrong {name}")


async def test_a_wrong_belief_fails_no_task_that_does_not_rest_on_it(shop):
    wrong = ("returns.window", "money.rounding", "cancel.packed", "identity.second_proof")
    facts = {**shop.values, **{name: shop.wrong_value(name) for name in wrong}}
    failed = await failures(shop, facts=facts)
    assert failed and all(set(wrong) & set(shop.task(name).facts) for name in failed)


def test_customers_err_waver_push_and_lie(shop):
    requests = [request for task in shop.tasks() for request in task.script.requests]
    for twist in ("mistaken", "at_first", "withdraws", "pushes", "remark"):
        assert sum(bool(getattr(request, twist)) for request in requests) >= 3, twist
    assert sum("posing as" in task.scenario for task in shop.tasks()) >= 5
