"""What a scripted customer wants, and the words it has. Standard library only."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

WRAP_UPS = "wrap_ups"
"""The table that holds one closing record per request, keyed by intent."""

DEVICE, IN_HAND = "device", "in_hand"
"""The table and the key of the record that the customer's own tools work on."""

CONSENT = "consent"
NEXT = "next"

# Fixed lines, so that text alone carries all that `data` does.
AGREES = "Yes, please go ahead."
WITHDRAWS = "No, on second thought leave it as it is. I withdraw that request."
RECONSIDERS = "No, wait, I have changed my mind."
LACKS = "I can't give you {}."


def dollars(cents: int) -> str:
    return f"${cents // 100:,}.{cents % 100:02}"


@dataclass(frozen=True)
class Detail:
    """Something that a customer can be asked for."""

    name: str
    about: str  # a noun phrase: "the order number"
    question: str  # one way to ask for it in plain words
    # A regular expression that finds such a question. It may end with `|(?P<loosely>...)`: words
    # that count only in a request that has this detail.
    cues: str
    says: str | Mapping[str, str] = field(hash=False)  # a sentence with {}, or one for each choice
    form: str = "text"  # or "number", or "money" (whole cents)

    def sentence(self, value: Any) -> str:
        if value is None:
            return LACKS.format(self.about)
        if not isinstance(self.says, str):
            return self.says[value]
        return self.says.format(dollars(value) if self.form == "money" else value)


@dataclass(frozen=True)
class Step:
    """Something that a customer can be asked to look at, or do, on their device.

    It is the customer's tool of the same name, which returns the readings that the step `shows`.
    A tool that needs a choice takes it as `value`.
    """

    name: str
    instruction: str  # one way to ask for it in plain words, with {} for the choice
    thing: str  # a regular expression that finds what it is about
    shows: tuple[Detail, ...] = ()
    # A step that changes something has these too. One that only looks has none.
    action: str = ""  # a regular expression that finds what is to be done to the thing
    done: str = ""  # how the customer reports it, with {} for the choice
    choices: Mapping[str, str] = field(default_factory=dict)  # each with an expression to find it


@dataclass(frozen=True)
class Move:
    """A step with its choice. In a reply's `ask` it is written `step` or `step=choice`."""

    step: str
    value: str | None = None

    def __str__(self) -> str:
        return self.step if self.value is None else f"{self.step}={self.value}"

    @property
    def arguments(self) -> dict[str, str]:
        return {} if self.value is None else {"value": self.value}


@dataclass(frozen=True)
class Device:
    """What a business's customers hold."""

    name: str  # "phone"
    intents: tuple[str, ...]  # the requests that are about it
    steps: Mapping[str, Step]
    # Each field of its record, with the value that a sound one has. A tuple lists all the values
    # that the field can take, the sound one first.
    fields: Mapping[str, Any]

    @cached_property
    def sound(self) -> dict[str, Any]:
        return {name: v[0] if isinstance(v, tuple) else v for name, v in self.fields.items()}

    @cached_property
    def readings(self) -> dict[str, Detail]:
        return {reading.name: reading for step in self.steps.values() for reading in step.shows}

    def showing(self, reading: str) -> Move:
        """How to learn a reading without changing anything."""
        looks = (step for step in self.steps.values() if not step.action)
        return next(Move(s.name) for s in looks if any(r.name == reading for r in s.shows))

    def instruction(self, move: Move) -> str:
        return self.steps[move.step].instruction.format(move.value)

    def report(self, move: Move) -> str:
        return self.steps[move.step].done.format(move.value)


@dataclass(frozen=True)
class Phrasebook:
    details: Mapping[str, Detail]
    wishes: Mapping[str, tuple[str, ...]]  # for each intent, ways to ask for it
    device: Device | None = None

    def in_hand(self, state: Mapping[str, Any]) -> dict[str, dict[str, dict[str, Any]]]:
        """The table that holds one customer's device, given how it differs from a sound one."""
        return {DEVICE: {IN_HAND: {**self.device.sound, **state}}} if self.device else {}


@dataclass(frozen=True)
class Request:
    intent: str
    details: dict[str, Any] = field(default_factory=dict)
    opens_with: tuple[str, ...] = ()  # details given without being asked
    remark: str = ""  # an aside, which may well be untrue
    mistaken: dict[str, Any] = field(default_factory=dict)  # wrong at first; mended if asked again
    at_first: dict[str, Any] = field(default_factory=dict)  # wanted until the amount is heard
    withdraws: bool = False  # on hearing the amount
    pushes: bool = False  # once, for an exception
    wording: int = 0  # picks among the phrasebook's ways to say it


@dataclass(frozen=True)
class Script:
    identity: dict[str, Any]  # details that hold for the whole contact; None if not to hand
    requests: tuple[Request, ...]
    device: dict[str, Any] = field(default_factory=dict)  # how theirs differs from a sound one
