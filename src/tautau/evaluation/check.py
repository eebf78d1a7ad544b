"""`tautau check`: proving a domain's tasks sound."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tautau.dialogue.conversation import GREETING
from tautau.domains.generated.domain import GeneratedDomain
from tautau.evaluation.verdicts import verdict_on
from tautau.evidence.handbook import read_back, write_handbook
from tautau.policy.casework import work_out
from tautau.policy.facts import Fact
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.gold import Gold
from tautau.world.messages import STOP, Message
from tautau.world.tasks import Task
from tautau.world.tools import ToolError
from tautau.world.transcript import Transcript


def check(domain: Domain) -> Json:
    tasks = domain.tasks()
    summary: Json = {"domain": domain.name, "digest": domain.digest, "tasks": len(tasks)}
    idle = [task.id for task in tasks if _idle_passes(domain, task)]
    if not isinstance(domain, GeneratedDomain):
        # An official domain is frozen: its flaws are stated, and do not fail the check.
        absent = dict.fromkeys(("facts", "facts_tested", "intents"))
        flaws = {"failing_gold_calls": list(_failing_gold_calls(domain)), "idle_passes": idle}
        return {"ok": True, **summary, **absent, **flaws, "problems": []}
    facts = domain.business.rulebook.facts
    untested = {name: missed for name, f in facts.items() if (missed := _uncaught(domain, f))}
    problems = [f"No task catches the belief that {k} is {v}." for k, v in untested.items()]
    problems += [f"An idle agent passes {name}." for name in idle]
    problems += _unreadable(domain)
    requests = [task.script.requests for task in tasks if task.script]
    outcomes = [task.gold.outcomes for task in tasks if task.gold]
    return {
        "ok": not problems,
        **summary,
        "facts": len(facts),
        "facts_tested": len(facts) - len(untested),
        "rules": sum(not fact.in_table for fact in facts.values()),
        "intents": len({request.intent for each in requests for request in each}),
        "combined_tasks": sum(len(each) > 1 for each in requests),
        "refused_tasks": sum("refused" in each for each in outcomes),
        "problems": problems,
    }


def _uncaught(domain: GeneratedDomain, fact: Fact[Any]) -> list[Any]:
    """The rival values under which every task keeps its gold."""
    resting = [task for task in domain.tasks() if fact.id in task.facts]
    return [
        rival
        for rival in fact.rivals(domain.values[fact.id])
        if not any(_moves(domain, task, {**domain.values, fact.id: rival}) for task in resting)
    ]


def _moves(domain: GeneratedDomain, task: Task, values: Json) -> bool:
    assert task.script is not None and task.gold is not None
    try:
        gold, _ = work_out(domain.business.rulebook, values, domain.start(task), task.script)
    except ToolError:  # what the rival policy would do is not even possible
        return True
    return _observable(gold) != _observable(task.gold)


def _observable(gold: Gold) -> Gold:
    return replace(gold, identity=None, figures=())


def _idle_passes(domain: Domain, task: Task) -> bool:
    if task.criteria and task.criteria.needs_judge:
        return False
    messages = [Message("agent", GREETING), Message("user", STOP)]
    return (
        verdict_on(lambda: domain, task, Transcript(task.id, 0, messages, "user_stop"), None).reward
        > 0
    )


def _unreadable(domain: GeneratedDomain) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        write_handbook(domain.handbook, Path(folder))
        found = read_back(domain.business.rulebook.facts.values(), Path(folder))
    for name, values in found.items():
        if values != [domain.values[name]]:
            yield f"The evidence gives {name} as {values}, and not {domain.values[name]}."


def _failing_gold_calls(domain: Domain) -> Iterator[Json]:
    for task in domain.tasks():
        env = domain.start(task)
        for action in (task.criteria and task.criteria.actions) or ():
            result, tool = (
                env.call(action.name, action.arguments, action.by),
                env.tool(action.name, action.by),
            )
            if result.is_error:
                writes = bool(tool and tool.mutates)
                yield {"task": task.id, "tool": action.name, "writes": writes, "error": result.text}
