"""The first benchmark's result files, put into τ² form."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from tautau.errors import InputError
from tautau.files import validate
from tautau.models.chat import from_wire, text_of
from tautau.world.data import Json
from tautau.world.messages import Message
from tautau.world.tau2 import to_tau2

ORIGIN = "tau-bench"


class _Action(BaseModel):
    name: str
    kwargs: Json


class _Task(BaseModel):
    instruction: str = ""
    actions: list[_Action] = []
    outputs: list[str] = []


class _Info(BaseModel):
    task: _Task | None = None
    user_cost: float | None = None
    reward_info: Any = True  # null when the agent ran out of steps
    error: str | None = None


class _Result(BaseModel):
    task_id: int | str
    trial: int = 0
    reward: Annotated[float, Field(ge=0, le=1)]
    info: _Info = _Info()
    traj: list[Json] = []


def from_tau1(listed: list[Any], path: Path) -> Json:
    if not listed:
        raise InputError(f"{path} holds no results.")
    results = [validate(_Result, r, f"{path}, result {n}") for n, r in enumerate(listed, 1)]
    tasks = {str(r.task_id): _Task() for r in results}
    tasks |= {str(r.task_id): r.info.task for r in results if r.info.task}
    said = (text_of(m) for r in results for m in r.traj[:1] if m.get("role") == "system")
    policy = next(said, "")
    domain = re.search(r"airline|retail", policy[:200].lower())
    info = {
        "git_commit": ORIGIN,
        "num_trials": max(1, *(result.trial + 1 for result in results)),
        "max_steps": 30,
        "max_errors": 30,
        "user_info": {"implementation": "user_simulator"},
        "agent_info": {"implementation": "unknown"},
        "environment_info": {"domain_name": domain[0] if domain else "unknown", "policy": policy},
    }
    return {
        "info": info,
        "tasks": [_task(name, task) for name, task in tasks.items()],
        "simulations": [_simulation(result, number) for number, result in enumerate(results, 1)],
    }


def _task(name: str, task: _Task) -> Json:
    actions = [
        {"action_id": f"{name}_{number}", "name": action.name, "arguments": action.kwargs}
        for number, action in enumerate(task.actions)
    ]
    return {
        "id": name,
        "user_scenario": {"instructions": task.instruction},
        "evaluation_criteria": {"actions": actions, "communicate_info": task.outputs},
    }


def _simulation(result: _Result, number: int) -> Json:
    """τ-bench scores a crash as 0 and counts it, so it stays a graded conversation."""
    ended = "user_stop" if result.info.reward_info else "max_steps"
    talk = [_message(m, n) for n, m in enumerate(result.traj) if m.get("role") != "system"]
    return {
        "id": f"result-{number}",
        "task_id": str(result.task_id),
        "trial": result.trial,
        "start_time": "",
        "end_time": "",
        "duration": 0.0,
        "termination_reason": "unexpected_error" if result.info.error else ended,
        "user_cost": result.info.user_cost,
        "reward_info": {"reward": result.reward},
        "messages": to_tau2(talk),
    }


def _message(wire: Json, position: int) -> Message:
    text = text_of(wire)
    if wire.get("role") == "tool":
        answers = str(wire.get("tool_call_id") or "")
        return Message("agent", text, answers=answers, is_error=text.startswith("Error"))
    return (
        Message("user", text) if wire.get("role") == "user" else from_wire(wire, "agent", position)
    )
