"""What a builder is, and what it is given."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from tautau.engagement.host.server import Host
from tautau.engagement.levers import Levers
from tautau.evaluation.settings import Settings
from tautau.models.model import Model
from tautau.models.wires import CHAT, Wire
from tautau.sandbox.base import MIB, Sandbox


class Arguments(BaseModel):
    """A builder's `--builder-args`."""

    model_config = ConfigDict(extra="forbid", frozen=True)


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Terms:
    """What a builder that is a program has to work with."""

    model: Model | None = None
    cpus: int = 2
    memory: int = 4096 * MIB


@dataclass(frozen=True)
class Site:
    """Where a build takes place."""

    levers: Levers
    settings: Settings
    run: Path
    sandbox: Sandbox
    host: Host
    say: Callable[[str], None]
    terms: Terms = Terms()

    @property
    def kit(self) -> Path:
        return self.run / "kit"

    @property
    def workspace(self) -> Path:
        return self.kit / "workspace"


@dataclass(frozen=True)
class Plan:
    """What is known before a build, for a builder to object to."""

    levers: Levers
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
    wire: Callable[[Model, A], Wire] = lambda model, arguments: CHAT  # how it calls its model
    is_ours: bool = False  # its submission is tautau's own code, and may run without a sandbox
    is_sealed: bool = True
    harness_version: str | None = None  # a harness needs a model and a sandbox
