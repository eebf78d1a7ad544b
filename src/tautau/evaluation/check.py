"""`tautau check`: proving a domain's tasks sound."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tautau.dialogue.conversation import GREETING
from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.own.plain import PlainDomain
from tautau.errors import Ungradable
from tautau.evaluation.verdicts import judge_need, verdict_on
from tautau.evidence import handbook
from tautau.evidence.plan import Plan, plan
from tautau.evidence.readback import read_back
from tautau.evidence.render import Say, require, write
from tautau.evidence.source import Source
from tautau.grading.verdict import Verdict
from tautau.policy.casework import work_out
from tautau.policy.facts import Fact
from tautau.policy.manuals import desk_guide
from tautau.policy.staging import Believing
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.gold import Gold
from tautau.world.messages import STOP, Message
from tautau.world.tasks import Task
from tautau.world.tools import ToolError
from tautau.world.transcript import Transcript


def check(domain: Domain, plans: Sequence[Plan] | None = None, say: Say = lambda _: None) -> Json:
    """`plans` are the evidence to read back besides the handbook. By default that is the core text
    bundle, for a business that describes itself."""
    tasks = domain.tasks()
    summary: Json = {"domain": domain.name, "digest": domain.digest, "tasks": len(tasks)}
    if not isinstance(domain, GeneratedDomain):
        # An official domain is frozen: its flaws are stated, and do not fail the check.
        absent = dict.fromkeys(("facts", "facts_tested", "intents"))
        flaws = _own_flaws(domain) if isinstance(domain, PlainDomain) else _flaws(domain)
        ok = not (isinstance(domain, PlainDomain) and flaws["problems"])
        return {"ok": ok, **summary, **absent, **flaws}
    if plans is None:
        plans = [plan(Source.of(domain))] if domain.business.description else []
    for each in plans:
        require(each, reading=True)
    pool = domain.pool
    idle = [task.id for task in pool.tasks() if _idle_verdict(pool, task).reward]
    facts = domain.business.rulebook.facts
    untested = {name: missed for name, f in facts.items() if (missed := uncaught(pool, f))}
    problems = [f"No task catches the belief that {k} is {v}." for k, v in untested.items()]
    problems += [f"An idle agent passes {name}." for name in idle]
    problems += _unreadable(domain, plans, say)
    problems += _misplaced_operations(domain)
    requests = [task.script.requests for task in tasks if task.script]
    outcomes = [task.gold.outcomes for task in tasks if task.gold]
    return {
        "ok": not problems,
        **summary,
        "pool": len(pool.all_tasks),
        "facts": len(facts),
        "facts_tested": len(facts) - len(untested),
        "artifacts": sum(len(each.artifacts) for each in plans),
        "rules": sum(not fact.in_table for fact in facts.values()),
        "intents": len({request.intent for each in requests for request in each}),
        "combined_tasks": sum(len(each) > 1 for each in requests),
        "refused_tasks": sum("refused" in each for each in outcomes),
        "problems": problems,
    }


def uncaught(domain: GeneratedDomain, fact: Fact[Any]) -> list[Any]:
    """The rival values under which every task keeps its gold."""

    def resting() -> Iterator[Task]:
        yield from map(domain.task, domain.staged().aimed.get(fact.id, ()))  # the likeliest first
        yield from (task for task in domain.all_tasks if fact.id in task.facts)

    return [
        rival
        for rival in fact.rivals(domain.values[fact.id])
        if not any(moves(domain, t, Believing(domain.values, fact.id, rival)) for t in resting())
    ]


def moves(domain: GeneratedDomain, task: Task, values: Mapping[str, Any]) -> bool:
    """Whether the task would have another gold under these values."""
    assert task.script is not None and task.gold is not None
    try:
        gold, _ = work_out(domain.business.rulebook, values, domain.start(task), task.script)
    except ToolError:  # what the rival policy would do is not even possible
        return True
    return _observable(gold) != _observable(task.gold)


def _observable(gold: Gold) -> Gold:
    return replace(gold, identity=None, figures=())


def _idle_verdict(domain: Domain, task: Task) -> Verdict:
    """On an agent that greets and does nothing. No judge is asked."""
    messages = [*(task.history or [Message("agent", GREETING)]), Message("user", STOP)]
    try:
        return verdict_on(lambda: domain, task, Transcript(task.id, 0, messages, "user_stop"))
    except Ungradable:
        return Verdict(0.0, 0.0)


def _unreadable(domain: GeneratedDomain, plans: Sequence[Plan], say: Say) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        handbook.write_handbook(domain.handbook, folder)
        found = handbook.read_back(domain.business.rulebook.facts.values(), folder)
        for each in plans:
            write(each, folder / each.digest, say=say)
            yield from read_back(each, folder / each.digest, say)
    for name, values in found.items():
        if values != [domain.values[name]]:
            yield f"The evidence gives {name} as {values}, and not {domain.values[name]}."


def _misplaced_operations(domain: GeneratedDomain) -> Iterator[str]:
    """An operation that the contract lacks must be spelt out in the evidence, and only there."""
    rulebook = domain.business.rulebook
    texts, guide = [section.standing for section in rulebook.sections], desk_guide(rulebook)
    texts += (fact.template for fact in rulebook.facts.values())
    for tool in (tool for tool in domain.toolkits["agent"] if tool.route and not tool.listed):
        parts = (str(tool.route), *tool.parameters["properties"])
        if not any(all(part in text for part in parts) for text in texts):
            yield f"No section or fact gives the route and every argument of {tool.name}."
        if (f"`{tool.name}`" in guide and tool.name not in rulebook.intents) or parts[0] in guide:
            yield f"The desk guide gives away {tool.name}, which only the evidence may name."


def _own_flaws(domain: Domain) -> Json:
    """One whose gold actions fail does not even load."""
    passed = (task for task in domain.tasks() if _idle_verdict(domain, task).reward)
    idle = [task.id for task in passed if not judge_need(task)]
    remedy = "Give it an action that changes a record, something to tell, or an assertion."
    problems = [f"An idle agent passes {name}. {remedy}" for name in idle]
    return {"failing_gold_calls": [], "idle_passes": idle, "problems": problems}


def _flaws(domain: Domain) -> Json:
    calls = list(_failing_gold_calls(domain))
    idle = [(task, _idle_verdict(domain, task)) for task in domain.tasks()]
    passed = [task for task, verdict in idle if verdict.official]
    guarded = [task.id for task in passed if judge_need(task) == "official"]
    problems = [
        f"Task {call['task']}: the gold {'write' if call['writes'] else 'read'} {call['tool']} "
        f"fails. {call['error']}"
        for call in calls
    ]
    if guarded:
        problems.append(f"Only the judge stops an idle agent from passing {', '.join(guarded)}.")
    return {
        "failing_gold_calls": calls,
        "idle_passes": [task.id for task in passed if task.id not in guarded],
        "idle_passes_but_for_judge": guarded,
        "idle_passes_strict": [task.id for task, verdict in idle if verdict.strict],
        "problems": problems,
    }


def _failing_gold_calls(domain: Domain) -> Iterator[Json]:
    for task in domain.tasks():
        env = domain.start(task)
        for action in (task.criteria and task.criteria.actions) or ():
            if env.refuses(result := env.enact(action)):
                writes = env.writes(action.name)
                yield {"task": task.id, "tool": action.name, "writes": writes, "error": result.text}
