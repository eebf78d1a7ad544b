"""The rounds after the first. Each is a run of its own, inside the first's folder, with its kit."""

from dataclasses import replace
from pathlib import Path

from tautau.engagement.places import CONTROL
from tautau.engagement.scoring.score import converse, described
from tautau.engagement.scoring.submission import Rig
from tautau.engagement.upkeep.figures import failed, is_whole
from tautau.engagement.upkeep.handback import complaints_of
from tautau.evaluation.evaluate import Progress
from tautau.evaluation.run import begin
from tautau.evaluation.settings import Settings
from tautau.models.client import Client
from tautau.runs.store import FILE, SUBMISSION, Store

_CARRIED = ("order", "brief", "ledger", "evidence")


def rig_of(first: Rig, number: int) -> Rig:
    levers = replace(first.levers, round=number, notices_to_come=0)
    rig = replace(first, domain=levers.scored)
    rig.levers, levers.evidence = levers, first.levers.evidence
    return rig


async def begin_round(
    folder: Path, before: Store, rig: Rig, settings: Settings, client: Client
) -> Store:
    """It keeps all that it takes from the round before."""
    carried = {key: before.about(key) for key in _CARRIED}
    about = described(rig) | carried | {"complaints": list(complaints_of(before, rig.levers))}
    return await begin(folder, "build", rig.domain, settings, client, **about)


def fresh(settings: Settings) -> Settings:
    """For a later round, whose tasks have other ids."""
    if settings.task_ids is None:
        return settings
    count = min(len(settings.task_ids), settings.num_tasks or len(settings.task_ids))
    return settings.model_copy(update={"task_ids": None, "num_tasks": count})


def needs_control(store: Store, before: Store) -> bool:
    """Only a new submission that fails some task can have regressed."""
    if not failed(store) or before.about("submission") in (None, store.about("submission")):
        store.note("control", "not needed")
        return False
    if not (store.folder / CONTROL / FILE).exists():
        return True
    with Store.open(store.folder / CONTROL) as own:
        return not is_whole(own)


async def control(
    store: Store, before: Store, rig: Rig, settings: Settings, client: Client, progress: Progress
) -> None:
    """Gives the tasks that this round failed to the last round's submission. What that passes is a
    regression: the tasks are fresh, so nothing else could show it."""
    folder, tasks = store.folder / CONTROL, sorted({each.task_id for each in failed(store)})
    progress.say(
        f"Looking for regressions: the last submission gets the {len(tasks)} failed tasks."
    )
    settings = settings.model_copy(update={"task_ids": tasks, "num_tasks": None})
    if (folder / FILE).exists():
        own = Store.open(folder, write=True)
    else:
        own = await begin(folder, "score", rig.domain, settings, client, **described(rig))
    with own:
        own.note("source", str((before.folder / SUBMISSION).absolute()))
        await converse(own, rig, settings, client, progress)
