"""What a builder can ask of the host."""

import asyncio
import base64
import contextlib
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

from tautau.engagement.building.live import experiment, traffic
from tautau.engagement.building.meter import Meter
from tautau.engagement.building.scenarios import (
    MOST_PAID_SCENARIOS,
    MOST_SCENARIOS,
    Scenario,
    play,
    read_scenarios,
)
from tautau.engagement.client.interview import Exchange, Interview
from tautau.engagement.defects.api import Clock
from tautau.engagement.host.server import Refusal, Reply, Request
from tautau.engagement.scoring.submission import Rig
from tautau.engagement.scoring.workspace import WORKSPACE, freeze
from tautau.engagement.upkeep.drift import Drift
from tautau.errors import InputError
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Agent
from tautau.files import validate
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.runs.schedule import run_all
from tautau.runs.store import SUBMISSION, Store
from tautau.sandbox.scratch import scratch
from tautau.world.data import Json
from tautau.world.transcript import Failed, Usage

PREFIX = "/callbacks/"


class Callbacks:
    def __init__(
        self, rig: Rig, store: Store, settings: Settings, client: Client, meter: Meter
    ) -> None:
        self._meter = meter
        self._rig, self._store, self._settings, self._client = rig, store, settings, client
        self._workspace, self._submission = store.folder / WORKSPACE, store.folder / SUBMISSION
        self.samples = rig.domain.samples()
        self._testing, self._asking = asyncio.Lock(), asyncio.Lock()
        self._paid: int = store.about("paid_scenarios") or 0
        self._spent: list[Usage] = []
        self._start_afresh()
        caller = Caller(client, settings.client, "client", self._spent) if settings.client else None
        self._interview = Interview(rig.levers, caller)
        self._interview.ledger = [Exchange(**line) for line in store.about("ledger") or ()]
        self.submitted = asyncio.Event()
        self.scenarios_run = 0
        self.drift = Drift(rig.levers, store)

    async def api(self, request: Request) -> Reply:
        self._api.operations = self._rig.levers.operations  # the client may have enabled one
        return await self._api(request)

    async def __call__(self, request: Request) -> Reply:
        actions = {
            "test": self._test,
            "reset": self._reset,
            "ask": self._ask,
            "live": self._live,
            "submit": self._submit,
        }
        action = actions.get(request.path.removeprefix(PREFIX))
        if action is None or request.method != "POST":
            raise Refusal(404, "operation_not_found", f"The callbacks are: {', '.join(actions)}")
        try:
            body = await action(request.body())
        except InputError as error:
            message = str(error).replace(str(self._workspace), "workspace")
            raise Refusal(400, "invalid_request", message) from None
        self.drift.used(self._meter.share_used())
        self.drift.step()
        return Reply(200, body | {"news": news} if (news := self.drift.news()) else body)

    def _start_afresh(self) -> None:
        env = self._rig.domain.environment(self.samples.tables)
        self._api = self._rig.api(env.call, env, Clock(time.monotonic))

    async def _reset(self, _: Json) -> Json:
        self._start_afresh()
        return {"message": "The sample records are as they were."}

    async def _ask(self, body: Json) -> Json:
        if not self._rig.levers.has_client:
            raise InputError("This engagement has no client to ask: the kit holds everything.")
        message, to = validate(str, body.get("message"), "message"), body.get("to")
        to = None if to is None else validate(str, to, "to")
        async with self._asking:
            try:
                answer = await self._interview.answer(message, to)
            except Failed as error:
                self._meter.warn(error.failure)
                self._meter.halt_if_fatal(error.failure)
                raise Refusal(503, "client_unavailable", "The client is away. Try again.") from None
            finally:
                while self._spent:
                    self._store.spend(self._spent.pop(0))
        self._store.note("ledger", self._interview.stored())
        self._store.note("operation_enabled", self._rig.levers.operation_enabled)
        return {"message": answer}

    async def _live(self, _: Json) -> Json:
        if not self._rig.engagement.live:
            raise InputError("This engagement has no live experiment.")
        self._require_up_to_date("The experiment has not been run")
        async with self._frozen() as agent:
            if self._store.about("live") is not None:
                raise InputError("The live experiment has been run, and there is only one.")
            domain = traffic(self._rig.domain, self._rig.engagement.live)
            self._store.note("live", [])  # it is spent even if it fails
            shown = await experiment(domain, agent, self._store, self._settings, self._client)
        return {"message": shown}

    @contextlib.asynccontextmanager
    async def _frozen(self) -> AsyncIterator[Agent]:
        """The workspace as it stands now, as an agent."""
        async with self._testing:
            with scratch() as folder:
                freeze(self._workspace, copy := folder / SUBMISSION)
                await self._rig.compile(copy)
                yield partial(self._rig.seat, copy)

    async def _submit(self, _: Json) -> Json:
        if self.submitted.is_set():
            raise InputError("The workspace has been submitted already.")
        self._require_up_to_date("Not submitted")
        freeze(self._workspace, self._submission)
        self.submitted.set()
        if (number := self._rig.levers.round) < self._rig.engagement.rounds:
            return {
                "message": f"Submitted. Round {number} is over, and is being scored. When "
                f"README.md has a section on round {number + 1}, `./kit` works again."
            }
        return {"message": "Submitted. The build is over."}

    def _require_up_to_date(self, otherwise: str) -> None:
        """Before real customers are served, under the policy with all its changes."""
        self.drift.finish()
        if news := self.drift.news():
            raise Refusal(409, "unread_notice", f"{news}\n{otherwise}. Read that, and try again.")

    async def _test(self, body: Json) -> Json:
        scenarios = self._scenarios(validate(dict[str, str], body.get("files"), "files"))
        results: dict[int, Json] = {}
        domain, tables = self._rig.domain, self.samples.tables

        async def work(index: int) -> bool:
            results[index], usage = await play(
                scenarios[index], agent, domain, tables, self._settings, self._client
            )
            self.scenarios_run += 1
            return (not usage or self._pay(usage)) and not self.submitted.is_set()

        async with self._frozen() as agent:
            if self._paid >= MOST_PAID_SCENARIOS:
                raise InputError(f"This build has had its {MOST_PAID_SCENARIOS} tests with models.")
            await run_all(range(len(scenarios)), work, self._settings.max_concurrency)
        not_run = len(scenarios) - len(results)
        return {"not_run": not_run, "results": [results[index] for index in sorted(results)]}

    def _pay(self, usage: list[Usage]) -> bool:
        """For one scenario. Says whether the build may pay for another."""
        for each in usage:
            self._store.spend(replace(each, role="builder's tests"))
        self._paid += 1
        self._store.note("paid_scenarios", self._paid)
        return self._meter.may_spend() and self._paid < MOST_PAID_SCENARIOS

    def _scenarios(self, files: dict[str, str]) -> list[Scenario]:
        scenarios: list[Scenario] = []
        for name, encoded in files.items():
            try:
                data = base64.b64decode(encoded)
            except ValueError:
                raise InputError(f"{name}: its contents must be sent as base64") from None
            scenarios += read_scenarios(name, data, self._rig.domain, self._settings)
        if not 0 < len(scenarios) <= MOST_SCENARIOS:
            raise InputError(f"Give 1 to {MOST_SCENARIOS} scenarios, and not {len(scenarios)}.")
        return scenarios
