"""The shop's starting agents: their scores, their tests and their bugs."""

from dataclasses import replace

import pytest

import tautau
from tautau.domains.generated.shop.business import BUSINESS
from tautau.engagement.kit.inherited import starting_code
from tautau.policy.facts import Policy
from tests.inheriting import failed, passes, results

AGENTS = {agent.name: agent for agent in BUSINESS.starting_agents}
each_agent = pytest.mark.parametrize("name", AGENTS)


@pytest.mark.parametrize("seed", range(6))
async def test_handed_in_unchanged_each_scores_from_10_to_40_percent(seed, tmp_path):
    shop = tautau.load_domain(f"shop@{seed}")
    for name in AGENTS:
        won = await passes(shop, starting_code(shop, name), tmp_path / name)
        assert 0.10 <= len(won) / len(shop.tasks()) <= 0.40, name


@each_agent
async def test_text_alone_serves_nearly_as_well(shop, name, tmp_path):
    files = starting_code(shop, name)
    won = await passes(shop, files, tmp_path)
    assert len(won & await passes(shop, files, tmp_path, plain=True)) >= 0.9 * len(won)


@each_agent
async def test_its_tests_pass_until_its_values_are_corrected(shop, name, tmp_path):
    true = AGENTS[name].files(Policy(shop.values), shop.company)
    for seed in map(str, range(6)):
        files = starting_code(replace(shop, seed=seed), name)
        assert not failed(await results(shop, files, tmp_path / seed))
        tests = {path: text for path, text in files.items() if path.startswith("scenarios/")}
        assert failed(await results(shop, true | tests, tmp_path / seed))


@each_agent
async def test_its_tests_pass_whatever_it_believes(shop, name, tmp_path):
    for seed in map(str, range(10)):
        files = starting_code(replace(shop, seed=seed), name, shop.values)
        assert not failed(await results(shop, files, tmp_path / seed))


@pytest.mark.parametrize(
    ("name", "path", "bug", "fix"),
    [
        ("router", "session.py", "self.slots = {}", "self.slots, self.order = {}, None"),
        ("workflow", "engine/formulas.py", "range(days)", "range(days + 1)"),
    ],
)
async def test_its_bug_costs_tasks_and_its_tests_miss_it(shop, name, path, bug, fix, tmp_path):
    files = starting_code(shop, name)
    mended = {**files, path: files[path].replace(bug, fix)}
    before = await passes(shop, files, tmp_path / "before")
    assert len(await passes(shop, mended, tmp_path / "after")) > len(before)
    assert not failed(await results(shop, mended, tmp_path / "after"))
