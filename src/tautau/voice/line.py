"""The agent's end of a call. It gets the customer's audio, and never the customer's text."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from tautau.voice.playback import Playback
from tautau.voice.settings import VoiceSettings
from tautau.world.messages import Message
from tautau.world.timeline import Timeline


class Line(ABC):
    def __init__(self, settings: VoiceSettings, timeline: Timeline) -> None:
        self.settings, self._timeline = settings, timeline
        self.has_left = False  # the agent has said its last word
        self.playback = Playback(settings.telephony_rate)  # the call plays a tick of it at a time

    @abstractmethod
    async def tick(self, audio: bytes, results: Sequence[Message]) -> Message | None:
        """Takes a tick of μ-law, and the results of the last tick's tool calls. Gives new calls."""

    @property
    @abstractmethod
    def is_busy(self) -> bool:
        """Whether it has something yet to answer, do or say."""

    @property
    def seems_dead(self) -> bool:
        """Whether it is yet to be seen that anyone is there."""
        return False

    def addressed(self, seconds: float) -> None:  # noqa: B027
        """The customer has ended a turn of this length. It is told only so as to notice a stall."""

    def hang_up(self) -> None:  # noqa: B027
        """The customer will say no more."""

    def _heard(self, text: str) -> None:
        if text.strip():
            self._timeline.note("agent", "heard", text.strip())
