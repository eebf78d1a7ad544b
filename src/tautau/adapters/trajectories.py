"""A run's conversations for other tools: ATIF files, and chat JSONL for fine-tuning."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from itertools import dropwhile
from pathlib import Path
from typing import cast
from urllib.parse import quote

import tautau
from tautau.adapters.supply import supply_for
from tautau.dialogue.conversation import Conversation
from tautau.errors import InputError
from tautau.evaluation.agents import brief_for, chat_agent
from tautau.evaluation.run import stored_domain, stored_settings
from tautau.evaluation.settings import Settings
from tautau.evaluation.tally import total
from tautau.evaluation.trial import Trial
from tautau.files import appearing
from tautau.models.chat import to_wire
from tautau.models.client import Client
from tautau.models.model import Model
from tautau.runs.stats import succeeded
from tautau.runs.store import Attempt, Store, require_free
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.messages import Message
from tautau.world.tasks import Task
from tautau.world.transcript import Transcript

ATIF = "ATIF-v1.8"
VERSION = 1  # of what we add to either format


@dataclass(frozen=True)
class _Held:
    attempt: Attempt
    transcript: Transcript
    system: Json  # the prompt and the tools that tautau's model agent gets for the task
    tools: list[Json]
    settings: Settings

    @property
    def about(self) -> Json:
        verdict = self.attempt.verdict
        return {
            "version": VERSION,
            "task_id": self.attempt.task_id,
            "trial": self.attempt.trial,
            "ended": self.attempt.ended,
            "reward": verdict and verdict.reward,
            "parts": verdict and verdict.parts,
        }


def _held(store: Store, passed: bool, data_dir: Path | None) -> Iterator[_Held]:
    settings = stored_settings(store, data_dir=data_dir and str(data_dir.absolute()))
    find, wording = _finder(store, settings), settings.words()
    for attempt in store.latest().values():
        if passed and not (attempt.verdict and succeeded(attempt.verdict.reward)):
            continue
        domain, task = find(attempt.task_id)
        talk = Conversation(domain.start(task), settings.limits(domain), task.history)
        brief = brief_for(task, settings, wording)
        trial = Trial(domain, cast(Client, None), talk, 0, wording=wording, brief=brief)
        policy = "" if settings.no_policy else domain.policy_for(task)
        opening = chat_agent(trial, trial.caller(Model(""), "agent"), policy).request([])
        system, tools = opening["messages"][0], opening.get("tools", [])
        yield _Held(attempt, store.transcript(attempt), system, tools, settings)


def _finder(store: Store, settings: Settings) -> Callable[[str], tuple[Domain, Task]]:
    if stream := store.about("stream"):
        supply = supply_for(stream["of"], settings, stream["hold_out"])

        def find(name: str) -> tuple[Domain, Task]:
            domain, task = supply.get(name)
            if (kept := store.task(name)) is None or kept.gold != task.gold:
                raise InputError(f"{domain.name} has changed since {store.folder} was made.")
            return domain, task

        return find
    # A results file has no digest to hold the domain to.
    domain = stored_domain(store, settings) if store.about("tautau") else settings.load_domain()
    return lambda name: (domain, domain.task(name))


def write_chat(store: Store, target: Path, passed: bool, data_dir: Path | None = None) -> int:
    """The agent's side of each graded conversation, up to its last message. Returns how many."""
    if target.exists():
        raise InputError(f"{target} exists. Choose another name.")
    count = 0
    try:
        with appearing(target) as partial, partial.open("w", encoding="utf-8") as file:
            for held in _held(store, passed, data_dir):
                if held.attempt.verdict and (messages := _chat(held.transcript.messages)):
                    line = {"messages": [held.system, *messages], "tools": held.tools}
                    file.write(json.dumps(line | {"metadata": held.about}) + "\n")
                    count += 1
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}") from error
    return count


def _chat(messages: list[Message]) -> list[Json]:
    seen = [m for m in messages if m.by == "agent" or m.is_speech]
    wire = to_wire(seen, "agent")
    wire = list(dropwhile(lambda m: m["role"] != "assistant" or _is_empty(m), reversed(wire)))[::-1]
    is_bare_greeting = len(wire) == 1 and "tool_calls" not in wire[0]
    return [] if is_bare_greeting else wire


def _is_empty(message: Json) -> bool:
    return not (message.get("content") or message.get("tool_calls"))


def write_atif(store: Store, target: Path, passed: bool, data_dir: Path | None = None) -> int:
    """TASK__TRIAL/agent/trajectory.json for each conversation, as in a job of Harbor's."""
    require_free(target)
    count = 0
    try:
        target.mkdir(parents=True, exist_ok=True)
        for count, held in enumerate(_held(store, passed, data_dir), 1):
            name = quote(held.attempt.task_id, safe="")
            name = name if len(name) <= 200 else f"{name[:200]}-{count}"
            path = target / f"{name}__{held.attempt.trial}" / "agent" / "trajectory.json"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(_trajectory(held, store), indent=1), encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}") from error
    return count


def _trajectory(held: _Held, store: Store) -> Json:
    began = datetime.fromtimestamp(held.transcript.started, UTC).isoformat()
    steps: list[Json] = [{"source": "system", "message": held.system["content"]}]
    steps[0] |= {"timestamp": began} if held.transcript.started else {}
    for message in held.transcript.messages:
        if message.answers is None:
            steps.append(_step(message))
        else:
            result = {"source_call_id": message.answers, "content": message.text}
            holder = steps[-1] if message.by == "agent" else steps[-1]["extra"]
            holder.setdefault("observation", {"results": []})["results"].append(result)
    own = [usage for usage in held.attempt.usage if usage.role == "agent"]
    totals = {
        "total_prompt_tokens": total(usage.input_tokens for usage in own),
        "total_completion_tokens": total(usage.output_tokens for usage in own),
        "total_cost_usd": total(usage.cost for usage in own),
    }
    name = "submission" if store.about("engagement") else held.settings.agent_kind
    agent = {"name": name, "version": store.about("tautau") or tautau.__version__}
    failure = held.attempt.grading_failure or held.attempt.failure
    about = {**held.about, "domain": store.about("domain")["name"]}
    return {
        "schema_version": ATIF,
        "session_id": f"{held.attempt.task_id}/{held.attempt.trial}",
        "agent": {**agent, "model_name": held.settings.agent_llm, "tool_definitions": held.tools},
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        "final_metrics": {"total_steps": len(steps), **(totals if own else {})},
        "extra": {"tautau": {**about, "failure": failure and asdict(replace(failure, detail=""))}},
    }


def _step(message: Message) -> Json:
    step: Json = {"source": message.by, "message": message.text}
    calls = [
        {"tool_call_id": call.id, "function_name": call.name, "arguments": call.arguments}
        for call in message.calls
    ]
    if calls:  # ATIF allows them on an agent's step alone
        step |= {"tool_calls": calls} if message.by == "agent" else {"extra": {"tool_calls": calls}}
    thought = message.notes.get("reasoning_content") or message.notes.get("reasoning")
    if message.by == "agent" and isinstance(thought, str):
        step["reasoning_content"] = thought
    return step
