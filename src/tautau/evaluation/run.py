"""`tautau run`: a model agent on a domain's tasks. Also what every kind of run shares."""

import time
from dataclasses import asdict
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

import tautau
from tautau.dialogue.threads import Worker
from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.generated.editions import Edition, Revised, revise
from tautau.domains.registry import OFFICIAL
from tautau.errors import InputError
from tautau.evaluation.agents import agent_for
from tautau.evaluation.evaluate import Evaluation, Progress
from tautau.evaluation.settings import EPISODES, HUMAN, Settings
from tautau.evaluation.trial import Agent
from tautau.evaluation.verdicts import judge_need
from tautau.files import validate
from tautau.models.client import Client
from tautau.models.cost import require_price
from tautau.models.model import Model
from tautau.models.pacing import allowances
from tautau.models.replies import require_writable
from tautau.runs.cluster import require_ray
from tautau.runs.disks import network_warning
from tautau.runs.store import Store, require_free
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.transcript import Usage

_FREE_TO_CHANGE = (
    "data_dir num_trials max_retries retry_delay max_concurrency llm_log results_file "
    "provider_limit max_cost reply_cache offline stall_seconds audio_debug audio_taps"
).split()


def new_folder(out: Path | None, label: str) -> Path:
    """`out`, or a new folder under runs/. Its name holds no seed: a sandbox can see mount paths."""
    if out is not None:
        require_free(out)
        return out
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{Path(label).name.partition('@')[0]}"
    names = (Path("runs", stem if n == 1 else f"{stem}-{n}") for n in count(1))
    return next(name for name in names if not name.exists())


async def begin(
    folder: Path, kind: str, domain: Domain, settings: Settings, client: Client, **about: Any
) -> Store:
    """Make the run, once it is known that its tasks exist and its models can be reached."""
    tasks = settings.select(domain)
    await _check_calls(settings, tasks)
    await check_before(settings, settings.models(domain, tasks), client)
    indexing = await _prepare_retrieval(domain, settings)
    store = Store.create(folder, tasks, kind=kind, **about | about_domain(domain, settings))
    for usage in indexing:
        store.spend(usage)
    return store


def about_domain(domain: Domain, settings: Settings) -> dict[str, Any]:
    """What every run notes."""
    about: dict[str, Any] = {}
    described: dict[str, Any] = {"name": domain.name, "digest": domain.digest}
    if isinstance(domain, GeneratedDomain):
        described["version"] = domain.business.version
        about["facts"] = domain.facts()
    if isinstance(domain, Revised):
        about["edition"] = asdict(domain.edition)
    stored = settings.stored()
    if settings.domain in OFFICIAL:
        stored["wording"] = settings.words().source
    about |= {"tautau": tautau.__version__, "domain": described, "settings": stored}
    about |= {"policy": domain.policy, "customer_guidelines": domain.customer_guidelines}
    if settings.voice:
        from tautau.evaluation import calls

        about["customer_guidelines"] = calls.guidelines(settings, domain)
    return about


async def _check_calls(settings: Settings, tasks: list[Task]) -> None:
    if settings.voice:
        from tautau.evaluation import calls  # text mode imports none of it

        await calls.check(settings, tasks)


async def _prepare_retrieval(domain: Domain, settings: Settings) -> list[Usage]:
    """Once, so that a missing key, model or sandbox is an error now. Returns what that cost."""
    if domain.retrieval is None or settings.retrieval_config is None:
        return []
    with Worker() as worker:
        return await worker.do(partial(domain.retrieval.prepare, settings.offline))


async def run(
    settings: Settings,
    out: Path | None,
    progress: Progress,
    kind: str = "run",
    agent: Agent | None = None,
) -> Path:
    folder = new_folder(out, settings.domain)
    domain, agent = settings.load_domain(), agent or agent_for(settings)
    async with settings.connect() as client:
        with await begin(folder, kind, domain, settings, client) as store:
            announce(store, progress)
            await Evaluation(store, lambda: domain, settings, client, progress).converse(
                agent, seated
            )
    return folder


async def resume(store: Store, settings: Settings, progress: Progress) -> None:
    """Finish a run whose agent is no submission."""
    if store.about("kind") == EPISODES:
        raise InputError(
            f"{store.folder} holds episodes that another program played. It has no plan to "
            "finish; `tautau regrade` grades any that lack a verdict."
        )
    domain, agent = await seated(store, settings)
    async with settings.connect() as client:
        await go_on(store, domain, settings, client, progress)
        await Evaluation(store, lambda: domain, settings, client, progress).converse(agent, seated)


async def seated(store: Store, settings: Settings) -> tuple[Domain, Agent]:
    return stored_domain(store, settings), agent_for(settings)


async def go_on(
    store: Store, domain: Domain, settings: Settings, client: Client, progress: Progress
) -> None:
    """The checks before a run is resumed. If they pass, it keeps any new limits."""
    settings.words()  # if they are gone, that is an error now, and not in each conversation
    await _check_calls(settings, store.tasks())
    await check_before(settings, settings.models(domain, store.tasks()), client)
    for usage in await _prepare_retrieval(domain, settings):
        store.spend(usage)
    store.note("settings", settings.stored())
    announce(store, progress)


def announce(store: Store, progress: Progress) -> None:
    progress.say(f"Run: {store.folder}")
    if warning := network_warning(store.folder):
        progress.say(warning)


async def check_before(settings: Settings, models: list[tuple[str, Model]], client: Client) -> None:
    """Whatever would stop the run, and can be found without spending a token."""
    if settings.workers or settings.ray:
        require_ray(settings.ray)
        allowances(settings.provider_limit, settings.workers or 1)
        if HUMAN in (settings.agent_kind, settings.user_kind):
            raise InputError("A person cannot play on a worker: drop --workers and --ray.")
    if settings.offline and not (settings.reply_cache and Path(settings.reply_cache).is_dir()):
        raise InputError("--offline needs --reply-cache DIR, as an earlier run left it.")
    if settings.reply_cache and not settings.offline:
        require_writable(Path(settings.reply_cache))
    for role, model in models if settings.max_cost and not settings.offline else ():
        require_price(model, "--max-cost", "user" if role == "customer" else role)
    await client.check(models)


def continued(store: Store, settings: Settings) -> Settings:
    """The settings with which a command that is typed again goes on. It may ask for more trials."""
    before = stored_settings(store)
    if settings.wording is None:
        settings = settings.model_copy(update={"wording": before.wording})
    changed = changed_flags(before, settings)
    if flags := ", ".join(changed + ["--num-trials"] * (settings.num_trials < before.num_trials)):
        raise InputError(
            f"{store.folder} was begun with another {flags}, so its conversations would not be "
            f"comparable. Choose another folder, or finish it with `tautau resume {store.folder}`."
        )
    return settings


def changed_flags(before: Settings, after: Settings) -> list[str]:
    """Those that differ, and bear on a score."""
    old, new = before.stored(), after.stored()
    if old["voice"] and new["voice"]:
        old, new = (each | each["voice"] | {"voice": None} for each in (old, new))
    elif old["voice"] or new["voice"]:
        return ["--audio-native"]
    changed = (name for name in old if old[name] != new[name] and name not in _FREE_TO_CHANGE)
    return [f"--{name.removesuffix('_kind').replace('_', '-')}" for name in changed]


def stored_settings(store: Store, **changes: Any) -> Settings:
    given = {name: value for name, value in changes.items() if value is not None}
    return validate(Settings, store.about("settings") | given, store.folder)


def stored_domain(store: Store, settings: Settings) -> Domain:
    """The run's domain, which must be what it was."""
    domain = settings.load_domain()
    if (edition := store.about("edition")) and isinstance(domain, GeneratedDomain):
        domain = revise(domain, validate(Edition, edition, store.folder))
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
    async with settings.connect() as client:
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
