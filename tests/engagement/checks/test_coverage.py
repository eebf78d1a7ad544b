from dataclasses import replace

from tautau.engagement.checks.coverage import coverage
from tautau.engagement.engagement import resolve
from tautau.engagement.levers import Levers


def test_an_engagements_tasks_reach_all_its_levers(cli):
    found = cli.json("check", "flights-05", "--evidence", "handbook")
    assert (found["ok"], found["client_facts_tested"], found["defects_met"]) == (True, 17, 9)


def test_levers_that_no_task_reaches_are_named(shop):
    levers = Levers(resolve("shop-04")[0], shop)
    held = levers.knowledge.held
    asking = [task for task in shop.tasks() if task.gold.identity is None][:1]
    few = replace(shop, all_tasks=asking, staged=lambda: replace(shop.staged(), aimed={}))
    found = coverage(levers, few)
    assert found["client_facts_tested"] < len(held) and found["defects_met"] < 9
    assert "No scored task meets the defect pagination." in found["problems"]
    assert any(problem.endswith("which the client holds.") for problem in found["problems"])
