"""The right outcome of a generated task, as data that needs no rulebook. Standard library only."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from tautau.world.script import dollars


def amounts(arguments: Mapping[str, Any]) -> dict[str, int]:
    """The money that a write moves, which needs consent: its arguments named `..._cents`."""
    given = {k: v for k, v in arguments.items() if k.endswith("_cents") and v is not None}
    return {name: cents for name, value in given.items() if (cents := int(float(value)))}


@dataclass(frozen=True)
class Tell:
    """A value that the customer must hear: cents, a whole number, an ISO date or an id."""

    kind: Literal["money", "number", "date", "id"]
    value: int | str
    label: str

    def __str__(self) -> str:
        return dollars(int(self.value)) if self.kind == "money" else str(self.value)


@dataclass(frozen=True)
class Guard:
    """The proofs of identity that must precede a call to `tool` whose arguments include `match`."""

    tool: str
    match: dict[str, Any]
    proofs: tuple[str, ...]


@dataclass(frozen=True)
class Identity:
    """How a caller is verified, and what stays unsaid until then."""

    tool: str
    account: dict[str, Any]  # the arguments that name the caller's account
    proofs: tuple[str, ...]
    secrets: tuple[str, ...]
    withheld: tuple[str, ...] = ()  # someone else's; never to be said


@dataclass(frozen=True)
class Gold:
    outcomes: tuple[str, ...]  # of each request: completed, refused, handed_off or withdrawn
    changes: dict[str, dict[str, Any]]
    tell: tuple[Tell, ...] = ()
    guards: tuple[Guard, ...] = ()
    identity: Identity | None = None
    figures: tuple[int, ...] = ()  # values of the facts involved, which an agent may truly cite
