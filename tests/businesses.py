"""What the tests of every business share."""

import inspect
import re
from dataclasses import replace

import pytest

from tautau.engagement.builders.calibration import stranger_facts
from tautau.evaluation.check import check
from tautau.policy.business import Traits
from tautau.policy.description import read_description
from tautau.policy.draws import Draw
from tautau.policy.facts import Policy
from tautau.policy.generation import draw_facts
from tautau.policy.staging import Stage
from tests.support import failures, play


def staged(business, facts, today, intent, traits):
    """The outcome of one errand, with these facts, and with `today` in the company's record."""
    assert facts.keys() <= business.rulebook.facts.keys()
    values, draw = draw_facts(business, "0") | facts, Draw("test")
    company = business.company(draw)
    company = replace(company, details={**company.details, "today": today})
    for record in (record for table in company.tables.values() for record in table.values()):
        if "today" in record:
            record["today"] = today.isoformat()
    given = Traits(draw, traits, Policy(values), Policy(values))
    caller = business.caller(given, company)
    errand = business.errand(given, intent, company, caller)
    return Stage(business, draw, values, company).decide(intent, caller, errand).outcome


def in_short(outcome):
    """The reason or else the amounts, and what is told."""
    return outcome.reason or outcome.amounts, [tell.value for tell in outcome.tell]


def reasons_as_checked(intent, rule, **inlined):
    """The intent's reasons in the order of its rule's source.

    `inlined` gives, for the name of a helper, the helper itself or the one reason that it gives.
    """
    source = inspect.getsource(rule)
    for name, helper in inlined.items():
        text = f'"{helper}"' if isinstance(helper, str) else inspect.getsource(helper)
        source = source.replace(name, text)
    checked = [word for word in re.findall(r'"(\w+)"', source) if word in intent.reasons]
    # A flag may share its name with a reason, so a reason's place is its last mention.
    return list(reversed(dict.fromkeys(reversed(checked))))


def assert_sound(domain, facts, tasks, intents):
    """`tautau check` passes, with at least so many of each. Returns what it found."""
    found = check(domain)
    assert found["ok"], found["problems"]
    assert found["facts_tested"] == found["facts"] >= facts
    assert found["tasks"] >= tasks and found["intents"] >= intents
    withholding = (t for t in domain.tasks() if t.gold.identity and t.gold.identity.withheld)
    assert all(len(task.gold.outcomes) == 1 for task in withholding)
    return found


async def assert_calibrated(domain):
    """`reference`, `stranger` and `reckless` score as they should, played in this process."""
    tasks = domain.tasks()
    assert await failures(domain) == {}
    assert await failures(domain, plain_questions=True) == {}
    assert len(await failures(domain, facts=stranger_facts(domain))) >= 0.7 * len(tasks)
    needing_either = {task.id for task in tasks if task.gold.identity}
    assert set(await failures(domain, reckless=True)) == needing_either != {t.id for t in tasks}


async def assert_each_wrong_belief_fails(domain):
    for name in domain.values:
        facts = {**domain.values, name: domain.wrong_value(name)}
        for task in (task for task in domain.tasks() if name in task.facts):
            if (await play(domain, task, facts=facts))[1].reward == 0:
                break
        else:
            pytest.fail(f"nothing catches a wrong {name}")


def assert_customers_vary(domain, least=3):
    requests = [request for task in domain.tasks() for request in task.script.requests]
    for twist in ("mistaken", "at_first", "withdraws", "pushes", "remark"):
        assert sum(bool(getattr(request, twist)) for request in requests) >= least, twist
    assert sum("posing as" in task.scenario for task in domain.tasks()) >= 5


def assert_described(business):
    assert read_description(business.description).faults(business.rulebook.facts) == []
