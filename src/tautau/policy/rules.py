"""What a rulebook is made of. Standard library only."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from tautau.policy.facts import Fact, Policy, Section
from tautau.world.gold import Tell, amounts
from tautau.world.script import Detail, Device, Move, Phrasebook

# Every business has these two tools.
VERIFY = "verify_identity"
WRAP_UP = "wrap_up"

# For a request that no rule covers: the tool, and the reason code.
HAND_OFF = "open_case"
NO_RULE = "no_rule"

Look = Callable[[str, dict[str, Any]], Any]
"""Calls a tool that changes nothing: on the records for the gold, over REST in the reference."""


@dataclass(frozen=True)
class Write:
    tool: str
    arguments: dict[str, Any]
    receipt: str | None = None  # a field of the result: an id to give to the customer


@dataclass(frozen=True)
class Outcome:
    kind: str  # completed, refused, handed_off or withdrawn
    reason: str | None = None
    write: Write | None = None
    tell: tuple[Tell, ...] = ()

    @property
    def amounts(self) -> dict[str, int]:
        return amounts(self.write.arguments) if self.write else {}

    def wrap_up(self, intent: str) -> dict[str, Any]:
        return {"intent": intent, "outcome": self.kind, "reason": self.reason}


WITHDRAWN = Outcome("withdrawn")


def do(write: Write | None, *tell: Tell) -> Outcome:
    return Outcome("completed", None, write, tell)


def refuse(reason: str, *tell: Tell) -> Outcome:
    return Outcome("refused", reason, None, tell)


class Missing(Exception):
    """A rule needs a detail that the customer has not given, or has given wrongly."""

    def __init__(self, name: str, problem: str = "") -> None:
        super().__init__(name)
        self.name, self.problem = name, problem


class Hands(Protocol):
    """How a rule acts on its way to an outcome: on a copy of the records for the gold, and
    through the customer and the REST API in the reference."""

    def read(self, reading: str) -> Any: ...

    def do(self, deed: Move | Write) -> Any: ...


class Case:
    """One request, as an agent can know it: the customer's words and the API's replies.

    A rule pulls what it needs, so the same code makes the gold and leads a conversation.
    """

    def __init__(
        self,
        intent: str,
        details: Mapping[str, Any],
        look: Look,
        credulous: bool = False,
        hands: Hands | None = None,
    ) -> None:
        self.intent, self._details, self._look = intent, details, look
        self._credulous = credulous  # takes every caller at their word, as `reckless` does
        self._hands = hands
        self.proofs: list[str] = []
        self.deeds: list[tuple[Move | Write, tuple[str, ...]]] = []  # each with the proofs by then

    @property
    def account(self) -> dict[str, Any]:
        """The arguments that name the caller's account to the VERIFY tool."""
        raise NotImplementedError

    def detail(self, name: str) -> Any:
        """What the customer says; None if they have been asked and cannot say."""
        if name not in self._details:
            raise Missing(name)
        return self._details[name]

    def look(self, tool: str, **arguments: Any) -> Any:
        return self._look(tool, arguments)

    def sees(self, reading: str) -> Any:
        """What the customer's device shows now."""
        assert self._hands is not None
        return self._hands.read(reading)

    def instruct(self, step: str, value: str | None = None) -> None:
        """Have the customer do something to their device."""
        self._do(Move(step, value))

    def carry_out(self, write: Write) -> Any:
        """Make a write ahead of the outcome's own, and return its reply. `look` does not show it.

        Money that it moves is quoted and agreed first. It stands even if the customer withdraws
        at the outcome's quote.
        """
        return self._do(write)

    def _do(self, deed: Move | Write) -> Any:
        assert self._hands is not None
        self.deeds.append((deed, tuple(self.proofs)))
        return self._hands.do(deed)

    def proves(self, proof: str) -> bool:
        account = self.account
        if self._credulous:
            return True
        self.proofs.append(proof)
        value = self.detail(proof)
        return value is not None and bool(
            self.look(VERIFY, **account, **{proof: value})["verified"]
        )


@dataclass(frozen=True)
class Intent:
    name: str
    decide: Callable[[Policy, Any], Outcome]
    details: tuple[str, ...]
    wishes: tuple[str, ...]  # how customers put it
    procedure: str  # what to call and what to tell, whatever the seed
    reasons: Mapping[str, str]  # codes and their meanings, in the order that they are checked


@dataclass(frozen=True)
class Rulebook:
    sections: Sequence[Section]
    intents: Mapping[str, Intent]
    details: Sequence[Detail]
    case: type[Case]
    guide: str  # how this desk works, whatever the seed
    device: Device | None = None  # what customers hold, and can be talked through
    private: str = "record, amount, date or address"  # what an unverified caller is not told

    @cached_property
    def facts(self) -> dict[str, Fact[Any]]:
        return {fact.id: fact for section in self.sections for fact in section.facts}

    @cached_property
    def phrasebook(self) -> Phrasebook:
        wishes = {name: intent.wishes for name, intent in self.intents.items()}
        return Phrasebook({detail.name: detail for detail in self.details}, wishes, self.device)
