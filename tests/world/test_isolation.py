"""Whatever is done in one environment of a real domain, no other can tell."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import tautau
from tautau.world.data import digest, thaw
from tautau.world.tasks import Action
from tests.support import play


def spoil(value):
    """As a careless caller might, with what a tool returned."""
    for part in value.values() if isinstance(value, dict) else value if type(value) is list else ():
        spoil(part)
    if type(value) in (dict, list):
        value.clear()


def alone(domain, task, actions):
    env = domain.start(task)
    said = [env.call(a.name, thaw(a.arguments), a.by).text for a in actions]
    return said, env.records.changes()


def interleave(domain, plans, draws):
    """Plans that are carried out side by side come out as each does alone."""
    expected = [alone(domain, *plan) for plan in plans]
    envs, said = [domain.start(task) for task, _ in plans], [[] for _ in plans]
    turns = [index for index, (_, actions) in enumerate(plans) for _ in actions]
    for index in draws.draw(st.permutations(turns)):
        action = plans[index][1][len(said[index])]
        said[index].append(envs[index].call(action.name, thaw(action.arguments), action.by).text)
    assert list(zip(said, (env.records.changes() for env in envs), strict=True)) == expected
    for env, plan, outcome in zip(envs, plans, expected, strict=True):
        spoil([env.call(a.name, thaw(a.arguments), a.by).value for a in plan[1]])
        assert alone(domain, *plan) == outcome


def check(domain, plans):
    before = digest(domain.tables)

    @settings(max_examples=20, phases=[Phase.generate])
    @given(st.lists(st.sampled_from(plans), min_size=1, max_size=2), st.data())
    def holds(chosen, draws):
        interleave(domain, [*chosen, chosen[0]], draws)  # two always meet on the same records

    holds()
    assert digest(domain.tables) == before


@pytest.mark.parametrize("name", ["airline", "retail", "telecom"])
def test_no_change_leaks_in_an_official_domain(name, data_dir):
    domain = tautau.load_domain(name, data_dir=data_dir)
    check(domain, [(t, t.criteria.actions) for t in domain.tasks() if t.criteria.actions])


async def test_no_change_leaks_in_a_business(shop):
    plans = []
    for task in shop.tasks()[:20]:
        transcript, _ = await play(shop, task)
        calls = (call for message in transcript.messages for call in message.calls)
        plans.append((task, [Action("agent", c.name, c.arguments) for c in calls]))
    check(shop, plans)
