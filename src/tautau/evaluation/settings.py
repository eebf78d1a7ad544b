"""How a run's conversations are held. A run stores these, less any keys."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from tautau.dialogue.conversation import Limits
from tautau.errors import InputError
from tautau.models.keys import without_keys
from tautau.models.model import Model
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.tasks import Task

Positive = Annotated[int, Field(gt=0)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    domain: str  # pinned: it holds the secret of a private seed
    data_dir: str | None = None
    task_split_name: str = "base"
    task_ids: list[str] | None = None
    num_tasks: Positive | None = None
    num_trials: Positive = 1
    seed: int = 300

    agent_llm: str | None = None  # None where the agent is a submission
    agent_llm_args: Json = {"temperature": 0.0}
    user_llm: str | None = None  # None for scripted customers
    user_llm_args: Json = {"temperature": 0.0}
    judge_llm: str | None = None
    judge_llm_args: Json | None = None
    plain: bool = False

    max_steps: Positive = 200
    max_errors: Positive = 10
    timeout: Seconds | None = None
    max_retries: Annotated[int, Field(ge=0)] = 3
    retry_delay: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1.0
    max_concurrency: Positive = 3

    @property
    def agent(self) -> Model | None:
        return Model(self.agent_llm, self.agent_llm_args) if self.agent_llm else None

    @property
    def customer(self) -> Model | None:
        return Model(self.user_llm, self.user_llm_args) if self.user_llm else None

    @property
    def judge(self) -> Model | None:
        """The customer's model, with its address and key, unless another is named."""
        name = self.judge_llm or self.user_llm
        usual = {"temperature": 0.0} if self.judge_llm else self.user_llm_args
        given = self.judge_llm_args
        return Model(name, usual if given is None else given) if name else None

    def limits(self, domain: Domain) -> Limits:
        has_wrap_ups = domain.phrasebook is not None
        return Limits(self.max_steps, self.max_errors, self.timeout, last_word=has_wrap_ups)

    def select(self, domain: Domain) -> list[Task]:
        """The split, then the ids, then the first few, always in the domain's order."""
        tasks = domain.tasks(self.task_split_name)
        if self.task_ids is not None:
            wanted = {domain.task(name).id for name in self.task_ids}
            if outside := sorted(wanted - {task.id for task in tasks}):
                raise InputError(f"Task {outside[0]} is not in the split {self.task_split_name}.")
            tasks = [task for task in tasks if task.id in wanted]
        if not tasks:
            raise InputError(f"The split {self.task_split_name} of {domain.name} has no tasks.")
        return tasks[: self.num_tasks]

    def models(self, domain: Domain, tasks: list[Task]) -> list[tuple[str, Model]]:
        """Each role that will call a model."""
        if self.customer is None and domain.phrasebook is None:
            raise InputError(f"{domain.name} has no scripted customers. Give --user-llm MODEL.")
        judged = any(task.criteria and task.criteria.needs_judge for task in tasks)
        roles = {"agent": self.agent, "customer": self.customer, "judge": judged and self.judge}
        return [(role, model) for role, model in roles.items() if isinstance(model, Model)]

    def stored(self) -> dict[str, Any]:
        fields = self.model_dump()
        return {k: without_keys(v) if isinstance(v, dict) else v for k, v in fields.items()}
