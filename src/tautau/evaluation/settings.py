"""How a run's conversations are held. A run stores these, less any keys."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tautau.dialogue.conversation import Limits
from tautau.domains.official.wording import wording_of
from tautau.domains.registry import OFFICIAL, load_domain
from tautau.errors import InputError
from tautau.evaluation.verdicts import judge_need
from tautau.models.keys import without_keys
from tautau.models.model import Model
from tautau.models.pacing import allowances
from tautau.runs.shards import Shard
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.wording import OURS, Source, Wording

if TYPE_CHECKING:
    from tautau.models.client import Client

Positive = Annotated[int, Field(gt=0)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]

USUAL_AGENT, GROUND_TRUTH, SOLO, HUMAN = "llm_agent", "llm_agent_gt", "llm_agent_solo", "human"
AGENTS = (USUAL_AGENT, GROUND_TRUTH, SOLO, "react", "act")
OUTSIDE, EPISODES = (
    "outside",
    "episodes",
)  # an agent that steps episodes itself; the kind of its run
LIVE = "audio_native"  # a provider's voice model, which takes the call itself


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    domain: str  # pinned: it holds the secret of a private seed
    data_dir: str | None = None
    task_split_name: str = "base"
    task_ids: list[str] | None = None
    num_tasks: Positive | None = None
    num_trials: Positive = 1
    seed: int = 300

    retrieval_config: str | None = None  # None where the agent is not made to look anything up
    retrieval_config_kwargs: Json = {}

    agent_kind: str = USUAL_AGENT  # one of AGENTS, HUMAN, LIVE, OUTSIDE, module:name or a URL
    user_kind: Literal["user_simulator", "dummy_user", "human"] = "user_simulator"
    verbosity: Literal["standard", "minimal"] = "standard"  # the customer's persona
    no_policy: bool = False
    wording: Source | None = None  # None for the original's, if it is at hand

    agent_llm: str | None = None  # None where the agent is a submission
    agent_llm_args: Json = {"temperature": 0.0}
    user_llm: str | None = None  # None for scripted customers
    user_llm_args: Json = {"temperature": 0.0}
    judge_llm: str | None = None
    judge_llm_args: Json | None = None
    client_llm: str | None = None  # None for the offline client
    client_llm_args: Json = {"temperature": 0.0}
    plain: bool = False
    voice: Json | None = None  # `VoiceSettings`, if the conversations are telephone calls

    max_steps: Positive = 200
    max_errors: Positive = 10
    timeout: Seconds | None = None
    max_retries: Annotated[int, Field(ge=0)] = 3
    retry_delay: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1.0
    max_concurrency: Positive = 3
    enforce_communication_protocol: bool = False
    llm_log: Literal["all", "latest"] | None = None  # which requests to keep under artifacts/
    results_file: bool = False  # keep a τ² results.json in the run's folder

    provider_limit: str | None = None
    max_cost: Annotated[float, Field(gt=0)] | None = None  # dollars
    reply_cache: str | None = None
    offline: bool = False
    shard: str | None = None
    # Where the work is done is no part of a run, and is not stored.
    workers: Annotated[int, Field(ge=0, le=4096, exclude=True)] = 0
    ray: Annotated[str | None, Field(exclude=True)] = None
    sharers: Annotated[int, Field(exclude=True)] = 1  # processes that divide the provider limits

    @field_validator("max_cost")
    @classmethod
    def _none_if_endless(cls, dollars: float | None) -> float | None:
        return None if dollars == math.inf else dollars

    @field_validator("reply_cache", mode="before")
    @classmethod
    def _absolute(cls, folder: str | Path | None) -> str | None:
        return str(Path(folder).expanduser().absolute()) if folder else None

    @field_validator("shard")
    @classmethod
    def _one_spelling(cls, text: str | None) -> str | None:
        return None if text is None else str(Shard.parse(text))

    def connect(self) -> "Client":
        from tautau.models.client import Client  # slow to import, and a report calls no model

        limits = allowances(self.provider_limit, self.sharers)
        return Client(self.retry_delay, limits, seconds=self.timeout, offline=self.offline)

    @property
    def solo(self) -> bool:
        return self.user_kind == "dummy_user"

    def load_domain(self) -> Domain:
        return load_domain(
            self.domain,
            data_dir=self.data_dir,
            solo=self.solo,
            retrieval=self.retrieval_config,
            retrieval_options=self.retrieval_config_kwargs,
        )

    def words(self) -> Wording:
        """A run keeps the wording that it began with."""
        if self.domain not in OFFICIAL or self.wording == "tautau":
            return OURS
        found = wording_of(self.domain, self.data_dir)
        if self.wording not in (None, found.source):
            raise InputError(
                f"This run needs the {self.wording} wording, which is not at hand. Run "
                "`tautau data fetch`, or give the data folder of the checkout as --data-dir."
            )
        return found

    @property
    def agent(self) -> Model | None:
        return Model(self.agent_llm, self.agent_llm_args) if self.agent_llm else None

    @property
    def customer(self) -> Model | None:
        return Model(self.user_llm, self.user_llm_args) if self.user_llm else None

    @property
    def client(self) -> Model | None:
        return Model(self.client_llm, self.client_llm_args) if self.client_llm else None

    @property
    def judge(self) -> Model | None:
        """The customer's model, with its address and key, unless another is named."""
        name = self.judge_llm or self.user_llm
        usual = {"temperature": 0.0} if self.judge_llm else self.user_llm_args
        given = self.judge_llm_args
        return Model(name, usual if given is None else given) if name else None

    def limits(self, domain: Domain) -> Limits:
        has_wrap_ups = domain.phrasebook is not None
        return Limits(
            self.max_steps,
            self.max_errors,
            self.timeout,
            last_word=has_wrap_ups,
            grace=not has_wrap_ups,
            solo=domain.solo,
            one_thing_a_turn=self.enforce_communication_protocol,
        )

    def select(self, domain: Domain) -> list[Task]:
        """The split, then the ids, the first few, those that suit the agent, then the shard."""
        tasks = domain.tasks(self.task_split_name)
        if self.task_ids is not None:
            wanted = {domain.task(name).id for name in self.task_ids}
            if outside := sorted(wanted - {task.id for task in tasks}):
                raise InputError(f"Task {outside[0]} is not in the split {self.task_split_name}.")
            tasks = [task for task in tasks if task.id in wanted]
        if not tasks:
            raise InputError(f"The split {self.task_split_name} of {domain.name} has no tasks.")
        if not (tasks := [task for task in tasks[: self.num_tasks] if self._suits(task)]):
            need = "a ticket and gold actions" if self.solo else "gold actions"
            raise InputError(f"This agent needs tasks with {need}, and no chosen task has them.")
        return Shard.parse(self.shard).of(tasks) if self.shard else tasks

    def _suits(self, task: Task) -> bool:
        has_actions = bool(task.criteria and task.criteria.actions)
        if not self.solo:
            return has_actions or self.agent_kind != GROUND_TRUTH
        if task.source and task.source.get("initial_state") is not None:
            return all(m.by == "agent" and not m.is_speech for m in task.history)
        return has_actions and task.ticket is not None

    def models(self, domain: Domain, tasks: list[Task]) -> list[tuple[str, Model]]:
        """Each role that will call a model."""
        is_scripted = domain.phrasebook or (tasks and all(task.lines for task in tasks))
        if self.user_kind == "user_simulator" and not (self.customer or is_scripted):
            raise InputError(f"{domain.name} has no scripted customers. Give --user-llm MODEL.")
        needs = set(map(judge_need, tasks)) - {None}
        if "official" in needs and self.judge is None:
            raise InputError(f"These tasks of {domain.name} need a judge. Give --judge-llm MODEL.")
        agent = self.agent_kind in AGENTS and self.agent  # a user's own calls its model itself
        judge = (needs or self.judge_llm) and self.judge  # one that is named may judge phrasing
        roles = {"agent": agent, "customer": self.customer, "judge": judge, "client": self.client}
        return [(role, model) for role, model in roles.items() if isinstance(model, Model)]

    def stored(self) -> dict[str, Any]:
        fields = self.model_dump()
        return {k: without_keys(v) if isinstance(v, dict) else v for k, v in fields.items()}
