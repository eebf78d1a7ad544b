"""`tautau build`: lay out the kit, let the builder work, and score what it leaves."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tautau.domains.registry import load_domain
from tautau.engagement import callbacks, gateway
from tautau.engagement.builders.base import Arguments, Builder, Plan, Site
from tautau.engagement.builders.registry import builder_named
from tautau.engagement.callbacks import Callbacks
from tautau.engagement.engagement import Engagement
from tautau.engagement.gateway import Gateway
from tautau.engagement.host import Refusal, Reply, Request, Service, serve
from tautau.engagement.kit import lay_out
from tautau.engagement.scoring import (
    Seal,
    described,
    hidden_paths,
    rig_for,
    sealed_agent,
)
from tautau.engagement.submission import Rig
from tautau.errors import InputError
from tautau.evaluation.evaluate import Evaluation, Progress
from tautau.evaluation.run import begin, new_folder
from tautau.evaluation.settings import Seconds, Settings
from tautau.files import validate
from tautau.models.client import Client
from tautau.models.model import Model
from tautau.runs.store import Store
from tautau.world.data import Json
from tautau.world.transcript import Failure
from tautau_sdk.callbacks import ADDRESS_FILE

GRACE_SECONDS = 2.0  # after submitting, for a harness to save its log


@dataclass(frozen=True)
class Order:
    """Who is to build, and on what terms."""

    builder: str
    builder_args: Json = field(default_factory=dict)
    builder_llm: str | None = None
    builder_llm_args: Json = field(default_factory=dict)
    build_seconds: Seconds = 8 * 3600.0
    scripted: bool = False

    @property
    def model(self) -> Model | None:
        return Model(self.builder_llm, self.builder_llm_args) if self.builder_llm else None


async def build(
    engagement: Engagement,
    order: Order,
    settings: Settings,
    seal: Seal,
    out: Path | None,
    progress: Progress,
) -> Path:
    builder = builder_named(order.builder)
    arguments = validate(builder.arguments, order.builder_args, f"--builder-args of {builder.name}")
    folder = new_folder(out, f"{settings.domain.partition('@')[0]}-{builder.name}")
    domain = load_domain(settings.domain, data_dir=settings.data_dir)
    plan = Plan(domain, settings, hidden_paths(folder, settings))
    _check(builder, order, plan)
    builder.check(plan, arguments)
    rig = rig_for(engagement, domain, seal, plan.hidden, progress, own_code=builder.is_ours)
    async with Client(settings.retry_delay) as client:
        await client.check([("builder", order.model)] if order.model else [])
        about = described(rig)
        with await begin(folder, "build", domain, settings, client, **about) as store:
            progress.say(f"Run: {folder}")
            await _Build(store, rig, order, settings, client, progress).run(builder, arguments)
            agent = await sealed_agent(store, rig)
            await Evaluation(store, lambda: domain, settings, client, progress).converse(agent)
    return folder


def _check(builder: Builder[Any], order: Order, plan: Plan) -> None:
    if builder.needs_model and not order.model:
        raise InputError(f"{builder.name} needs a model: give --builder-llm MODEL.")
    if builder.is_ours and order.model:
        raise InputError(f"{builder.name} calls no model: drop --builder-llm.")
    if order.scripted and plan.settings.customer:
        raise InputError("Give --scripted or --user-llm, and not both.")
    if order.model and plan.domain.phrasebook and not (order.scripted or plan.settings.customer):
        raise InputError(
            "A paid build must choose its customers: --user-llm MODEL for a headline score, or "
            "--scripted for a free one that measures policy recovery only."
        )


@dataclass
class _Build:
    store: Store
    rig: Rig
    order: Order
    settings: Settings
    client: Client
    progress: Progress

    async def run(self, builder: Builder[Any], arguments: Arguments) -> None:
        rig, folder, began = self.rig, self.store.folder, time.monotonic()
        calls, kit = Callbacks(rig, self.store, self.settings, self.client), folder / "kit"
        lay_out(kit, rig.engagement, rig.domain, calls.samples, self.settings, rig.turn_seconds)
        models = Gateway(
            self.client,
            rig.engagement.menu,
            "builder",
            self.store.spend,
            self._warn,
            self.order.model,
        )

        async def until_submitted(request: Request) -> Reply:
            if calls.submitted.is_set():
                raise Refusal(
                    401, "build_over", "The build is over"
                )  # a status that nobody retries
            return await models(request)

        noted: Json = {
            "builder": builder.name,
            "builder_llm": self.order.builder_llm,
            "sealed": builder.is_sealed and rig.sandbox.name != "none",
            "ended": "interrupted",
        }
        self.store.note("build", noted)
        services: dict[str, Service] = {
            gateway.PREFIX: until_submitted,
            callbacks.PREFIX: calls,
            "": calls.api,
        }
        try:
            async with serve(services, self._bug) as host:
                site = Site(rig.domain, folder, rig.sandbox, host, self.progress.say)
                noted |= await self._await(builder.build(site, arguments), calls.submitted)
        finally:
            (kit / ADDRESS_FILE).unlink(missing_ok=True)
            noted |= {
                "seconds": round(time.monotonic() - began, 1),
                "scenarios": calls.scenarios_run,
            }
            self.store.note("build", noted)
        if not builder.is_ours:
            self.progress.say(f"The build has ended ({noted['ended']}). Scoring the workspace.")

    async def _await(self, work: Awaitable[int], submitted: asyncio.Event) -> Json:
        working, waiting = asyncio.ensure_future(work), asyncio.ensure_future(submitted.wait())
        racing: list[asyncio.Future[Any]] = [working, waiting]
        try:
            await asyncio.wait(
                racing, timeout=self.order.build_seconds, return_when="FIRST_COMPLETED"
            )
            if submitted.is_set():
                await asyncio.wait([working], timeout=GRACE_SECONDS)
                return {"ended": "submitted"}
            if not working.done():
                return {"ended": "out of time"}
            status = working.result()
            return {"ended": "failed", "exit_status": status} if status else {"ended": "completed"}
        finally:
            waiting.cancel()
            working.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await working

    def _warn(self, failure: Failure) -> None:
        self.progress.say(f"Warning: a model failed the builder: {failure.message}")

    def _bug(self, error: Exception) -> None:
        self.progress.say(f"Warning: a callback failed: {type(error).__name__}: {error}")
