"""The record of one conversation: all that grading and reporting need of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from tautau.world.messages import Call, Message
from tautau.world.records import Changes
from tautau.world.timeline import Timeline

Owner = Literal["agent", "customer", "provider", "harness"]
OWNERS: tuple[Owner, ...] = ("agent", "customer", "provider", "harness")
NORMAL_ENDS = ("user_stop", "agent_stop")


@dataclass(frozen=True, slots=True)
class Failure:
    """A crash or a broken protocol. The agent's scores 0; anyone else's leaves no score."""

    owner: Owner
    message: str
    detail: str = ""  # a traceback, or the server's reply
    outlook: Literal["retry", "final", "fatal"] = "retry"  # fatal: no conversation can succeed


class Failed(Exception):
    """Ends a conversation with a failure whose owner is known."""

    def __init__(self, failure: Failure, ended: str | None = None) -> None:
        super().__init__(failure.message)
        self.failure = failure
        usual = {"agent": "agent_error", "customer": "user_error"}
        self.ended = ended or usual.get(failure.owner, "infrastructure_error")


@dataclass(frozen=True, slots=True)
class Usage:
    """One model call. None means unknown, which is not zero."""

    role: str  # agent, customer, judge or builder
    model: str
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None  # US dollars
    credits: float | None = None  # charged by the gateway
    replayed: bool = False  # from the reply cache: the cost is what it was then


@dataclass(slots=True)
class Transcript:
    task_id: str
    trial: int
    messages: list[Message]
    ended: str
    changes: Changes = field(default_factory=dict)
    failure: Failure | None = None
    usage: list[Usage] = field(default_factory=list)
    output: str = ""  # what a submission printed
    started: float = 0.0
    seconds: float = 0.0
    timeline: Timeline | None = None  # of a voice call
    # Such as its recording. The store keeps them as files, and does not read them back with it.
    files: dict[str, bytes] = field(default_factory=dict, repr=False)

    @property
    def gradable(self) -> bool:
        return self.failure is None or self.failure.owner == "agent"


def exchanges(messages: Iterable[Message]) -> Iterator[tuple[int, Call, Message]]:
    """Each tool call with its result and the result's index. Results follow in call order."""
    waiting: list[Call] = []
    for index, message in enumerate(messages):
        if message.answers is None:
            waiting = list(message.calls)
        elif waiting:
            yield index, waiting.pop(0), message
