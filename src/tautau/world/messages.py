"""What is said and done in a conversation."""

from dataclasses import dataclass, field
from typing import Any, Literal

Side = Literal["agent", "user"]
"""The customer's side is called `user` in data, as the τ-bench formats call it."""

STOP = "###STOP###"
STOPS = (STOP, "###TRANSFER###", "###OUT-OF-SCOPE###")


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: dict[str, Any]
    unparsed: str | None = None  # arguments that were no JSON object; the tool is then not run


@dataclass(frozen=True, slots=True)
class Message:
    """Speech, tool calls, or (with `answers` set) the result of one call that `by` made."""

    by: Side
    text: str = ""
    calls: tuple[Call, ...] = ()
    answers: str | None = None
    is_error: bool = False
    data: dict[str, Any] | None = None  # the structured side of scripted talk
    notes: dict[str, Any] = field(default_factory=dict)  # for the record; never delivered

    @property
    def is_speech(self) -> bool:
        """Whether the other side hears it. Text beside a tool call is not delivered."""
        return not self.calls and self.answers is None

    @property
    def stops(self) -> bool:
        return self.is_speech and any(stop in self.text for stop in STOPS)

    @property
    def words(self) -> str:
        """The text without its stop token."""
        text = self.text
        for stop in STOPS:
            text = text.replace(stop, "")
        return text.strip()
