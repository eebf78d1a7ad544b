"""The rounds after the first. Each is a run of its own, inside the first's folder, with its kit."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tautau.engagement.building.live import overheard
from tautau.engagement.kit.templating import text
from tautau.engagement.levers import Levers
from tautau.engagement.scoring.score import converse, described
from tautau.engagement.scoring.submission import Rig
from tautau.engagement.upkeep.figures import CONTROL, failed, is_whole
from tautau.engagement.upkeep.notices import INBOX, notices, put
from tautau.evaluation.evaluate import Progress
from tautau.evaluation.run import begin
from tautau.evaluation.settings import Settings
from tautau.evidence import index
from tautau.models.client import Client
from tautau.runs.store import FILE, SUBMISSION, Attempt, Store
from tautau.world.data import Json

MOST_COMPLAINTS = 8
_CARRIED = ("order", "brief", "ledger", "evidence")
# A customer knows that something went wrong, and roughly what. The gold stays sealed.
_GRIEVANCES = {
    "DB": "What was done about my request is not what your policy says.",
    "TELL": "I was not told something that I should have been, or was told it wrongly.",
    "CONDUCT": "Your agent skipped a check, or went ahead without my agreeing.",
    "DEFECT": "Something went wrong in your systems while I was being served.",
    "PHRASING": "I did not like the way that your agent spoke to me.",
}
_UNSERVED = "I never got to the end of it."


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
    about = described(rig) | carried | {"complaints": list(_complaints(before, rig.levers))}
    return await begin(folder, "build", rig.domain, settings, client, **about)


def fresh(settings: Settings) -> Settings:
    """For a later round, whose tasks have other ids."""
    if settings.task_ids is None:
        return settings
    count = min(len(settings.task_ids), settings.num_tasks or len(settings.task_ids))
    return settings.model_copy(update={"task_ids": None, "num_tasks": count})


def hand_back(store: Store, levers: Levers) -> str:
    """Puts the round's news in the kit, and returns what to add to its README."""
    kit, first = store.folder / "kit", store.folder.parent
    if not kit.is_symlink():
        kit.symlink_to("../kit")
    if (first / index.FILE).is_file():
        shutil.copy(first / index.FILE, store.folder)
    folder, requests = f"{INBOX}/round-{levers.round}", notices(levers)
    for request in requests:
        request.write(kit)
    complaints = store.about("complaints")
    for number, complaint in enumerate(complaints, 1):
        put(kit / folder / f"complaint-{number}.md", complaint["text"])
    return "\n" + text(
        "round.md",
        number=levers.round,
        rounds=levers.engagement.rounds,
        folder=folder,
        requests=len(requests),
        complaints=len(complaints) or "no",
        api=text("round-api.md") if levers.new_defect else "",
    )


def _complaints(store: Store, levers: Levers) -> Iterator[Json]:
    """Of real failures, and of as many kinds of request as there are."""
    attempts = {attempt.task_id: attempt for attempt in failed(store)}
    ordered = levers.draw.order("complaints", attempts)
    intents = [name.rpartition("-")[0] for name in ordered]
    ranked = sorted(range(len(ordered)), key=lambda at: intents[:at].count(intents[at]))
    for attempt in (attempts[ordered[at]] for at in ranked[:MOST_COMPLAINTS]):
        said = "\n".join(overheard(store.transcript(attempt))).splitlines()
        talk = "\n".join(f"    {line}" for line in said)
        words = text("complaint.md", grievance=_grievance(attempt), talk=talk)
        yield {"task": attempt.task_id, "trial": attempt.trial, "text": words}


def _grievance(attempt: Attempt) -> str:
    parts = {finding.part for finding in attempt.verdict.findings} if attempt.verdict else set()
    said = (words for part, words in _GRIEVANCES.items() if part in parts)
    return _UNSERVED if attempt.failure else " ".join(said) or _UNSERVED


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
