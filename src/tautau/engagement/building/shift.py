"""One shift of a builder's: from its start on the kit until it submits, ends or is stopped."""

import asyncio
import contextlib
import shutil
import time
from collections.abc import Awaitable, Callable
from itertools import count
from typing import Any

from tautau.engagement.builders.base import Site
from tautau.engagement.builders.programs import LOG
from tautau.engagement.building import callbacks
from tautau.engagement.building.callbacks import Callbacks
from tautau.engagement.building.meter import Meter
from tautau.engagement.building.order import Order
from tautau.engagement.building.trajectory import Trajectory
from tautau.engagement.host import gateway
from tautau.engagement.host.gateway import Gateway, ModelCall
from tautau.engagement.host.server import Refusal, Reply, Request, Service, serve
from tautau.engagement.kit.evidence import prepare
from tautau.engagement.kit.layout import lay_out
from tautau.engagement.scoring.submission import Rig
from tautau.engagement.upkeep.handback import hand_back
from tautau.errors import TautauError
from tautau.evaluation.settings import Settings
from tautau.evidence.index import write_index
from tautau.files import read_text
from tautau.models.client import Client
from tautau.runs.disks import require_room
from tautau.runs.store import Store
from tautau.world.data import Json
from tautau_sdk.callbacks import ADDRESS_FILE

GRACE_SECONDS = 2.0  # after submitting, for a harness to save its log
NOTE_EVERY = 5.0  # seconds
UNREAD = """
## There is news

You stopped before the client's last notices had reached you. They are in `inbox/`, and the
workspace is as you left it. Bring it up to date, and submit.
"""
RESUMED = """
## This build was interrupted

You have been at work here before, and the workspace is as you left it. Read it, and go on.
"""


class Halted(TautauError):
    """A build has stopped for want of a key, a server or money, and can be resumed."""


class Shift:
    def __init__(
        self,
        store: Store,
        rig: Rig,
        order: Order,
        settings: Settings,
        client: Client,
        say: Callable[[str], None],
    ) -> None:
        self._store, self._rig, self._order, self._settings = store, rig, order, settings
        self._client, self._say, self._kit = client, say, store.folder / "kit"
        self._builder, self._arguments = order.hired()
        self._earlier: Json = store.about("build") or {}  # if the build was interrupted
        self._meter = Meter(store, order, settings.max_cost, say)
        self._calls = Callbacks(rig, store, settings, client, self._meter)
        self._calls.scenarios_run = self._earlier.get("scenarios", 0)
        self._outcome = Json(ended="interrupted")

    async def work(self) -> None:
        """Raises Halted if the builder could not go on, through no fault of its own."""
        rig, store, folder = self._rig, self._store, self._store.folder
        await self._prepare_kit()
        spent = self._earlier.get("seconds", 0.0)
        trajectory = Trajectory(folder, spent, **self._described())
        self._began = time.monotonic() - spent
        store.note("stopped", None)
        self._note_standing()
        try:
            async with serve(self._services(trajectory), self._bug) as host:
                terms = self._order.terms
                site = Site(rig.levers, self._settings, folder, rig.sandbox, host, self._say, terms)
                outcome = await self._until_over(self._build(site))
                if outcome["ended"] != "submitted":
                    require_room(folder)  # or it is the disk that failed, and not the builder
                self._outcome = outcome
        finally:
            (self._kit / ADDRESS_FILE).unlink(missing_ok=True)
            trajectory.end(**self._note_standing())
        if (ended := outcome["ended"]) == "interrupted":
            store.note("stopped", why := self._meter.why_halted)
            first = folder.parent if rig.levers.round > 1 else folder  # which leads all rounds
            raise Halted(f"The build has stopped: {why}\nTo go on: tautau resume {first}")
        if not self._builder.is_ours:
            log = f" Its output is in {folder / LOG}." if ended == "failed" else ""
            self._say(f"The build has ended ({ended}).{log} Scoring the workspace.")

    async def _prepare_kit(self) -> None:
        store, levers, kit = self._store, self._rig.levers, self._kit
        if levers.round > 1:
            self._clear_for_start(hand_back(store, levers))
        elif not self._earlier:
            for left in (kit, kit.with_name(".kit.partial")):  # by a kill; no builder has seen it
                shutil.rmtree(left, ignore_errors=True)
            store.note("evidence", await prepare(levers, self._client, self._say))
            if levers.evidence:
                write_index(levers.evidence, store.folder)
            lay_out(kit, levers, self._calls.samples, self._settings, self._rig.turn_seconds)
        brief = store.about("brief")
        more = RESUMED if self._earlier else brief and f"\n## Further instructions\n\n{brief}\n"
        self._clear_for_start(more)

    def _clear_for_start(self, more: str | None) -> None:
        """`more` is for the kit's README."""
        readme = self._kit / "README.md"
        # A builder may have left links there, which the host would follow in setting it up again.
        if (state := self._kit.with_name("harness")).exists():
            names = (state.with_name(f"harness-{number}") for number in count(1))
            state.rename(next(name for name in names if not name.exists()))
        if more and more not in read_text(readme):
            with readme.open("a", encoding="utf-8") as file:
                file.write(more)

    async def _build(self, site: Site) -> int:
        """A builder that stops with notices still to hear of is started once more."""
        status = await self._run_builder(site)
        if self._meter.stopped.is_set():
            return status
        self._calls.drift.finish()
        if not self._calls.drift.news():
            return status
        self._clear_for_start(UNREAD)
        return await self._run_builder(site)

    async def _run_builder(self, site: Site) -> int:
        status = await self._builder.build(site, self._arguments)
        self._meter.halt_if_cut_off()
        return status

    async def _until_over(self, work: Awaitable[int]) -> Json:
        meter, submitted = self._meter, self._calls.submitted
        working, deadline = asyncio.ensure_future(work), self._began + self._order.build_seconds
        racing: list[asyncio.Future[Any]] = [working]
        racing += (asyncio.ensure_future(end.wait()) for end in (submitted, meter.stopped))
        try:
            while not any(each.done() for each in racing) and time.monotonic() < deadline:
                pause = min(NOTE_EVERY, deadline - time.monotonic())
                await asyncio.wait(racing, timeout=pause, return_when="FIRST_COMPLETED")
                self._calls.drift.used(self._note_standing()["seconds"] / self._order.build_seconds)
            if submitted.is_set():
                await asyncio.wait([working], timeout=GRACE_SECONDS)
                return {"ended": "submitted"}
            if meter.stopped.is_set():
                return {"ended": "interrupted" if meter.why_halted else "out of money"}
            if not working.done():
                return {"ended": "out of time"}
            status = working.result()
            return {"ended": "failed", "exit_status": status} if status else {"ended": "completed"}
        finally:
            for future in racing:
                future.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await working

    def _services(self, trajectory: Trajectory) -> dict[str, Service]:
        calls, meter, menu = self._calls, self._meter, self._rig.engagement.menu

        def on_call(call: ModelCall) -> None:
            trajectory.model_call(call)
            meter.count(call)
            calls.drift.used(meter.share_used())

        spend, model = self._store.spend, self._order.model
        models = Gateway(self._client, menu, "builder", spend, meter.warn, model, on_call)

        async def ask_model(request: Request) -> Reply:
            if calls.submitted.is_set():
                raise _over("The build is over")
            self._require_money()
            return await models(request)

        async def call_back(request: Request) -> Reply:
            if request.path != f"{callbacks.PREFIX}submit":
                self._require_money()
            return await calls(request)

        return {
            gateway.PREFIX: ask_model,
            callbacks.PREFIX: trajectory.watching(call_back),
            "": trajectory.watching(calls.api),
        }

    def _require_money(self) -> None:
        if not self._meter.may_spend():
            raise _over("The build has spent all that it may")

    def _note_standing(self) -> Json:
        """Done often, so that a build that is killed knows what it has used."""
        standing = {
            **({"ended": "submitted"} if self._calls.submitted.is_set() else self._outcome),
            "seconds": round(time.monotonic() - self._began, 1),
            "scenarios": self._calls.scenarios_run,
            "outages": self._meter.outages,
            "resumes": self._earlier.get("resumes", 0) + bool(self._earlier),
            **self._meter.totals(),
        }
        self._store.note("build", self._described() | standing)
        return standing

    def _described(self) -> Json:
        order, builder = self._order, self._builder
        return {
            "builder": builder.name,
            "harness_version": builder.harness_version,
            "builder_llm": order.builder_llm,
            "builder_effort": order.model and order.model.settings.get("reasoning_effort"),
            "brief": self._store.about("brief"),
            "limits": {
                "seconds": order.build_seconds,
                "cost": order.max_build_cost,
                "cpus": order.build_cpus,
                "memory_gib": order.build_memory,
            },
            "sealed": builder.is_sealed and self._rig.sandbox.name != "none",
        }

    def _bug(self, error: Exception) -> None:
        self._say(f"Warning: a callback failed: {type(error).__name__}: {error}")


def _over(why: str) -> Refusal:
    return Refusal(400, "build_over", why)  # the status that fewest harnesses retry
