"""A submission as an agent: a fresh sealed process for each conversation."""

import asyncio
import contextlib
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import tautau_sdk
from tautau.dialogue.conversation import Player
from tautau.engagement.defects.api import Clock, DefectiveApi
from tautau.engagement.engagement import Engagement
from tautau.engagement.host import gateway
from tautau.engagement.host.client_api import ClientApi
from tautau.engagement.host.gateway import Gateway
from tautau.engagement.host.server import Refusal, Reply, Request, Service, serve
from tautau.engagement.levers import Levers
from tautau.evaluation.trial import Trial
from tautau.sandbox.base import Job, Mount, Sandbox
from tautau.sandbox.process import Process
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.environment import Environment, Result
from tautau.world.messages import Call, Message
from tautau.world.transcript import Failed, Failure

TURN_SECONDS = 60.0  # of the agent's own time: waiting for a model does not count
START_SECONDS = 120.0
CALLS_IN_A_TURN = {"model": 32, "API": 256}
LONGEST_REPLY = 20_000  # characters
MOST_OUTPUT = 2**20  # bytes printed in a conversation
KEPT_OUTPUT = 2**14

SDK = Mount(Path(tautau_sdk.__file__).parent, "/opt/tautau/tautau_sdk")
# Importing is most of a short conversation's cost. It leaves little garbage to look for.
_RUNNER = "import gc; gc.set_threshold(20_000); from tautau_sdk.runner import main; main()"


@dataclass
class Rig:
    """What it takes to run any submission for an engagement."""

    domain: Domain
    engagement: Engagement
    sandbox: Sandbox
    turn_seconds: float = TURN_SECONDS

    @cached_property
    def levers(self) -> Levers:
        return Levers(self.engagement, self.domain)

    def api(
        self, call: Callable[[str, Json], Result], env: Environment, clock: Clock
    ) -> DefectiveApi:
        levers = self.levers
        plain = ClientApi(levers.operations, lambda: levers.contract, call)
        return DefectiveApi(plain, env.call, levers.defects, levers.draw.under("defects"), clock)

    async def compile(self, folder: Path) -> None:
        """Once here, or else every conversation would. Parsing outside code is done sealed too."""
        mount = Mount(folder.resolve(), "/submission", writable=True)
        argv = [self.sandbox.python, *"-I -S -m compileall -qq".split(), self.sandbox.place(mount)]
        async with self.sandbox.run(Job(argv, "/", [mount]), lambda _: None) as process:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), self.turn_seconds)

    @contextlib.asynccontextmanager
    async def seat(self, folder: Path, trial: Trial) -> AsyncIterator[Player]:
        agent = _Sealed(self, trial)
        api = self.api(agent.call, trial.conversation.env, agent.clock)
        services = {
            gateway.PREFIX: agent.metered("model", agent.gateway),
            "": agent.metered("API", api),
        }
        try:
            async with serve(services, agent.abort) as host:
                root = Mount(folder.resolve(), "/submission")
                job = Job(
                    argv=[self.sandbox.python, *"-s -S -P -B -u -c".split(), _RUNNER],
                    cwd=self.sandbox.place(root),
                    mounts=[root, SDK, host.mount],
                    env={
                        "PYTHONPATH": str(Path(self.sandbox.place(SDK)).parent),
                        "PYTHONHASHSEED": "0",
                    },
                )
                async with self.sandbox.run(job, agent.printed) as process:
                    await agent.start(process, host.address(self.sandbox))
                    yield agent
                    agent.own_up_to_timeout()
        finally:
            trial.output, messages = agent.output(), trial.conversation.messages
            if api.notes and messages:
                messages[-1] = replace(messages[-1], notes=messages[-1].notes | api.notes)


class _Sealed:
    """The host's end of one running submission."""

    def __init__(self, rig: Rig, trial: Trial) -> None:
        self._rig, self._conversation = rig, trial.conversation
        self.gateway = Gateway(
            trial.client,
            rig.engagement.menu,
            "agent",
            trial.usage.append,
            lambda f: self.abort(Failed(f)),
        )
        self._aborted: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self.clock = Clock()
        self._calls: Counter[str] = Counter()
        self._printed, self._tail = 0, b""

    async def start(self, process: Process, address: str) -> None:
        self._process = process
        routes = self._rig.levers.routes(listed=True)
        menu, seconds = list(self._rig.engagement.menu.models), self._rig.turn_seconds
        seconds = min(seconds, self._conversation.limits.seconds or seconds)
        self._send(address=address, routes=routes, menu=menu, seconds=seconds)
        try:
            await self._receive(START_SECONDS)
        except Failed as error:  # none of the submission's code has run yet
            problem = f"the sandbox did not start: {error}"
            raise Failed(Failure("harness", problem, self.output())) from None
        await self._receive(seconds)

    async def respond(self, seen: Sequence[Message]) -> Message:
        heard = next(message for message in reversed(seen) if message.by == "user")
        self._calls.clear()
        self.clock.turn()
        self._send(text=heard.words, data=heard.data, last=heard.stops)
        reply = await self._receive(self._rig.turn_seconds)
        text, ask = reply.get("text"), reply.get("ask")
        if not isinstance(text, str) or not (text.strip() or heard.stops):
            raise _fault("its reply has no text")
        if len(text) > LONGEST_REPLY:
            raise _fault(f"its reply is longer than {LONGEST_REPLY:,} characters")
        if not isinstance(ask, list) or not all(isinstance(name, str) for name in ask):
            raise _fault("its reply's ask is not a list of names")
        return Message("agent", text, data={"ask": ask} if ask else None)

    def call(self, name: str, arguments: Json) -> Result:
        call = Call(f"call_{len(self._conversation.messages)}", name, arguments)
        return self._conversation.act(Message("agent", calls=(call,)))[0]

    def metered(self, kind: str, service: Service) -> Service:
        async def limited(request: Request) -> Reply:
            self._calls[kind] += 1
            if self._calls[kind] > CALLS_IN_A_TURN[kind]:
                self.abort(_fault(f"it made over {CALLS_IN_A_TURN[kind]} {kind} calls in one turn"))
            if self._aborted.done() or self._conversation.ended:
                raise Refusal(409, "conversation_ended", "The conversation is over")
            return await service(request)

        return limited

    def abort(self, error: Exception) -> None:
        """The first cause stands: an agent that crashes on a provider's outage is not at fault."""
        if not self._aborted.done():
            self._aborted.set_result(error)

    def own_up_to_timeout(self) -> None:
        """The run's time limit is the agent's fault if it struck while the agent was busy."""
        conversation = self._conversation
        if (conversation.ended, conversation.turn) == (
            "timeout",
            "agent",
        ) and not self.gateway.is_waiting:
            problem = f"it was still busy when the {conversation.limits.seconds:g} s ran out"
            conversation.fail(Failed(Failure("agent", problem), "timeout"))

    def printed(self, data: bytes) -> None:
        self._printed += len(data)
        self._tail = (self._tail + data)[-KEPT_OUTPUT:]
        if self._printed > MOST_OUTPUT:
            self.abort(_fault(f"it printed more than {MOST_OUTPUT // 2**20} MiB"))

    def output(self) -> str:
        cut = f"[{self._printed - KEPT_OUTPUT:,} bytes left out]\n" * (self._printed > KEPT_OUTPUT)
        return cut + self._tail.decode(errors="replace")

    def _send(self, **fields: Any) -> None:
        self._process.writer.write(json.dumps(fields).encode() + b"\n")

    async def _receive(self, seconds: float) -> Json:
        began = time.monotonic() - self.gateway.waited
        reading = asyncio.ensure_future(self._read())
        racing: list[asyncio.Future[Any]] = [reading, self._aborted]
        try:
            while not reading.done() and not self._aborted.done():
                left = seconds - (time.monotonic() - self.gateway.waited - began)
                if left <= 0:
                    raise _fault(f"it did not answer within {seconds:g} s")
                await asyncio.wait(racing, timeout=max(left, 0.05), return_when="FIRST_COMPLETED")
        finally:
            reading.cancel()
        outcome = self._aborted.result() if self._aborted.done() else reading.result()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _read(self) -> Json | Failed:
        try:
            line = await self._process.reader.readline()
        except ValueError:
            return _fault("its reply is larger than 1 MiB")
        except ConnectionError:
            line = b""
        if not line:
            return _fault(f"its process ended with status {await self._process.wait()}")
        try:
            reply = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            return _fault("it wrote to the runner's channel")
        return _fault(str(reply["error"]), str(reply.get("detail"))) if "error" in reply else reply


def _fault(problem: str, detail: str = "") -> Failed:
    return Failed(Failure("agent", problem, detail))
