"""Episodes: conversations in which the caller plays one side, a message at a time."""

import asyncio
import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from tautau.adapters.ledger import Ledger
from tautau.adapters.supply import ENDLESS, Split, pinned, supply_for, usual_split
from tautau.dialogue.conversation import HANGS_UP, Conversation, Player
from tautau.dialogue.model_players import ModelPlayer
from tautau.errors import InputError, Ungradable, described, unknown
from tautau.evaluation.agents import brief_for, chat_agent
from tautau.evaluation.examiner import trial_seeds
from tautau.evaluation.settings import HUMAN, OUTSIDE, USUAL_AGENT, Settings
from tautau.evaluation.trial import Trial
from tautau.evaluation.verdicts import graded, judge_need
from tautau.files import validate
from tautau.grading.verdict import Verdict
from tautau.models.caller import Caller
from tautau.models.chat import from_wire, to_wire
from tautau.models.client import Client
from tautau.models.model import Model
from tautau.runs.store import Attempt
from tautau.world.data import Json, thaw
from tautau.world.domain import Domain
from tautau.world.messages import STOP, Call, Message, Side
from tautau.world.tasks import Task
from tautau.world.tools import Tool
from tautau.world.transcript import Failed, Failure, Transcript, Usage, exchanges

Action = str | Mapping[str, Any] | Any
"""Words, or an assistant message of Chat Completions: a dict, or an SDK's object."""

SIDES: dict[str, Side] = {"agent": "agent", "customer": "user"}
OPTIONS = frozenset(
    "data_dir task_ids num_tasks retrieval_config retrieval_config_kwargs verbosity no_policy "
    "wording agent_llm agent_llm_args user_llm user_llm_args judge_llm judge_llm_args plain "
    "max_steps max_errors retry_delay enforce_communication_protocol provider_limit".split()
)


@dataclass(frozen=True)
class Step:
    """What came of a move. There is no reward before the end, and none after a failure that is
    not the agent's: that is never a 0."""

    messages: list[Json]  # the answers: tool results, or the other side's words
    done: bool = False
    reward: float | None = None
    parts: dict[str, float] = field(default_factory=dict)
    ended: str | None = None
    failure: Failure | None = None


class AsyncEpisodes:
    """A source of episodes. docs/rl.md describes the arguments."""

    def __init__(
        self,
        domain: str | Sequence[str],
        *,
        split: str | None = None,
        hold_out: Collection[str] = (),
        side: str = "agent",
        solo: bool = False,
        tools_only: bool = False,
        seed: int | None = None,
        out: str | Path | None = None,
        **options: Any,
    ) -> None:
        for name in sorted(options.keys() - OPTIONS):
            raise unknown("option", name, sorted(OPTIONS))
        if side not in SIDES:
            raise unknown("side", side, SIDES)
        names, held = pinned(domain), [hold_out] if isinstance(hold_out, str) else sorted(hold_out)
        self.side = SIDES[side]
        user = "dummy_user" if solo else HUMAN if tools_only else "user_simulator"
        self.settings = _settings(names[0], split or usual_split(names), self.side, user, options)
        self.supply = supply_for(names, self.settings, held)
        if isinstance(supply := self.supply, Split):
            # Without a customer there may be no model, and a task that needs a judge says so.
            self._models = self.settings.models(supply.domain, [] if tools_only else supply.tasks)
        else:
            self._models = self.settings.models(supply.get(supply.id_at(0))[0], [])
        self.wording, self._draws = self.settings.words(), random.Random(seed)
        self._usual_seed, stream = trial_seeds(self.settings)[0], {"of": names, "hold_out": held}
        self.ledger = Ledger(Path(out), self.settings, supply, stream) if out else None
        self._client: Client | None = None
        self._connecting = asyncio.Lock()

    @property
    def size(self) -> int | None:
        """The number of tasks, or None if they are endless."""
        return self.supply.size

    def task_id(self, number: int) -> str:
        return self.supply.id_at(number)

    async def reset(self, task_id: str | None = None, *, seed: int | None = None) -> "AsyncEpisode":
        """A new episode, at the caller's first turn. `seed` draws the task, if none is named, and
        goes to the models."""
        if task_id is None:
            draws = self._draws if seed is None else random.Random(seed)
            task_id = self.task_id(draws.randrange(self.size or ENDLESS))
        domain, task = self.supply.get(task_id := str(task_id))
        seed = self._usual_seed if seed is None else seed
        episode = AsyncEpisode(self, await self.connected(), domain, task, task_id, seed)
        await episode._go_on()
        return episode

    async def grade(
        self, domain: Domain, task: Task, transcript: Transcript, usage: list[Usage]
    ) -> Verdict:
        """A ruling that cannot change the reward is paid for only if a judge was named."""
        settings, judge = self.settings, None
        if settings.judge and (settings.judge_llm or judge_need(task) == "official"):
            judge = Caller(
                await self.connected(), settings.judge, "judge", usage, None, self.wording
            )
        return await graded(lambda: domain, task, transcript, judge)

    def connect(self) -> Client:
        """A harness that calls the models itself gives its own."""
        return self.settings.connect()

    async def connected(self) -> Client:
        async with self._connecting:
            if self._client is None:
                client = await self.connect().__aenter__()
                try:
                    await client.check(self._models)
                except BaseException:
                    await client.__aexit__()
                    raise
                self._client = client
            return self._client

    async def close(self) -> None:
        if self.ledger:
            self.ledger.close()
        client, self._client = self._client, None
        if client:
            await client.__aexit__()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _settings(domain: str, split: str, side: Side, user: str, options: Json) -> Settings:
    given = {name: value for name, value in options.items() if value is not None}
    if "data_dir" in given:
        given["data_dir"] = str(Path(given["data_dir"]).expanduser().absolute())
    if side == "user":
        if user != "user_simulator" or "agent_llm" not in given:
            raise InputError("To play the customer, give agent_llm, and leave solo off.")
        given |= {"agent_kind": USUAL_AGENT, "user_kind": HUMAN, "user_llm": None}
        if "judge_llm" not in given:  # the agent's is the only model at hand
            given |= {
                "judge_llm": given["agent_llm"],
                "judge_llm_args": given.get("agent_llm_args"),
            }
    else:
        given |= {"agent_kind": OUTSIDE, "user_kind": user}
    return validate(Settings, {**given, "domain": domain, "task_split_name": split}, "Episodes")


class AsyncEpisode:
    def __init__(
        self,
        source: AsyncEpisodes,
        client: Client,
        domain: Domain,
        task: Task,
        task_id: str,
        seed: int,
    ) -> None:
        self.task_id, self.domain, self.task, self.side = task_id, domain, task, source.side
        self._source, settings = source, source.settings
        self.conversation = Conversation(domain.start(task), settings.limits(domain), task.history)
        self._trial = trial = Trial(
            domain,
            client.for_trial(None),
            self.conversation,
            seed,
            wording=source.wording,
            brief=brief_for(task, settings, source.wording),
        )
        self.policy = "" if settings.no_policy else domain.policy_for(task)
        self._other: Player | None = None
        if self.side == "user":
            self._other = self.model_for("agent", settings.agent)
        elif settings.user_kind == "user_simulator":
            self._other = trial.customer(task, settings)
        self._history: list[Json] = []
        self._shown, self._moving = 0, asyncio.Lock()
        self._attempt: Attempt | None = None  # in the ledger
        self.last = Step([])
        self.verdict: Verdict | None = None  # its findings give the gold away

    @property
    def messages(self) -> list[Json]:
        """The next request's messages, from the system prompt on. They are only ever added to."""
        copies: list[Json] = thaw([*self._opening["messages"], *self._history])
        return copies

    @property
    def tools(self) -> list[Json]:
        copies: list[Json] = thaw(self._opening.get("tools", []))
        return copies

    @property
    def done(self) -> bool:
        return self.last.done

    @property
    def reward(self) -> float | None:
        return self.last.reward

    @property
    def usage(self) -> list[Usage]:
        return self._trial.usage

    @property
    def transcript(self) -> Transcript:
        """Once it has ended."""
        return self._trial.transcript(self.task_id, 0)

    async def step(self, action: Action) -> Step:
        if isinstance(action, str):
            action = {"content": action}
        elif hasattr(action, "model_dump"):
            action = action.model_dump(exclude_none=True)
        if not isinstance(action, Mapping) or action.get("role", "assistant") != "assistant":
            raise InputError("A step takes words, or a message whose role is assistant.")
        written = {"role": "assistant", **thaw(dict(action))}
        async with self._moving:
            message = from_wire(written, self.side, len(self.conversation.seen[self.side]))
            if isinstance(calls := written.get("tool_calls"), list):
                for each, call in zip(calls, message.calls, strict=False):
                    if isinstance(each, dict):
                        each["id"] = call.id  # it may have come without one
            return await self._move(message, written)

    async def say(self, message: Message) -> Step:
        async with self._moving:
            return await self._move(message, to_wire([message], self.side)[0])

    async def call(self, name: str, arguments: Json) -> Message | None:
        """One tool call as a move of its own. None if the episode ended without an answer."""
        async with self._moving:
            if self.conversation.ended:
                return None
            call = Call(f"call_{len(self.conversation.messages)}", name, arguments)
            message = Message(self.side, calls=(call,))
            await self._move(message, to_wire([message], self.side)[0])
            return self.conversation.answer_to(call)

    async def stop(self) -> Step:
        """Hang up. The episode is graded as it stands."""
        return await self.say(Message(self.side, STOP, notes={HANGS_UP: True}))

    async def fail(self, failure: Failure, ended: str | None = None) -> Step:
        """End it on the caller's side, as when its model is down or its context is full."""
        async with self._moving:
            if self.done:
                return self.last
            if not self.conversation.ended:
                self.conversation.fail(Failed(failure, ended))
            return await self._go_on()

    async def fork(self) -> "AsyncEpisode":
        """A twin that goes its own way from here. No model is called, and no search is repeated."""
        async with self._moving:
            self._require_open()
            trial, said = self._trial, self.conversation.messages
            twin = AsyncEpisode(
                self._source, trial.client, self.domain, self.task, self.task_id, trial.seed
            )
            talk = twin.conversation
            for _, call, result in exchanges(said):
                if talk.env.is_slow(call, result.by):
                    talk.recall(call, result)
            while len(talk.messages) < len(said):
                message = said[len(talk.messages)]
                if message.by != self.side and not isinstance(twin._other, ModelPlayer | None):
                    await twin._other.respond(talk.seen[message.by])  # a script keeps its place
                talk.turn = message.by
                talk.say(replace(message, notes=dict(message.notes)))
            talk.turn = self.side
            twin._history, twin._shown, twin.last = list(self._history), self._shown, self.last
            return twin

    def tools_of(self, side: Side) -> list[Tool]:
        """A task may give its customer only some of them, or none."""
        if side == "user":
            return self._trial.customer_tools(self.task)
        return self.conversation.env.tools(side)

    def model_for(self, side: Side, model: Model | None = None) -> ModelPlayer:
        """The player that `tautau run` would seat. With no model it serves for its prompt."""
        model, trial = model or Model(OUTSIDE), self._trial
        if side == "agent":
            return chat_agent(trial, trial.caller(model, "agent"), self.policy)
        return trial.model_customer(self.task, self._source.settings, model)

    @cached_property
    def _opening(self) -> Json:
        return self.model_for(self.side).request([])

    def _require_open(self) -> None:
        if self.conversation.ended:
            raise InputError(f"The episode has ended ({self.conversation.ended}). Start another.")

    async def _move(self, message: Message, written: Json) -> Step:
        self._require_open()
        talk = self.conversation
        self._history.append(written)
        try:
            if not (message.calls or message.text.strip() or talk.customer_left):
                owner = Failure("agent" if self.side == "agent" else "customer", "an empty message")
                raise Failed(owner)
            await talk.wait_for(message)
            self._shown += 1  # the caller has its own message, as it wrote it
            talk.say(message)
        except Exception as error:
            talk.fail(error)
        except asyncio.CancelledError:
            talk.fail(Failed(Failure("harness", "a step was cancelled")))
            raise
        return await self._go_on()

    async def _go_on(self) -> Step:
        """To the caller's next turn, or to the verdict."""
        talk = self.conversation
        try:
            while self._other and not talk.ended and talk.turn != self.side:
                await talk.step({talk.turn: self._other})
            talk.turn = self.side  # with nobody there, it is always the caller's
        except Exception as error:
            talk.fail(error)
        except asyncio.CancelledError:
            talk.fail(Failed(Failure("harness", "a step was cancelled")))
            raise
        news = to_wire(talk.seen[self.side][self._shown :], self.side)
        self._history += news
        self._shown = len(talk.seen[self.side])
        self.last = await self._conclude(thaw(news)) if talk.ended else Step(thaw(news))
        return self.last

    async def _conclude(self, news: list[Json]) -> Step:
        transcript, ledger = self.transcript, self._source.ledger
        if ledger and not self._attempt:  # it is there already if its grading was cancelled
            self._attempt = ledger.add(self.task, transcript)
        trouble = await self._grade(transcript) if transcript.gradable else None
        if ledger and (attempt := self._attempt):
            attempt.verdict, attempt.grading_failure = self.verdict, trouble
            attempt.usage = list(self.usage)
            ledger.update(attempt)
        reward, parts = (self.verdict.reward, self.verdict.parts) if self.verdict else (None, {})
        return Step(
            news, True, reward, dict(parts), transcript.ended, trouble or transcript.failure
        )

    async def _grade(self, transcript: Transcript) -> Failure | None:
        try:
            self.verdict = await self._source.grade(self.domain, self.task, transcript, self.usage)
        except Failed as error:
            return error.failure
        except Ungradable as error:
            return Failure("harness", str(error))
        except Exception as error:
            return Failure("harness", f"the grader raised {described(error)}")
        return None
