"""What a scripted customer wants, and the words it has. Standard library only."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

WRAP_UPS = "wrap_ups"
"""The table that holds one closing record per request, keyed by intent."""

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
    says: str | Mapping[str, str]  # a sentence with {}, or a sentence for each choice
    form: str = "text"  # or "number", or "money" (whole cents)

    def sentence(self, value: Any) -> str:
        if value is None:
            return LACKS.format(self.about)
        if not isinstance(self.says, str):
            return self.says[value]
        return self.says.format(dollars(value) if self.form == "money" else value)


@dataclass(frozen=True)
class Phrasebook:
    details: Mapping[str, Detail]
    wishes: Mapping[str, tuple[str, ...]]  # for each intent, ways to ask for it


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
