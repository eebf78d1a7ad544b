"""What holds of every starting agent, shown on the shop's."""

import ast
import json
import re
import sys
from dataclasses import replace

import pytest

from tautau.domains.generated.shop.business import BUSINESS
from tautau.engagement.kit.inherited import starting_agents, starting_code
from tautau.errors import InputError
from tautau.policy.facts import Policy
from tests.inheriting import write

each_agent = pytest.mark.parametrize("agent", BUSINESS.starting_agents, ids=lambda a: a.name)


def believed(domain, agent, unknown=()):
    """The value of each fact that went into the agent's files."""
    used = {}

    def spy(beliefs, company):
        files = agent.write(beliefs, company)
        used.update({name: beliefs.values[name] for name in beliefs.reads})
        return files

    business = replace(domain.business, starting_agents=[replace(agent, write=spy)])
    starting_code(replace(domain, business=business), agent.name, unknown)
    return used


def test_wrong_names_are_refused_with_the_choices(shop):
    assert list(starting_agents(shop)) == ["router", "workflow"]
    with pytest.raises(InputError, match=r"starting agent 'ruoter'.*'router'.*router, workflow"):
        starting_code(shop, "ruoter")
    with pytest.raises(InputError, match=r"fact 'cancel\.fees'.*'cancel\.fee'"):
        starting_code(shop, "router", ["cancel.fees"])


@each_agent
def test_the_seed_draws_which_facts_are_stale(shop, agent):
    drawn = set()
    for seed in map(str, range(20)):
        beliefs = believed(replace(shop, seed=seed), agent)
        stale = frozenset(name for name, value in beliefs.items() if value != shop.values[name])
        assert [sum(f.id in stale for f in group) for group in agent.stale] == [1] * len(stale)
        drawn.add(stale)
    assert len(drawn) > 15


@each_agent
def test_most_facts_leave_no_trace(shop, agent):
    left_out = shop.values.keys() - believed(shop, agent).keys()
    assert len(left_out) > len(shop.values) / 2
    changed = {**shop.values, **{name: shop.wrong_value(name) for name in left_out}}
    files = starting_code(shop, agent.name)
    assert starting_code(replace(shop, values=changed), agent.name) == files
    assert starting_code(shop, agent.name, left_out) == files


@each_agent
def test_what_only_the_client_knows_is_wrong_and_the_rest_stays(shop, agent):
    usual = believed(shop, agent)
    for name in usual:
        beliefs = believed(shop, agent, {name})
        assert beliefs[name] != shop.values[name]
        assert {**beliefs, name: usual[name]} == usual


@each_agent
def test_every_belief_shows_in_the_settings(shop, agent):
    def settings(values):
        files = agent.files(Policy(values), shop.company)
        return files.get("settings.ini") or files["parameters.csv"]

    for name in believed(shop, agent):
        assert settings({**shop.values, name: shop.wrong_value(name)}) != settings(shop.values)


@each_agent
def test_the_code_stands_alone_and_gives_nothing_away(shop, agent):
    files = starting_code(shop, agent.name)
    own = {name.split("/")[0].removesuffix(".py") for name in files}
    for name, text in files.items():
        assert not re.search(r"\b(stale|bug|flaw|todo|fixme|seed|rulebook|outdated)", text, re.I)
        assert not [fact for fact in shop.facts() if fact["statement"] in text]
        assert not [fact for fact in shop.values if re.search(rf"\b{re.escape(fact)}\b", text)]
        for node in ast.walk(ast.parse(text)) if name.endswith(".py") else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or node.names[0].name
                assert module.split(".")[0] in {*sys.stdlib_module_names, "tautau_sdk", *own}


@each_agent
def test_sealed_it_passes_its_own_tests_and_only_some_tasks(cli, sandbox, shop, agent):
    files = starting_code(shop, agent.name)
    write(files, cli.folder / "left")
    command = f"rm -r workspace/*; cp -r {cli.folder}/left/. workspace; ./kit test"
    arguments = json.dumps({"command": command, "mounts": ["left"]})
    report = cli.json(
        *("build", "shop@7", "--builder", "command", "--builder-args", arguments),
        *("--num-tasks", 10, "--out", "run"),
    )
    assert "10 passed, 0 failed" in (cli.folder / "run/builder.log").read_text()
    assert 0 < report["score"] < 1 and not any(report["conversations"]["failures"].values())
