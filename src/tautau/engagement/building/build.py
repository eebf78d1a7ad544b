"""`tautau build`: lay out the kit, let the builder work, and score what it leaves."""

import asyncio
import contextlib
import math
import shutil
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tautau.domains.registry import load_domain
from tautau.engagement.builders.base import Arguments, Builder, Plan, Site, Terms
from tautau.engagement.builders.external import BUILDER as EXTERNAL
from tautau.engagement.builders.programs import LOG
from tautau.engagement.builders.registry import builder_named
from tautau.engagement.building import callbacks
from tautau.engagement.building.callbacks import Callbacks
from tautau.engagement.building.trajectory import Trajectory
from tautau.engagement.engagement import Engagement
from tautau.engagement.host import gateway
from tautau.engagement.host.gateway import Gateway, ModelCall
from tautau.engagement.host.server import Refusal, Reply, Request, Service, serve
from tautau.engagement.kit.evidence import prepare
from tautau.engagement.kit.layout import lay_out
from tautau.engagement.levers import Levers
from tautau.engagement.scoring.score import (
    Seal,
    converse,
    described,
    hidden_paths,
    rig_for,
    stored_rig,
)
from tautau.engagement.scoring.submission import Rig
from tautau.engagement.upkeep import drift, figures, rounds
from tautau.errors import InputError, TautauError
from tautau.evaluation.evaluate import Progress
from tautau.evaluation.report import headline
from tautau.evaluation.run import announce, begin, go_on, new_folder
from tautau.evaluation.settings import Seconds, Settings
from tautau.evaluation.tally import total
from tautau.evidence.index import write_index
from tautau.evidence.render import require
from tautau.files import read_text, validate
from tautau.models.client import Client
from tautau.models.cost import price, require_price
from tautau.models.keys import without_keys
from tautau.models.model import Model
from tautau.runs.disks import require_room
from tautau.runs.store import FILE, SUBMISSION, Store
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.transcript import Failure
from tautau_sdk.callbacks import ADDRESS_FILE

GRACE_SECONDS = 2.0  # after submitting, for a harness to save its log
NOTE_EVERY = 5.0  # seconds
LARGEST_BRIEF = 2**20
UNREAD = """
## There is news

You stopped before the client's last notices had reached you. They are in `inbox/`, and the
workspace is as you left it. Bring it up to date, and submit.
"""
RESUMED = """
## This build was interrupted

You have been at work here before, and the workspace is as you left it. Read it, and go on.
"""

Effort = Annotated[
    Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], BeforeValidator(str.lower)
]


class Halted(TautauError):
    """A build has stopped for want of a key, a server or money, and can be resumed."""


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
    spare_evidence: bool = False  # a built-in builder reads none, and may be given a handbook

    @property
    def model(self) -> Model | None:
        effort = {"reasoning_effort": self.builder_effort} if self.builder_effort else {}
        return Model(self.builder_llm, self.builder_llm_args | effort) if self.builder_llm else None

    def stored(self) -> Json:
        """With no key. The brief is kept as text, beside it."""
        kept = replace(self, brief=None, builder_llm_args=without_keys(self.builder_llm_args))
        return asdict(kept)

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
    levers = vet(engagement, order, settings, domain, folder)
    brief = _read_brief(order.brief) if order.brief else None
    hidden = hidden_paths(folder, settings)
    rig = rig_for(engagement, levers.scored, seal, hidden, progress, own_code=builder.is_ours)
    rig.levers = levers
    async with settings.connect() as client:
        if model := order.model:
            await client.check([("builder", model)], builder.wire(model, arguments))
        about = described(rig) | {"order": order.stored(), "brief": brief}
        with await begin(folder, "build", rig.domain, settings, client, **about) as store:
            announce(store, progress)
            await _Build(store, rig, order, settings, client, progress).run(builder, arguments)
            await converse(store, rig, settings, client, progress)
            await _keep_up(store, rig, settings, client, progress)
    return folder


def vet(
    engagement: Engagement, order: Order, settings: Settings, domain: Domain, folder: Path
) -> Levers:
    """Raises what would stop this build, and can be found without a sandbox or a model."""
    builder, levers = builder_named(order.builder), Levers(engagement, domain)
    arguments = validate(builder.arguments, order.builder_args, f"--builder-args of {builder.name}")
    plan = Plan(levers, settings, hidden_paths(folder, settings))
    _check(builder, order, plan)
    _ = levers.course
    _spare_evidence(builder, order, levers)
    if levers.evidence:
        require(levers.evidence, reading=False)
    _ = levers.documents
    if order.brief:
        _read_brief(order.brief)
    builder.check(plan, arguments)
    return levers


async def resume(
    store: Store, settings: Settings, progress: Progress, as_is: bool | None = None
) -> None:
    """Finish any run of a submission. If its build was interrupted, the builder is started again on
    its workspace, with the time and money that are left. One that tautau does not start is waited
    for only on request, or if the engagement has more to send it."""
    rig = stored_rig(store, settings, progress)
    if as_is is None and (stored := store.about("order")):
        is_over = store.about("build") and not (rig.engagement.drift or rig.engagement.rounds > 1)
        as_is = stored["builder"] == EXTERNAL.name and bool(is_over)
    async with settings.connect() as client:
        await go_on(store, rig.domain, settings, client, progress)
        await _finish(store, rig, settings, client, progress, as_is)
        await _keep_up(store, rig, settings, client, progress, as_is)


async def _keep_up(
    first: Store,
    rig: Rig,
    settings: Settings,
    client: Client,
    progress: Progress,
    as_is: bool | None = None,
) -> None:
    """The later rounds. None begins until the one before is wholly graded."""
    count, before = figures.rounds_of(first), first

    def within_cost(own: Path) -> Settings:
        """--max-cost is for all rounds together."""
        if (cap := settings.max_cost) is None:
            return rounds.fresh(settings)
        spent = figures.cost_of(first.folder, count)
        if spent >= cap:
            why = f"it has cost ${spent:.4f}, and --max-cost is ${cap:g}"
            first.note("stopped", why)
            raise Halted(f"Stopped: {why}.\nTo go on: tautau resume {first.folder} --max-cost N")
        left = cap - spent + figures.own_cost(own)
        return rounds.fresh(settings).model_copy(update={"max_cost": left})

    with contextlib.ExitStack() as stores:
        for number in range(2, count + 1):
            if not figures.is_whole(before):
                return
            folder = figures.round_folder(first.folder, number)
            if (folder / FILE).exists():
                store = stores.enter_context(Store.open(folder, write=True))
                rig = stored_rig(store, settings)
            else:
                progress.say(f"Round {number - 1} scored {headline(before)['score']:.3f}.")
                rig = rounds.rig_of(rig, number)
                new = await rounds.begin_round(folder, before, rig, within_cost(folder), client)
                store = stores.enter_context(new)
            if not figures.is_whole(store):
                progress.say(f"Round {number} of {count}: {folder}")
                is_left = as_is and store.about("build") is not None
                await _finish(store, rig, within_cost(folder), client, progress, is_left)
            if figures.is_whole(store) and rounds.needs_control(store, before):
                own = within_cost(folder / figures.CONTROL)
                await rounds.control(store, before, rig, own, client, progress)
            before = store


async def _finish(
    store: Store,
    rig: Rig,
    settings: Settings,
    client: Client,
    progress: Progress,
    as_is: bool | None,
) -> None:
    """One round: its build, if that is not over, and its conversations."""
    ended = (store.about("build") or {}).get("ended", "interrupted")
    is_building = ended == "interrupted" and not (store.folder / SUBMISSION).exists()
    if is_building and store.about("order") and not as_is:
        order = validate(Order, store.about("order"), store.folder)
        builder = builder_named(order.builder)
        arguments = validate(builder.arguments, order.builder_args, store.folder)
        plan = Plan(rig.levers, settings, hidden_paths(store.folder, settings))
        _check(builder, order, plan)
        _spare_evidence(builder, order, rig.levers)
        builder.check(plan, arguments)
        if model := order.model:
            await client.check([("builder", model)], builder.wire(model, arguments))
        await _Build(store, rig, order, settings, client, progress).run(builder, arguments)
    elif is_building and store.about("kind") == "build" and not store.about("build"):
        raise InputError(f"{store.folder} was stopped before it had a workspace to score.")
    elif is_building and store.about("kind") == "build" and drift.is_pending(store):
        raise InputError(
            f"The build in {store.folder} has not had all its notices, and would be scored on "
            "changes that it never heard of. Resume it without --as-is."
        )
    await converse(store, rig, settings, client, progress)


def _spare_evidence(builder: Builder[Any], order: Order, levers: Levers) -> None:
    if order.spare_evidence and builder.is_ours:
        levers.evidence = None


def _check(builder: Builder[Any], order: Order, plan: Plan) -> None:
    if builder.harness_version and not order.model:
        raise InputError(f"{builder.name} needs a model: give --builder-llm MODEL.")
    if order.builder_effort and not order.model:
        raise InputError("--builder-effort is a setting of --builder-llm, which is not given.")
    if order.model and (order.max_build_cost or plan.settings.max_cost):
        flag = "--max-build-cost" if order.max_build_cost else "--max-cost"
        require_price(order.model, flag, "builder")
    if order.model and plan.settings.offline:
        raise InputError("--offline cannot replay a builder. Use `tautau score` on its submission.")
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
    _unreported: float = field(default=0.0, init=False)  # dollars, for calls with no usage
    _outages: int = field(default=0, init=False)
    _out_of_money: asyncio.Event = field(default_factory=asyncio.Event, init=False)
    _halted: asyncio.Event = field(default_factory=asyncio.Event, init=False)
    _why_halted: str = field(default="", init=False)

    async def run(self, builder: Builder[Any], arguments: Arguments) -> None:
        """Raises Halted if the builder could not go on, through no fault of its own."""
        rig, folder, order = self.rig, self.store.folder, self.order
        earlier: Json = self.store.about("build") or {}
        spent = earlier.get("seconds", 0.0)
        calls, kit = Callbacks(rig, self.store, self.settings, self.client), folder / "kit"
        calls.scenarios_run, self._outages = earlier.get("scenarios", 0), earlier.get("outages", 0)
        self._unreported = self.store.about("unreported_cost") or 0.0
        await self._prepare(kit, calls, is_resumed=bool(earlier))
        noted = self._described(builder)
        trajectory, outcome = Trajectory(folder, spent, **noted), Json(ended="interrupted")
        began, resumes = time.monotonic() - spent, earlier.get("resumes", 0) + bool(earlier)

        def standing() -> Json:
            """Noted often, so that a build that is killed knows what it has used."""
            counts = {
                "scenarios": calls.scenarios_run,
                "outages": self._outages,
                "resumes": resumes,
            }
            now = {"ended": "submitted"} if calls.submitted.is_set() else outcome
            now = now | {"seconds": round(time.monotonic() - began, 1), **counts, **self._totals()}
            self.store.note("build", noted | now)
            return now

        def tick() -> None:
            now = standing()
            money = (now["cost"] or 0.0) / (order.max_build_cost or math.inf)
            calls.drift.used(max(now["seconds"] / order.build_seconds, money))

        async def build_on(site: Site) -> int:
            """A builder that stops with notices still to hear of is started once more."""
            status = await builder.build(site, arguments)
            calls.drift.finish()
            if not calls.drift.news():
                return status
            self._start_again(kit, UNREAD)
            return await builder.build(site, arguments)

        self.store.note("stopped", None)
        standing()
        try:
            async with serve(self._services(calls, trajectory), self._bug) as host:
                say = self.progress.say
                site = Site(rig.levers, self.settings, folder, rig.sandbox, host, say, order.terms)
                work, deadline = build_on(site), began + order.build_seconds
                ending = await self._await(work, calls.submitted, deadline, tick)
                if ending["ended"] != "submitted":
                    require_room(folder)  # or it is the disk that failed, and not the builder
                outcome = ending
        finally:
            (kit / ADDRESS_FILE).unlink(missing_ok=True)
            trajectory.end(**standing())
        if self._why_halted and outcome["ended"] == "interrupted":
            self.store.note("stopped", self._why_halted)
            raise Halted(
                f"The build has stopped: {self._why_halted}\nTo go on: tautau resume {folder}"
            )
        if not builder.is_ours:
            log = f" Its output is in {folder / LOG}." if outcome["ended"] == "failed" else ""
            self.progress.say(
                f"The build has ended ({outcome['ended']}).{log} Scoring the workspace."
            )

    async def _prepare(self, kit: Path, calls: Callbacks, is_resumed: bool) -> None:
        if self.rig.levers.round > 1:
            self._start_again(kit, rounds.hand_back(self.store, self.rig.levers))
        elif not is_resumed:
            for left in (kit, kit.with_name(".kit.partial")):  # by a kill; no builder has seen it
                shutil.rmtree(left, ignore_errors=True)
            levers = self.rig.levers
            self.store.note("evidence", await prepare(levers, self.client, self.progress.say))
            if levers.evidence:
                write_index(levers.evidence, self.store.folder)
            lay_out(kit, levers, calls.samples, self.settings, self.rig.turn_seconds)
        brief = self.store.about("brief")
        more = RESUMED if is_resumed else brief and f"\n## Further instructions\n\n{brief}\n"
        self._start_again(kit, more)

    def _start_again(self, kit: Path, more: str | None) -> None:
        # A builder may have left links there, which the host would follow in setting it up again.
        if (state := kit.with_name("harness")).exists():
            names = (state.with_name(f"harness-{number}") for number in count(1))
            state.rename(next(name for name in names if not name.exists()))
        if more and more not in read_text(kit / "README.md"):
            with (kit / "README.md").open("a", encoding="utf-8") as readme:
                readme.write(more)

    def _described(self, builder: Builder[Any]) -> Json:
        order = self.order
        return {
            "builder": builder.name,
            "harness_version": builder.harness_version,
            "builder_llm": order.builder_llm,
            "builder_effort": order.model and order.model.settings.get("reasoning_effort"),
            "brief": self.store.about("brief"),
            "limits": {
                "seconds": order.build_seconds,
                "cost": order.max_build_cost,
                "cpus": order.build_cpus,
                "memory_gib": order.build_memory,
            },
            "sealed": builder.is_sealed and self.rig.sandbox.name != "none",
        }

    def _services(self, calls: Callbacks, trajectory: Trajectory) -> dict[str, Service]:
        def on_call(call: ModelCall) -> None:
            trajectory.model_call(call)
            if call.usage and not call.usage.cost and not call.usage.input_tokens:
                self._unreported += price(call.model, *call.tokens) or 0.0
                self.store.note("unreported_cost", self._unreported)
            if call.outage and call.outage.outlook == "fatal" and call.model == model:
                self._halt(call.outage.message)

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
        own, whole = self.order.max_build_cost, self.settings.max_cost
        if own is None and whole is None:
            return
        spent = self._unreported + sum(usage.cost or 0 for usage in self.store.spending())
        if spent >= (own or math.inf):
            self._out_of_money.set()
        elif spent >= (whole or math.inf):
            self._halt(f"it has cost ${spent:.4f}, and --max-cost is ${whole:g}")
        else:
            return
        raise _over("The build has spent all that it may")

    def _halt(self, why: str) -> None:
        self._why_halted = self._why_halted or why
        self._halted.set()

    def _totals(self) -> Json:
        """Of every model call in the build. A total is unknown if any part of it is."""
        spent = self.store.spending()
        names = ("input_tokens", "output_tokens", "cost")
        totals = {name: total(getattr(usage, name) for usage in spent) for name in names}
        return {"model_calls": len(spent), **totals}

    async def _await(
        self,
        work: Awaitable[int],
        submitted: asyncio.Event,
        deadline: float,
        note: Callable[[], object],
    ) -> Json:
        working, ends = asyncio.ensure_future(work), (submitted, self._out_of_money, self._halted)
        racing: list[asyncio.Future[Any]] = [working]
        racing += (asyncio.ensure_future(end.wait()) for end in ends)
        try:
            while not any(each.done() for each in racing) and time.monotonic() < deadline:
                pause = min(NOTE_EVERY, deadline - time.monotonic())
                await asyncio.wait(racing, timeout=pause, return_when="FIRST_COMPLETED")
                note()
            if submitted.is_set():
                await asyncio.wait([working], timeout=GRACE_SECONDS)
                return {"ended": "submitted"}
            if self._halted.is_set():
                return {"ended": "interrupted"}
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
