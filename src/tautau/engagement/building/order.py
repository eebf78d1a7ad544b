"""Who is to build, on what terms, and what can be said against that beforehand."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tautau.engagement.builders.base import Arguments, Builder, Plan, Terms
from tautau.engagement.builders.registry import builder_named
from tautau.engagement.engagement import Engagement
from tautau.engagement.levers import Levers
from tautau.engagement.scoring.score import (
    hidden_paths,
)
from tautau.errors import InputError
from tautau.evaluation.settings import Seconds, Settings
from tautau.evidence.render import require
from tautau.files import read_text, validate
from tautau.models.client import Client
from tautau.models.cost import require_price
from tautau.models.keys import without_keys
from tautau.models.model import Model
from tautau.world.data import Json
from tautau.world.domain import Domain

LARGEST_BRIEF = 2**20

Effort = Annotated[
    Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], BeforeValidator(str.lower)
]


@dataclass(frozen=True)
class Order:
    """Who is to build, and on what terms."""

    builder: str
    builder_args: Json = field(default_factory=dict)
    builder_llm: str | None = None
    builder_llm_args: Json = field(default_factory=dict)
    build_seconds: Seconds = 8 * 3600.0
    builder_effort: Effort | None = None
    brief: Path | None = None
    max_build_cost: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None  # dollars
    build_cpus: Annotated[int, Field(ge=1, le=1024)] = 2
    build_memory: Annotated[float, Field(ge=0.25, le=4096)] = 4.0  # GiB
    scripted: bool = False
    spare_evidence: bool = False  # a built-in builder reads none, and may be given a handbook

    @property
    def model(self) -> Model | None:
        effort = {"reasoning_effort": self.builder_effort} if self.builder_effort else {}
        return Model(self.builder_llm, self.builder_llm_args | effort) if self.builder_llm else None

    def stored(self) -> Json:
        """With no key. The brief is kept as text, beside it."""
        kept = replace(self, brief=None, builder_llm_args=without_keys(self.builder_llm_args))
        return asdict(kept)

    @property
    def terms(self) -> Terms:
        return Terms(self.model, self.build_cpus, int(self.build_memory * 2**30))

    def hired(self) -> tuple[Builder[Any], Arguments]:
        builder = builder_named(self.builder)
        place = f"--builder-args of {builder.name}"
        return builder, validate(builder.arguments, self.builder_args, place)

    async def reach_model(self, client: Client) -> None:
        """Finds a missing key or server, and spends no token."""
        builder, arguments = self.hired()
        if model := self.model:
            await client.check([("builder", model)], builder.wire(model, arguments))

    def read_brief(self) -> str | None:
        if (path := self.brief) is None:
            return None
        if path.is_file() and path.stat().st_size > LARGEST_BRIEF:
            raise InputError(f"{path}: a brief may have {LARGEST_BRIEF // 2**20} MiB at most.")
        if not (text := read_text(path).strip()):
            raise InputError(f"{path}: the brief is empty.")
        return text


def vet(
    engagement: Engagement, order: Order, settings: Settings, domain: Domain, folder: Path
) -> Levers:
    """Raises what would stop this build, and can be found without a sandbox or a model."""
    levers = Levers(engagement, domain)
    admit(order, levers, settings, folder)
    _ = levers.described(), levers.documents
    if levers.evidence:
        require(levers.evidence, reading=False)
    order.read_brief()
    return levers


def admit(order: Order, levers: Levers, settings: Settings, folder: Path) -> None:
    """The part of `vet` that is needed each time that the builder is started."""
    builder, arguments = order.hired()
    plan = Plan(levers, settings, hidden_paths(folder, settings))
    _check(builder, order, plan)
    if order.spare_evidence and builder.is_ours:
        levers.evidence = None
    builder.check(plan, arguments)


def _check(builder: Builder[Any], order: Order, plan: Plan) -> None:
    if builder.harness_version and not order.model:
        raise InputError(f"{builder.name} needs a model: give --builder-llm MODEL.")
    if order.builder_effort and not order.model:
        raise InputError("--builder-effort is a setting of --builder-llm, which is not given.")
    if order.model and (order.max_build_cost or plan.settings.max_cost):
        flag = "--max-build-cost" if order.max_build_cost else "--max-cost"
        require_price(order.model, flag, "builder")
    if order.model and plan.settings.offline:
        raise InputError("--offline cannot replay a builder. Use `tautau score` on its submission.")
    if builder.is_ours and order.model:
        raise InputError(f"{builder.name} calls no model: drop --builder-llm.")
    if order.scripted and plan.settings.customer:
        raise InputError("Give --scripted or --user-llm, and not both.")
    if (
        order.model
        and plan.levers.domain.phrasebook
        and not (order.scripted or plan.settings.customer)
    ):
        raise InputError(
            "A paid build must choose its customers: --user-llm MODEL for a headline score, or "
            "--scripted for a free one that measures policy recovery only."
        )
