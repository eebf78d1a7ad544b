"""A business and a seed give facts, records and tasks."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, cycle, islice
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
# The sorts of probe, in the order and proportion in which they are scored.
LEANING = ("rule", "table", "rule", "standing", "rule", "rule", "rule")


@dataclass(frozen=True)
class Generated:
    company: Scene
    values: Mapping[str, Any]
    tables: dict[str, dict[str, Json]]
    tasks: list[Task]
    aimed: Mapping[str, Sequence[str]]  # for a fact, the tasks that were staged to test it


def draw_for(business: Business, seed: str) -> Draw:
    return Draw(business.name).under(seed)


def draw_facts(business: Business, seed: str) -> dict[str, Any]:
    draw = draw_for(business, seed).under("facts")
    return {name: draw.choice(name, f.kind.values) for name, f in business.rulebook.facts.items()}


def scored_probes(business: Business, seed: str) -> list[str]:
    """Their names. Each intent gets its share, the same in any scope."""
    if business.scored is None:
        return list(business.named_probes)
    draw = draw_for(business, seed)
    chosen: list[str] = []
    for sorts in business.probe_names.values():
        queues = {sort: draw.order("scored", names) for sort, names in sorts.items()}
        wanted = min(business.scored, sum(map(len, queues.values())))
        in_turn = (queues[sort].pop() for sort in cycle(LEANING) if queues.get(sort))
        chosen += islice(in_turn, wanted)
    return chosen


def generate(
    business: Business,
    seed: str,
    company: Scene | None = None,
    values: Mapping[str, Any] | None = None,
) -> Generated:
    """The scored tasks."""
    stage = _stage(business, seed, company, values)
    return _made(stage, _calls(stage, stage.errands(scored_probes(business, seed))))


def fill_pool(business: Business, seed: str, scored: Generated) -> Generated:
    """The scored tasks as they are, and then tasks for every other probe."""
    stage, done = (
        _stage(business, seed, scored.company, scored.values),
        scored_probes(business, seed),
    )
    stage.reserve(scored.tables)
    others = sorted(business.named_probes.keys() - done)
    return _made(stage, _calls(stage, stage.errands(others)), scored)


def generate_one(
    business: Business,
    seed: str,
    company: Scene,
    values: Mapping[str, Any],
    intents: Collection[str] | None = None,
) -> Generated:
    """A single task, at a cost that does not grow with the business."""
    stage = _stage(business, seed, company, values)
    offered = [name for name in business.probe_names if intents is None or name in intents]

    def errand(draw: Draw) -> Errand:
        sorts = business.probe_names[draw.choice("intent", offered)]
        names = sorts[draw.choice("sort", [sort for sort in LEANING if sort in sorts])]
        return draw.choice("side", list(stage.errands([draw.choice("probe", names)])))

    first, second = errand(stage.draw.under("first")), None
    if stage.draw.chance("combined", round(100 * COMBINED)):
        second = _joined(stage, first, errand(stage.draw.under("second")))
    return _made(stage, [(first, second) if second else (first,)])


def may_stage(business: Business, seed: str, values: Mapping[str, Any], task_id: str) -> bool:
    """Whether any probe's task could have this id. It stages nothing to find out."""
    draw, intent = draw_for(business, seed), task_id.rpartition("-")[0]
    for name in chain(*business.probe_names.get(intent, {}).values()):
        aim = business.named_probes[name].aim
        rivals = 0 if isinstance(aim, str) else len(aim.rivals(values[aim.id]))
        for errand in (name, *(f"{name}/{left + 1}" for left in range(rivals))):
            if task_id in islice(_ids(draw.under(errand), intent), 3):
                return True
    return False


def _ids(draw: Draw, intent: str) -> Iterator[str]:
    """For one errand's task, which takes the first that is free."""
    return (f"{intent}-{draw.below('id' * n, 16**8):08x}" for n in count(1))


def _stage(
    business: Business, seed: str, company: Scene | None, values: Mapping[str, Any] | None
) -> Stage:
    draw = draw_for(business, seed)
    company = company or business.company(draw.under("company"))
    return Stage(business, draw, values or draw_facts(business, seed), company)


def _made(
    stage: Stage, calls: Iterable[Sequence[Errand]], earlier: Generated | None = None
) -> Generated:
    earlier = earlier or Generated(stage.company, stage.values, stage.company.tables, [], {})
    scenes, taken = [Scene(earlier.tables)], {task.id for task in earlier.tasks}
    tasks: dict[str, Task] = {}
    aimed = {name: list(ids) for name, ids in earlier.aimed.items()}
    for call in calls:
        ids = _ids(stage.draw.under(call[0].name), call[0].probe.intent)
        taken.add(name := next(each for each in ids if each not in taken))
        tasks[name] = _task(stage, name, call)
        scenes += (call[0].caller, *(errand.scene for errand in call))
        for aim in (errand.probe.aim for errand in call):
            if not isinstance(aim, str):
                aimed.setdefault(aim.id, []).append(name)
    # Shuffled, so that the first few are a fair sample.
    ordered = [*earlier.tasks, *(tasks[name] for name in stage.draw.order("tasks", tasks))]
    return Generated(stage.company, stage.values, merged(*scenes), ordered, aimed)


def _calls(stage: Stage, staged: Iterable[Errand]) -> Iterator[Sequence[Errand]]:
    """The errands, alone or two to a caller."""
    errands = {errand.name: errand for errand in staged}
    pairs_wanted = len(errands) * COMBINED / (1 + COMBINED)
    waiting = deque(errands[name] for name in stage.draw.order("errands", errands))
    while waiting:
        first, second = waiting.popleft(), None
        for index in range(min(len(waiting), PARTNERS_TRIED) if pairs_wanted > 0 else 0):
            if second := _joined(stage, first, waiting[index]):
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
    if second is None or _overlap(first.scene, second.scene):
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


def _overlap(one: Scene, other: Scene) -> bool:
    """Whether they stage the same record in two ways, as they may one of the caller's own."""
    return any(
        other.tables.get(name, {}).get(key, record) != record
        for name, table in one.tables.items()
        for key, record in table.items()
    )


def _stays_alone(errand: Errand) -> bool:
    """One that needs no proof is the control for the checks on identity. And what must be withheld
    in one request could happen to be a date or an amount that must be told in another."""
    return not errand.decision.proofs or bool(errand.scene.withheld)


def _task(stage: Stage, name: str, call: Sequence[Errand]) -> Task:
    caller, rulebook = call[0].caller, stage.business.rulebook
    scenes = [caller, *(errand.scene for errand in call)]
    requests = tuple(_request(stage, errand) for errand in call)
    script = Script(caller.details, requests, device_in(scenes))
    secrets = [secret for scene in scenes for secret in scene.secrets]
    withheld = [secret for scene in scenes for secret in scene.withheld]
    env = stage.environment(*scenes)
    gold, decisions = work_out(rulebook, stage.values, env, script, secrets, withheld)
    return Task(
        id=name,
        scenario=scenario(stage.company.details["name"], rulebook.phrasebook, script, scenes),
        script=script,
        gold=gold,
        facts=tuple(sorted({read for decision in decisions for read in decision.reads})),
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
