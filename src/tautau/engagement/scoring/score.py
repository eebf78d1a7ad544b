"""Sealed scoring of a submission."""

import contextlib
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import tautau
from tautau.dialogue.conversation import Player
from tautau.domains.official.pins import kept_folder
from tautau.domains.registry import load_domain, own_folder
from tautau.engagement.engagement import Engagement
from tautau.engagement.levers import Levers
from tautau.engagement.places import outermost
from tautau.engagement.scoring.submission import TURN_SECONDS, Rig
from tautau.engagement.scoring.workspace import WORKSPACE, freeze
from tautau.errors import InputError
from tautau.evaluation import run as evaluation
from tautau.evaluation.evaluate import Evaluation, Progress
from tautau.evaluation.settings import Seconds, Settings
from tautau.evaluation.trial import Agent, Trial
from tautau.files import validate
from tautau.models.client import Client
from tautau.runs.parcel import digest_of
from tautau.runs.store import SUBMISSION, Store
from tautau.sandbox.choose import choose
from tautau.world.domain import Domain
from tautau.world.transcript import Failed, Failure


@dataclass(frozen=True)
class Seal:
    sandbox: str = "auto"
    turn_seconds: Seconds = TURN_SECONDS


def hidden_paths(folder: Path, settings: Settings) -> list[Path]:
    """What no sandbox may show: tautau, this run and its neighbours, the data and the keys."""
    data = settings.data_dir or os.environ.get("TAU2_DATA_DIR")
    here = Path.cwd()
    env_files = [path for parent in (here, *here.parents) if (path := parent / ".env").is_file()]
    folders = [
        Path(tautau.__file__).parent,
        outermost(folder),
        here / "runs",
        kept_folder(),
        *(
            Path(place)
            for place in (data, settings.reply_cache, own_folder(settings.domain))
            if place
        ),
    ]
    return folders + env_files


def rig_for(
    engagement: Engagement,
    domain: Domain,
    seal: Seal,
    hidden: list[Path],
    progress: Progress,
    own_code: bool = False,
) -> Rig:
    sandbox = choose(seal.sandbox, hidden, own_code)
    if sandbox.name == "none":
        progress.say("Running without a sandbox: this score is not sealed.")
    if not own_code and (missing := engagement.menu.without_keys()):
        needs = "; ".join(f"{len(names)} need {variable}" for variable, names in missing.items())
        progress.say(
            f"Warning: some menu models have no key ({needs}). A call to one goes ungraded."
        )
    rig = Rig(domain, engagement, sandbox, seal.turn_seconds)
    for kind in sorted(set(engagement.defects) - {defect.kind for defect in rig.levers.defects}):
        progress.say(f"Warning: the API of {domain.name} has nothing that {kind} could strike.")
    return rig


def described(rig: Rig) -> dict[str, object]:
    """What a run notes of how it is scored."""
    return {
        "engagement": rig.engagement.model_dump(mode="json"),
        "sandbox": rig.sandbox.name,
        "turn_seconds": rig.turn_seconds,
        **rig.levers.described(),
    }


async def sealed_agent(store: Store, rig: Rig) -> Agent:
    """The run's submission. If a build left none, its workspace as it stands becomes one."""
    folder = store.folder / SUBMISSION
    if problem := store.about("unusable"):
        return partial(_unusable, problem)
    if not folder.exists():
        if store.about("submission"):
            raise InputError(f"{folder} is gone. Put it back, or score a submission anew.")
        if source := store.about("source"):  # `score` was killed before it had made its copy
            freeze(Path(source), folder)
        else:
            try:
                freeze(store.folder / WORKSPACE, folder)
            except InputError as error:
                store.note("unusable", str(error))
                return partial(_unusable, str(error))
    if store.about("submission") not in (None, found := digest_of(folder)):
        raise InputError(
            f"{folder} has changed since the run began, so new conversations would not be "
            "comparable. Undo the change, or use `tautau score`."
        )
    store.note("submission", found)
    await rig.compile(folder)
    return partial(rig.seat, folder)


@contextlib.asynccontextmanager
async def _unusable(problem: str, trial: Trial) -> AsyncIterator[Player]:
    raise Failed(Failure("agent", problem))
    yield


async def score(
    engagement: Engagement,
    source: Path,
    settings: Settings,
    seal: Seal,
    out: Path | None,
    operation_enabled: bool,
    progress: Progress,
    round: int = 1,
) -> Path:
    if not (source / "agent.py").is_file():
        inside = next((p for p in (source / "workspace", source / SUBMISSION) if p.is_dir()), None)
        hint = f" Did you mean {inside}?" if inside else ""
        raise InputError(f"{source} is not a submission: it has no agent.py.{hint}")
    folder = evaluation.new_folder(out, settings.domain)
    domain = load_domain(settings.domain, data_dir=settings.data_dir)
    domain = Levers(engagement, domain, round=min(round, engagement.rounds)).scored
    rig = rig_for(engagement, domain, seal, hidden_paths(folder, settings), progress)
    rig.levers.operation_enabled = operation_enabled
    about = described(rig) | {"source": str(source.absolute())}
    async with settings.connect() as client:
        with await evaluation.begin(folder, "score", domain, settings, client, **about) as store:
            try:
                freeze(source, folder / SUBMISSION)
            except InputError:
                store.discard()
                raise
            evaluation.announce(store, progress)
            await converse(store, rig, settings, client, progress)
    return folder


async def converse(
    store: Store, rig: Rig, settings: Settings, client: Client, progress: Progress
) -> None:
    """Hold the conversations that the run lacks, with its submission."""
    agent = await sealed_agent(store, rig)
    await Evaluation(store, lambda: rig.domain, settings, client, progress).converse(agent, _seated)


def stored_rig(store: Store, settings: Settings, progress: Progress | None = None) -> Rig:
    domain = evaluation.stored_domain(store, settings)
    engagement = validate(Engagement, store.about("engagement"), store.folder)
    seal = Seal(store.about("sandbox"), store.about("turn_seconds"))
    hidden = hidden_paths(store.folder, settings)
    if progress is None:
        rig = Rig(domain, engagement, choose(seal.sandbox, hidden), seal.turn_seconds)
    else:
        rig = rig_for(engagement, domain, seal, hidden, progress)
    rig.levers.operation_enabled = store.about("operation_enabled")
    return rig


async def _seated(store: Store, settings: Settings) -> tuple[Domain, Agent]:
    """On a worker, which has a copy of the submission."""
    rig = stored_rig(store, settings)
    return rig.domain, await sealed_agent(store, rig)
