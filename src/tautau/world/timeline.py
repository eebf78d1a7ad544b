"""When things happened in a voice call. Time is counted in ticks."""

from dataclasses import dataclass, field
from typing import Literal

from tautau.world.messages import Side

VERSION = 1
RECORDING = "call.wav"  # among an attempt's files: the customer on the left, the agent on the right

Kind = Literal[
    "speech",
    "backchannel",
    "vocal_tic",
    "non_directed",  # an aside to someone in the room
    "burst",
    "muffling",
    "drop",
    "tool",
    "heard",  # what the agent's recogniser made of the customer
]


@dataclass(slots=True)
class Span:
    by: Side
    kind: Kind
    start: int
    end: int  # the first tick after it
    text: str = ""
    message: int | None = None  # where its words or its calls begin in the transcript


@dataclass(slots=True)
class Timeline:
    version: int
    tick: float  # seconds
    ticks: int = 0
    spans: list[Span] = field(default_factory=list)
    scene: dict[str, str] = field(default_factory=dict)  # who called, and from where

    def note(self, by: Side, kind: Kind, text: str = "", length: int = 1, after: int = 0) -> Span:
        """Something that starts in the present tick, or so many `after` it."""
        start = self.ticks + after
        self.spans.append(span := Span(by, kind, start, start + length, text))
        return span

    def of(self, by: Side, *kinds: Kind) -> list[Span]:
        return [span for span in self.spans if span.by == by and span.kind in kinds]
