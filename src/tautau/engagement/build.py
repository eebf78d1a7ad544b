"""`tautau build`: lay out the kit, let the builder work, and score what it leaves."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tautau.domains.registry import load_domain
from tautau.engagement import callbacks, gateway
from tautau.engagement.builders.base import Arguments, Builder, Plan, Site, Terms
from tautau.engagement.builders.programs import LOG
from tautau.engagement.builders.registry import builder_named
from tautau.engagement.callbacks import Callbacks
from tautau.engagement.engagement import Engagement
from tautau.engagement.gateway import Gateway, ModelCall
from tautau.engagement.host import Refusal, Reply, Request, Service, serve
from tautau.engagement.kit import lay_out
from tautau.engagement.levers import Levers
from tautau.engagement.scoring import (
    Seal,
    described,
    hidden_paths,
    rig_for,
    sealed_agent,
)
from tautau.engagement.submission import Rig
from tautau.engagement.trajectory import Trajectory
from tautau.errors import InputError
from tautau.evaluation.evaluate import Evaluation, Progress
from tautau.evaluation.report import total
from tautau.evaluation.run import begin, new_folder
from tautau.evaluation.settings import Seconds, Settings
from tautau.files import read_text, validate
from tautau.models.client import Client
from tautau.models.cost import price
from tautau.models.model import PRICES, Model
from tautau.runs.store import Store
from tautau.world.data import Json
from tautau.world.transcript import Failure
from tautau_sdk.callbacks import ADDRESS_FILE

GRACE_SECONDS = 2.0  # after submitting, for a harness to save its log
LARGEST_BRIEF = 2**20

Effort = Annotated[
    Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], BeforeValidator(str.lower)
]


@dataclass(frozen=True)
class Order:
    """Who is to build, and on what terms."""

    builder: str
    builder_args: Json = field(default_factory=dict)
    builder_llm: str | None = None
    builder_llm_args: Json = field(default_factory=dict)
    build_seconds: Seconds = 8 * 3600.0
    builder_effort: Effort | None = None
    brief: Path | None = None
    max_build_cost: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None  # dollars
    build_cpus: Annotated[int, Field(ge=1, le=1024)] = 2
    build_memory: Annotated[float, Field(ge=0.25, le=4096)] = 4.0  # GiB
    scripted: bool = False

    @property
    def model(self) -> Model | None:
        effort = {"reasoning_effort": self.builder_effort} if self.builder_effort else {}
        return Model(self.builder_llm, self.builder_llm_args | effort) if self.builder_llm else None

    @property
    def terms(self) -> Terms:
        return Terms(self.model, self.build_cpus, int(self.build_memory * 2**30))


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
    plan = Plan(Levers(engagement, domain), settings, hidden_paths(folder, settings))
    _check(builder, order, plan)
    brief = _read_brief(order.brief) if order.brief else None
    builder.check(plan, arguments)
    rig = rig_for(engagement, domain, seal, plan.hidden, progress, own_code=builder.is_ours)
    async with Client(settings.retry_delay) as client:
        if model := order.model:
            await client.check([("builder", model)], builder.wire(model, arguments))
        about = described(rig)
        with await begin(folder, "build", domain, settings, client, **about) as store:
            progress.say(f"Run: {folder}")
            work = _Build(store, rig, order, settings, client, progress, brief)
            await work.run(builder, arguments)
            agent = await sealed_agent(store, rig)
            await Evaluation(store, lambda: domain, settings, client, progress).converse(agent)
    return folder


def _check(builder: Builder[Any], order: Order, plan: Plan) -> None:
    if builder.harness_version and not order.model:
        raise InputError(f"{builder.name} needs a model: give --builder-llm MODEL.")
    if order.builder_effort and not order.model:
        raise InputError("--builder-effort is a setting of --builder-llm, which is not given.")
    model = order.model
    # OpenRouter states the cost of each call.
    if (
        order.max_build_cost
        and model
        and model.provider != "openrouter"
        and price(model, 1, 1) is None
    ):
        raise InputError(
            f"--max-build-cost: the price of {model.name} is not known. Give it in "
            f"--builder-llm-args, as {' and '.join(PRICES)} in dollars."
        )
    if builder.is_ours and order.model:
        raise InputError(f"{builder.name} calls no model: drop --builder-llm.")
    if order.scripted and plan.settings.customer:
        raise InputError("Give --scripted or --user-llm, and not both.")
    if (
        order.model
        and plan.levers.domain.phrasebook
        and not (order.scripted or plan.settings.customer)
    ):
        raise InputError(
            "A paid build must choose its customers: --user-llm MODEL for a headline score, or "
            "--scripted for a free one that measures policy recovery only."
        )


def _read_brief(path: Path) -> str:
    if path.is_file() and path.stat().st_size > LARGEST_BRIEF:
        raise InputError(f"{path}: a brief may have {LARGEST_BRIEF // 2**20} MiB at most.")
    if not (text := read_text(path).strip()):
        raise InputError(f"{path}: the brief is empty.")
    return text


@dataclass
class _Build:
    store: Store
    rig: Rig
    order: Order
    settings: Settings
    client: Client
    progress: Progress
    brief: str | None
    _unreported: float = field(default=0.0, init=False)  # dollars, for calls with no usage
    _outages: int = field(default=0, init=False)
    _out_of_money: asyncio.Event = field(default_factory=asyncio.Event, init=False)

    async def run(self, builder: Builder[Any], arguments: Arguments) -> None:
        rig, folder, began = self.rig, self.store.folder, time.monotonic()
        order = self.order
        calls, kit = Callbacks(rig, self.store, self.settings, self.client), folder / "kit"
        lay_out(kit, rig.levers, calls.samples, self.settings, rig.turn_seconds)
        if self.brief:
            with (kit / "README.md").open("a", encoding="utf-8") as readme:
                readme.write(f"\n## Further instructions\n\n{self.brief}\n")
        noted: Json = {
            "builder": builder.name,
            "harness_version": builder.harness_version,
            "builder_llm": order.builder_llm,
            "builder_effort": order.model and order.model.settings.get("reasoning_effort"),
            "brief": self.brief,
            "limits": {
                "seconds": order.build_seconds,
                "cost": order.max_build_cost,
                "cpus": order.build_cpus,
                "memory_gib": order.build_memory,
            },
            "sealed": builder.is_sealed and rig.sandbox.name != "none",
        }
        trajectory, outcome = Trajectory(folder, **noted), Json(ended="interrupted")
        self.store.note("build", noted | outcome)
        try:
            async with serve(self._services(calls, trajectory), self._bug) as host:
                site = Site(
                    rig.levers,
                    self.settings,
                    folder,
                    rig.sandbox,
                    host,
                    self.progress.say,
                    order.terms,
                )
                outcome = await self._await(builder.build(site, arguments), calls.submitted)
        finally:
            (kit / ADDRESS_FILE).unlink(missing_ok=True)
            outcome |= {
                "seconds": round(time.monotonic() - began, 1),
                "scenarios": calls.scenarios_run,
                "outages": self._outages,
                **self._totals(),
            }
            self.store.note("build", noted | outcome)
            trajectory.end(**outcome)
        if not builder.is_ours:
            log = f" Its output is in {folder / LOG}." if outcome["ended"] == "failed" else ""
            self.progress.say(
                f"The build has ended ({outcome['ended']}).{log} Scoring the workspace."
            )

    def _services(self, calls: Callbacks, trajectory: Trajectory) -> dict[str, Service]:
        def on_call(call: ModelCall) -> None:
            trajectory.model_call(call)
            if call.usage and not call.usage.cost and not call.usage.input_tokens:
                self._unreported += price(call.model, *call.tokens) or 0.0

        menu, model = self.rig.engagement.menu, self.order.model
        models = Gateway(self.client, menu, "builder", self.store.spend, self._warn, model, on_call)

        async def ask_model(request: Request) -> Reply:
            if calls.submitted.is_set():
                raise _over("The build is over")
            self._check_money()
            return await models(request)

        async def call_back(request: Request) -> Reply:
            if request.path != f"{callbacks.PREFIX}submit":
                self._check_money()
            return await calls(request)

        return {
            gateway.PREFIX: ask_model,
            callbacks.PREFIX: trajectory.watching(call_back),
            "": trajectory.watching(calls.api),
        }

    def _check_money(self) -> None:
        """Before each step that may cost some, so that the last reply paid for is acted on."""
        if (cap := self.order.max_build_cost) is None:
            return
        if self._unreported + sum(usage.cost or 0 for usage in self.store.spending()) >= cap:
            self._out_of_money.set()
            raise _over("The build has spent all that it may")

    def _totals(self) -> Json:
        """Of every model call in the build. A total is unknown if any part of it is."""
        spent = self.store.spending()
        names = ("input_tokens", "output_tokens", "cost")
        totals = {name: total(getattr(usage, name) for usage in spent) for name in names}
        return {"model_calls": len(spent), **totals}

    async def _await(self, work: Awaitable[int], submitted: asyncio.Event) -> Json:
        working = asyncio.ensure_future(work)
        waiting = [asyncio.ensure_future(end.wait()) for end in (submitted, self._out_of_money)]
        racing: list[asyncio.Future[Any]] = [working, *waiting]
        try:
            await asyncio.wait(
                racing, timeout=self.order.build_seconds, return_when="FIRST_COMPLETED"
            )
            if submitted.is_set():
                await asyncio.wait([working], timeout=GRACE_SECONDS)
                return {"ended": "submitted"}
            if self._out_of_money.is_set():
                return {"ended": "out of money"}
            if not working.done():
                return {"ended": "out of time"}
            status = working.result()
            return {"ended": "failed", "exit_status": status} if status else {"ended": "completed"}
        finally:
            for future in racing:
                future.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await working

    def _warn(self, failure: Failure) -> None:
        self._outages += 1
        self.progress.say(f"Warning: a model failed the builder: {failure.message}")

    def _bug(self, error: Exception) -> None:
        self.progress.say(f"Warning: a callback failed: {type(error).__name__}: {error}")


def _over(why: str) -> Refusal:
    return Refusal(400, "build_over", why)  # the status that fewest harnesses retry
