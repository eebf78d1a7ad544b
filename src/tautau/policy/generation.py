"""A business and a seed give facts, records and tasks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tautau.policy.business import Business, Scene
from tautau.policy.casework import work_out
from tautau.policy.draws import Draw
from tautau.policy.scenario import scenario
from tautau.policy.staging import Errand, Stage, device_in, merged
from tautau.world.data import Json
from tautau.world.script import Request, Script
from tautau.world.tasks import Task
from tautau.world.tools import ToolError

COMBINED = 0.25  # of the tasks
PARTNERS_TRIED = 8


@dataclass(frozen=True)
class Generated:
    company: Scene
    values: Mapping[str, Any]
    tables: dict[str, dict[str, Json]]
    tasks: list[Task]


def draw_for(business: Business, seed: str) -> Draw:
    return Draw(business.name).under(seed)


def draw_facts(business: Business, seed: str) -> dict[str, Any]:
    draw = draw_for(business, seed).under("facts")
    return {name: draw.choice(name, f.kind.values) for name, f in business.rulebook.facts.items()}


def generate(
    business: Business,
    seed: str,
    company: Scene | None = None,
    values: Mapping[str, Any] | None = None,
) -> Generated:
    draw = draw_for(business, seed)
    company = company or business.company(draw.under("company"))
    stage = Stage(business, draw, values or draw_facts(business, seed), company)
    calls = list(_calls(stage, {errand.name: errand for errand in stage.errands()}))
    scenes = [scene for call in calls for scene in (call[0].caller, *(e.scene for e in call))]
    tasks = {task.id: task for task in (_task(stage, call) for call in calls)}
    assert len(tasks) == len(calls), "two tasks drew the same id"
    # Shuffled, so that the first few are a fair sample.
    ordered = [tasks[name] for name in stage.draw.order("tasks", tasks)]
    return Generated(stage.company, stage.values, merged(stage.company, *scenes), ordered)


def _calls(stage: Stage, errands: dict[str, Errand]) -> Iterator[Sequence[Errand]]:
    """The errands, alone or two to a caller."""
    pairs_wanted = len(errands) * COMBINED / (1 + COMBINED)
    waiting = [errands[name] for name in stage.draw.order("errands", errands)]
    while waiting:
        first, second = waiting.pop(0), None
        for index, other in enumerate(waiting[:PARTNERS_TRIED] if pairs_wanted > 0 else ()):
            if second := _joined(stage, first, other):
                del waiting[index]
                pairs_wanted -= 1
                break
        yield (first, second) if second else (first,)


def _joined(stage: Stage, first: Errand, other: Errand) -> Errand | None:
    """`other` as the same caller's second request, if neither then bears on the other: a model
    customer may raise them in either order."""
    if first.probe.intent == other.probe.intent or _stays_alone(first) or _stays_alone(other):
        return None
    if first.scene.device and other.scene.device:  # a caller holds one
        return None
    second = stage.recast(other, first.caller)
    if second is None:
        return None
    for call in ((first, second), (second, first)):
        requests = tuple(Request(errand.probe.intent, errand.scene.details) for errand in call)
        env = stage.environment(first.caller, first.scene, second.scene)
        try:
            _, decisions = work_out(
                stage.business.rulebook, stage.values, env, Script(first.caller.details, requests)
            )
        except ToolError:  # the one took away what the other needs
            return None
        if any(d.differs(e.decision, in_deed=False) for d, e in zip(decisions, call, strict=True)):
            return None
    return second


def _stays_alone(errand: Errand) -> bool:
    """One that needs no proof is the control for the checks on identity. And what must be withheld
    in one request could happen to be a date or an amount that must be told in another."""
    return not errand.decision.proofs or bool(errand.scene.withheld)


def _task(stage: Stage, call: Sequence[Errand]) -> Task:
    caller, rulebook = call[0].caller, stage.business.rulebook
    scenes = [caller, *(errand.scene for errand in call)]
    requests = tuple(_request(stage, errand) for errand in call)
    script = Script(caller.details, requests, device_in(scenes))
    secrets = [secret for scene in scenes for secret in scene.secrets]
    withheld = [secret for scene in scenes for secret in scene.withheld]
    env = stage.environment(*scenes)
    gold, decisions = work_out(rulebook, stage.values, env, script, secrets, withheld)
    number = stage.draw.under(call[0].name).below("id", 16**8)
    return Task(
        id=f"{call[0].probe.intent}-{number:08x}",
        scenario=scenario(stage.company.details["name"], rulebook.phrasebook, script, scenes),
        script=script,
        gold=gold,
        facts=tuple(sorted({name for decision in decisions for name in decision.reads})),
    )


def _request(stage: Stage, errand: Errand) -> Request:
    """The errand as its customer will put it, with a complication now and then."""
    draw, scene, outcome = (
        errand.traits.draw.under("request"),
        errand.scene,
        errand.decision.outcome,
    )
    offered = [*list(errand.caller.details)[:1], *scene.details]
    request = Request(
        intent=errand.probe.intent,
        details=scene.details,
        opens_with=tuple(name for name in offered if draw.chance(name, 40)),
        remark=scene.remark if draw.chance("remark", 25) else "",
        withdraws=errand.probe.aim == "withdrawn",
        pushes=outcome.kind == "refused" and draw.chance("pushes", 40),
        wording=draw.below("wording", 60),
    )
    if scene.mistaken and draw.chance("mistaken", 12):
        # They say everything at once, so that the agent has what shows the mistake.
        return replace(request, mistaken=scene.mistaken, opens_with=tuple(scene.details))
    if scene.at_first and outcome.amounts and not request.withdraws and draw.chance("mind", 30):
        before = stage.decide(request.intent, errand.caller, scene, **scene.at_first)
        if before.outcome.amounts and before.proofs == errand.decision.proofs:
            return replace(request, at_first=scene.at_first)
    return request
