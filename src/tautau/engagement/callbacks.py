"""What a builder can ask of the host: the API on sample records, its own tests, and submitting."""

import asyncio
import base64
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from tautau.engagement.client_api import ClientApi
from tautau.engagement.host import Refusal, Reply, Request
from tautau.engagement.scenarios import Scenario, play, read_scenarios
from tautau.engagement.submission import Rig
from tautau.engagement.workspace import SUBMISSION, WORKSPACE, freeze
from tautau.errors import InputError
from tautau.evaluation.settings import Settings
from tautau.files import validate
from tautau.models.client import Client
from tautau.runs.schedule import run_all
from tautau.runs.store import Store
from tautau.world.data import Json

PREFIX = "/callbacks/"
MOST_SCENARIOS = 500  # in one call
MOST_PAID_SCENARIOS = 500  # in one build: those that call a model


class Callbacks:
    def __init__(self, rig: Rig, store: Store, settings: Settings, client: Client) -> None:
        self._rig, self._store, self._settings, self._client = rig, store, settings, client
        self._workspace, self._submission = store.folder / WORKSPACE, store.folder / SUBMISSION
        self.samples = rig.domain.samples()
        self._env = rig.domain.environment(self.samples.tables)
        self._testing = asyncio.Lock()
        self._paid = 0
        self.api = ClientApi(
            rig.operations, lambda: rig.contract, lambda *call: self._env.call(*call)
        )
        self.submitted = asyncio.Event()
        self.scenarios_run = 0

    async def __call__(self, request: Request) -> Reply:
        actions = {"test": self._test, "reset": self._reset, "submit": self._submit}
        action = actions.get(request.path.removeprefix(PREFIX))
        if action is None or request.method != "POST":
            raise Refusal(404, "operation_not_found", f"The callbacks are: {', '.join(actions)}")
        try:
            return Reply(200, await action(request.body()))
        except InputError as error:
            message = str(error).replace(str(self._workspace), "workspace")
            raise Refusal(400, "invalid_request", message) from None

    async def _reset(self, _: Json) -> Json:
        self._env = self._rig.domain.environment(self.samples.tables)
        return {"message": "The sample records are as they were."}

    async def _submit(self, _: Json) -> Json:
        if self.submitted.is_set():
            raise InputError("The workspace has been submitted already.")
        freeze(self._workspace, self._submission)
        self.submitted.set()
        return {"message": "Submitted. The build is over."}

    async def _test(self, body: Json) -> Json:
        scenarios = self._scenarios(validate(dict[str, str], body.get("files"), "files"))
        results: dict[int, Json] = {}
        async with self._testing:
            if self._paid >= MOST_PAID_SCENARIOS:
                raise InputError(
                    f"This build has used its {MOST_PAID_SCENARIOS} tests with models."
                )
            with tempfile.TemporaryDirectory(prefix="tautau-") as scratch:
                freeze(self._workspace, copy := Path(scratch, "submission"))
                await self._rig.compile(copy)
                agent, domain = partial(self._rig.seat, copy), self._rig.domain

                async def work(index: int) -> bool:
                    results[index], usage = await play(
                        scenarios[index],
                        agent,
                        domain,
                        self.samples.tables,
                        self._settings,
                        self._client,
                    )
                    self.scenarios_run += 1
                    self._paid += bool(usage)
                    for each in usage:
                        self._store.spend(replace(each, role="builder's tests"))
                    return not self.submitted.is_set()

                await run_all(range(len(scenarios)), work, self._settings.max_concurrency)
        return {"results": [results[index] for index in sorted(results)]}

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
