"""`tautau run`: a model agent on a domain's tasks. Also what every kind of run shares."""

import time
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import tautau
from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.registry import load_domain
from tautau.errors import InputError
from tautau.evaluation.evaluate import Evaluation, Progress
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import function_calling
from tautau.files import validate
from tautau.models.client import Client
from tautau.runs.store import Store, require_free
from tautau.world.domain import Domain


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
    about |= {"tautau": tautau.__version__, "domain": described, "settings": settings.stored()}
    return Store.create(folder, tasks, kind=kind, **about)


async def run(settings: Settings, out: Path | None, progress: Progress) -> Path:
    assert settings.agent is not None
    folder = new_folder(out, settings.domain)
    domain = load_domain(settings.domain, data_dir=settings.data_dir)
    async with Client(settings.retry_delay) as client:
        with await begin(folder, "run", domain, settings, client) as store:
            progress.say(f"Run: {folder}")
            evaluation = Evaluation(store, lambda: domain, settings, client, progress)
            await evaluation.converse(function_calling(settings.agent))
    return folder


def stored_settings(store: Store, **changes: Any) -> Settings:
    given = {name: value for name, value in changes.items() if value is not None}
    return validate(Settings, store.about("settings") | given, store.folder)


def stored_domain(store: Store, settings: Settings) -> Domain:
    """The run's domain, which must be what it was."""
    domain = load_domain(settings.domain, data_dir=settings.data_dir)
    if domain.digest != store.about("domain")["digest"]:
        raise InputError(
            f"{domain.name} has changed since {store.folder} was made, so new conversations would "
            f"not be comparable. Use the same data, and tautau {store.about('tautau')}."
        )
    return domain


async def regrade(store: Store, settings: Settings, progress: Progress) -> None:
    domain = cache(lambda: load_domain(settings.domain, data_dir=settings.data_dir))
    official = [task.criteria for task in store.tasks() if task.criteria]
    if official:
        domain()  # missing data is an error now, and not a failure of each conversation
    async with Client(settings.retry_delay) as client:
        if settings.judge and any(criteria.needs_judge for criteria in official):
            await client.check([("judge", settings.judge)])
            store.note("regraded_by", settings.judge.name)
        await Evaluation(store, domain, settings, client, progress).regrade()
