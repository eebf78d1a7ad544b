"""What must hold at every seed, tried on one."""

from tautau.domains.generated.mobile.business import BUSINESS
from tautau.domains.generated.mobile.rulebook.phone import PHONE
from tautau.engagement.kit.inherited import starting_code
from tests import businesses
from tests.inheriting import passes
from tests.support import failures


def test_the_seed_is_sound(mobile):
    businesses.assert_sound(mobile, facts=155, tasks=119, intents=21)


def test_the_digest_is_pinned(mobile):
    assert mobile.digest == "708e215e0e6ee4e5db14c143fb9a3e3207d5733860ecd3df71071b1089c1e9d6"


async def test_the_calibration_builders_score_as_they_should(mobile):
    await businesses.assert_calibrated(mobile)


async def test_the_text_alone_carries_all_that_the_data_does(mobile):
    assert await failures(mobile, plain=True) == {}


async def test_each_wrong_belief_fails_a_task_that_rests_on_it(mobile):
    await businesses.assert_each_wrong_belief_fails(mobile)


def test_customers_vary_and_the_business_describes_itself(mobile):
    businesses.assert_customers_vary(mobile)
    businesses.assert_described(BUSINESS)


def test_golds_cover_both_sides_and_faults_compose(mobile):
    changed = [{path.split("/")[0] for path in task.gold.changes} for task in mobile.tasks()]
    assert sum("device" in tables for tables in changed) >= 30
    assert sum({"device", "lines"} <= tables for tables in changed) >= 8
    fixes = [sum(path.startswith("device") for path in t.gold.changes) for t in mobile.tasks()]
    assert sum(count >= 3 for count in fixes) >= 10
    assert {tool.name for tool in mobile.toolkits["user"]} == set(PHONE.steps)


async def test_the_starting_agent_passes_few_tasks(mobile, tmp_path):
    files = starting_code(mobile, "workflow")
    won = await passes(mobile, files, tmp_path / "as is")
    assert 0.10 <= len(won) / len(mobile.tasks()) <= 0.40
    assert len(await passes(mobile, files, tmp_path / "as is", plain=True)) >= 0.9 * len(won)
