"""What a builder is, and what it is given."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from tautau.engagement.host import Host
from tautau.evaluation.settings import Settings
from tautau.sandbox.base import Sandbox
from tautau.world.domain import Domain


class Arguments(BaseModel):
    """A builder's `--builder-args`."""

    model_config = ConfigDict(extra="forbid", frozen=True)


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Site:
    """Where a build takes place."""

    domain: Domain
    run: Path
    sandbox: Sandbox
    host: Host
    say: Callable[[str], None]

    @property
    def kit(self) -> Path:
        return self.run / "kit"

    @property
    def workspace(self) -> Path:
        return self.kit / "workspace"


@dataclass(frozen=True)
class Plan:
    """What is known before a build, for a builder to object to."""

    domain: Domain
    settings: Settings
    hidden: list[Path]


def _no_objection(plan: Plan, arguments: Any) -> None:
    pass


@dataclass(frozen=True)
class Builder(Generic[A]):
    name: str
    about: str
    arguments: type[A]
    build: Callable[[Site, A], Awaitable[int]]  # returns an exit status; cancelled when time is up
    check: Callable[[Plan, A], None] = _no_objection  # raises InputError
    is_ours: bool = False  # its submission is tautau's own code, and may run without a sandbox
    is_sealed: bool = True
    needs_model: bool = False
