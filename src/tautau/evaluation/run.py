"""`tautau run`: a model agent on a domain's tasks. Also what every kind of run shares."""

import time
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import tautau
from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.registry import OFFICIAL
from tautau.errors import InputError
from tautau.evaluation.agents import agent_for
from tautau.evaluation.evaluate import Evaluation, Progress
from tautau.evaluation.settings import Settings
from tautau.evaluation.verdicts import judge_need
from tautau.files import validate
from tautau.models.client import Client
from tautau.runs.store import Store, require_free
from tautau.world.domain import Domain
from tautau.world.tasks import Task

_FREE_TO_CHANGE = (
    "data_dir num_trials max_retries retry_delay max_concurrency llm_log results_file"
).split()


def new_folder(out: Path | None, label: str) -> Path:
    """`out`, or a new folder under runs/. Its name holds no seed: a sandbox can see mount paths."""
    if out is not None:
        require_free(out)
        return out
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{label.partition('@')[0]}"
    names = (Path("runs", stem if n == 1 else f"{stem}-{n}") for n in count(1))
    return next(name for name in names if not name.exists())


async def begin(
    folder: Path, kind: str, domain: Domain, settings: Settings, client: Client, **about: Any
) -> Store:
    """Make the run, once it is known that its tasks exist and its models can be reached."""
    tasks = settings.select(domain)
    await client.check(settings.models(domain, tasks))
    described: dict[str, Any] = {"name": domain.name, "digest": domain.digest}
    if isinstance(domain, GeneratedDomain):
        described["version"] = domain.business.version
        about["facts"] = domain.facts()
    stored = settings.stored()
    if settings.domain in OFFICIAL:
        stored["wording"] = settings.words().source
    about |= {"tautau": tautau.__version__, "domain": described, "settings": stored}
    about |= {"policy": domain.policy, "customer_guidelines": domain.customer_guidelines}
    return Store.create(folder, tasks, kind=kind, **about)


async def run(settings: Settings, out: Path | None, progress: Progress, kind: str = "run") -> Path:
    folder = new_folder(out, settings.domain)
    domain, agent = settings.load_domain(), agent_for(settings)
    async with Client(settings.retry_delay) as client:
        with await begin(folder, kind, domain, settings, client) as store:
            progress.say(f"Run: {folder}")
            await Evaluation(store, lambda: domain, settings, client, progress).converse(agent)
    return folder


async def resume(store: Store, settings: Settings, progress: Progress) -> None:
    """Finish a run whose agent is no submission."""
    domain, agent = stored_domain(store, settings), agent_for(settings)
    settings.words()  # if they are gone, that is an error now, and not in each conversation
    async with Client(settings.retry_delay) as client:
        await client.check(settings.models(domain, store.tasks()))
        await Evaluation(store, lambda: domain, settings, client, progress).converse(agent)


def continued(store: Store, settings: Settings) -> Settings:
    """The settings with which a command that is typed again goes on. It may ask for more trials."""
    before = stored_settings(store)
    if settings.wording is None:
        settings = settings.model_copy(update={"wording": before.wording})
    old, new = before.stored(), settings.stored()
    changed = [name for name in old if old[name] != new[name] and name not in _FREE_TO_CHANGE]
    if changed := changed + ["num_trials"] * (settings.num_trials < before.num_trials):
        flags = ", ".join(f"--{n.removesuffix('_kind').replace('_', '-')}" for n in changed)
        raise InputError(
            f"{store.folder} was begun with another {flags}, so its conversations would not be "
            f"comparable. Choose another folder, or finish it with `tautau resume {store.folder}`."
        )
    store.note("settings", new)
    return settings


def stored_settings(store: Store, **changes: Any) -> Settings:
    given = {name: value for name, value in changes.items() if value is not None}
    return validate(Settings, store.about("settings") | given, store.folder)


def stored_domain(store: Store, settings: Settings) -> Domain:
    """The run's domain, which must be what it was."""
    domain = settings.load_domain()
    if domain.digest != store.about("domain")["digest"]:
        raise InputError(
            f"{domain.name} has changed since {store.folder} was made, so new conversations would "
            f"not be comparable. Use the same data, and tautau {store.about('tautau')}."
        )
    return domain


async def regrade(
    store: Store, settings: Settings, progress: Progress, fresh_tasks: bool = False
) -> None:
    """With `fresh_tasks`, the domain's tasks as they are now replace the run's own."""
    if why := store.about("cannot_regrade"):
        raise InputError(f"{store.folder} cannot be regraded: {why}.")
    domain, tasks = cache(settings.load_domain), store.tasks()
    if any(task.criteria for task in tasks):
        domain()  # missing data is an error now, and not a failure of each conversation
    elif fresh_tasks:
        raise InputError("--fresh-tasks is for official domains. A business's run keeps its gold.")
    if fresh_tasks:
        tasks = [domain().task(task.id) for task in tasks]
    async with Client(settings.retry_delay) as client:
        judged = await _has_judge(tasks, settings, client, progress)
        if judged and settings.judge and any(map(judge_need, tasks)):
            store.note("regraded_by", settings.judge.name)
        if fresh_tasks:
            store.replace_tasks(tasks)
            store.note("fresh_tasks", domain().digest)
        store.note("gold_actions", None)
        await Evaluation(store, domain, settings, client, progress, judged).regrade()


async def _has_judge(
    tasks: list[Task], settings: Settings, client: Client, progress: Progress
) -> bool:
    """Only the strict verdict can do without one."""
    needs = set(map(judge_need, tasks)) - {None}
    if not needs:
        return True
    settings.words()
    try:
        if settings.judge is None:
            raise InputError("These tasks need a judge.")
        await client.check([("judge", settings.judge)])
    except InputError as error:
        if "official" in needs:
            raise InputError(f"{error} Name the judge with --judge-llm.") from None
        progress.say(f"Warning: some strict verdicts need --judge-llm, and are left out. {error}")
        return False
    return True
