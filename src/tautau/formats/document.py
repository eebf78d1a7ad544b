"""The fields of a τ² results document that tautau reads. Its own additions go under `tautau`."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tautau.grading.verdict import Finding
from tautau.world.data import Json
from tautau.world.transcript import Failure
from tautau.world.wording import Source

VERSION = 1
MOST_TRIALS = 10_000
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class Player(_Part):
    implementation: str
    llm: str | None = None
    llm_args: Json | None = None
    global_simulation_guidelines: str | None = None
    persona_config: Json | None = None


class _Environment(_Part):
    domain_name: str
    policy: str = ""


class RunNotes(_Part):
    version: Literal[1] = 1
    submission_type: Literal["standard", "custom"] = "standard"
    wording: Source | None = None
    no_policy: bool = False
    judge_llm: str | None = None
    penalty: Amount | None = None


class Info(_Part):
    git_commit: str = "unknown"
    num_trials: Annotated[int, Field(gt=0, le=MOST_TRIALS)]
    user_info: Player
    agent_info: Player
    environment_info: _Environment
    retrieval_config: str | None = None
    speech_complexity: str | None = None
    audio_native_config: Json | None = None
    tautau: RunNotes | None = None


class _DbCheck(_Part):
    db_match: bool


class _ActionCheck(_Part):
    action_match: bool
    tool_type: str | None = None


class RewardInfo(_Part):
    reward: Share
    db_check: _DbCheck | None = None
    action_checks: list[_ActionCheck] | None = None
    reward_breakdown: dict[str, float] | None = None


class _Mistake(_Part):
    source: str
    severity: str
    error_tags: list[str]
    turn_idx: int | None
    reasoning: str
    correct_behavior: str | None


class _Review(_Part):
    model: str
    mode: str
    fault: str
    kind: str | None = Field(alias="class")
    summary: str
    errors: list[_Mistake]


class SimulationNotes(_Part):
    ended: str | None = None
    has_official: bool = True
    strict: Share | None = None
    findings: tuple[Finding, ...] | None = None
    failure: Failure | None = None
    review: _Review | None = None
    documents: dict[str, bool] | None = None


class _SimulationInfo(_Part):
    error: Any = None
    tautau: SimulationNotes = SimulationNotes()


class Simulation(_Part):
    id: str
    task_id: str
    trial: Annotated[int, Field(ge=0, lt=MOST_TRIALS)] | None = None
    termination_reason: str
    duration: Amount = 0.0
    agent_cost: Amount | None = None
    user_cost: Amount | None = None
    reward_info: RewardInfo | None = None
    messages: list[Json] | None = None
    ticks: list[Any] | None = None
    info: _SimulationInfo | None = None


class Document(_Part):
    info: Info
    tasks: list[Json]
    simulations: list[Any] = []
