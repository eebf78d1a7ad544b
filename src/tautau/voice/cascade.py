"""Any text agent on the telephone: voice detection, recognition, the agent, synthesis."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tautau.dialogue.conversation import HANGS_UP, Player
from tautau.speech.spelling import sayable
from tautau.voice.line import Line
from tautau.voice.settings import VoiceSettings
from tautau.voice.sound import Resampler, Samples, at_level, from_mulaw, quiet, rms, trimmed
from tautau.voice.voices import RATE, Ears, Voice
from tautau.world.messages import STOP, Message
from tautau.world.timeline import Timeline

LEAD, LONGEST, MEMORY = 0.4, 60, 30  # seconds: kept from before speech; of a turn; of the noise
ABOVE_NOISE, FAINTEST = 2.5, 0.004  # how loud speech must be
PAUSE = 0.25  # seconds between sentences
CUT = " [interrupted]"
_SENTENCE = re.compile(r"\S.{0,300}?(?:[.!?](?=\s)|$)|\S.{0,300}(?=\s)|\S{1,300}", re.M)


class Listener:
    """Cuts the line's sound into the customer's turns."""

    def __init__(self, ears: Ears, settings: VoiceSettings) -> None:
        self._ears, self._settings = ears, settings
        self._widen = Resampler(settings.telephony_rate, RATE)
        self._levels: deque[float] = deque(maxlen=settings.ticks(MEMORY))
        self._kept: list[Samples] = []
        self.voiced = self._silent = 0  # ticks of the present turn

    def hear(self, audio: bytes) -> bool:
        """Whether a turn has now ended."""
        ticks = self._settings.ticks
        self._kept.append(samples := self._widen(from_mulaw(audio)))
        self._levels.append(level := rms(samples))
        # The detector alone would take a television for the customer.
        noise = sorted(self._levels)[len(self._levels) // 10]
        if self._ears.is_speech(samples) and level > max(ABOVE_NOISE * noise, FAINTEST):
            self.voiced, self._silent = self.voiced + 1, 0
        elif self.voiced:
            self._silent += 1
        else:
            del self._kept[: -max(1, ticks(LEAD))]
        pause = max(1, ticks(self._settings.cascaded_config.silence))
        return self._silent >= pause or len(self._kept) >= ticks(LONGEST)

    def take(self) -> Samples:
        turn, self._kept, self.voiced, self._silent = self._kept, [], 0, 0
        return np.concatenate(turn)


class Cascade(Line):
    """The call waits while it thinks, so its time is virtual."""

    def __init__(
        self,
        agent: Player,
        seen: list[Message],
        ears: Ears,
        voice: Voice,
        settings: VoiceSettings,
        timeline: Timeline,
    ) -> None:
        """`seen` is the agent's history, which the call adds its tool calls to."""
        super().__init__(settings, timeline)
        self._agent, self._seen, self._ears, self._voice = agent, seen, ears, voice
        self._listener = Listener(ears, settings)
        self._narrow = Resampler(RATE, settings.telephony_rate)
        self._unanswered: list[str] = []
        self._unsaid: deque[str] = deque()  # sentences, each made only as it falls due
        self._broken_off: list[str] = []
        self._is_working = self._is_over = False
        self._is_listening = True
        self._delay = 0  # ticks

    @property
    def is_busy(self) -> bool:
        return bool(self._is_speaking or self._unanswered or self._is_working or self._is_over)

    @property
    def _is_speaking(self) -> bool:
        return bool(self._unsaid or self.playback.waiting)

    def hang_up(self) -> None:
        self._is_over = True

    async def tick(self, audio: bytes, results: Sequence[Message]) -> Message | None:
        if self._is_listening:
            await self._listen(audio)
        calls = await self._think()
        self._delay = max(0, self._delay - 1)
        rate = self.settings.telephony_rate
        while self._unsaid and not self._delay and self.playback.waiting < len(audio):
            sentence = self._unsaid.popleft()
            sound = self._narrow(trimmed(await self._voice.speak(sayable(sentence))))
            pause = quiet(round(PAUSE * rate) * bool(self._unsaid and len(sound)))
            self.playback.say(sentence, np.append(at_level(sound, rate), pause))
        return calls

    async def _listen(self, audio: bytes) -> None:
        listener, config = self._listener, self.settings.cascaded_config
        has_ended = listener.hear(audio) or self._is_over
        if self._is_speaking and listener.voiced >= max(1, self.settings.ticks(config.barge_in)):
            self._broken_off = [*(each.text for each in self.playback.clear()), *self._unsaid]
            self._unsaid.clear()
        if not has_ended:
            return
        # What was too short to stop the agent, as "uh-huh" is, gets no answer either.
        is_turn = listener.voiced and (self._is_over or not self._is_speaking)
        sound = listener.take()
        self._heard(text := (await self._ears.transcribe(sound)).strip() if is_turn else "")
        if self._is_over or re.search(r"\w", text):
            self._unanswered += filter(None, (text, STOP * self._is_over))
            self._is_listening, self._is_over = not self._is_over, False
            self._forget_unsaid()
        else:  # only a noise, so it takes up where it broke off
            self._unsaid += self._broken_off
        self._broken_off = []

    def _forget_unsaid(self) -> None:
        """So that a model does not take it that the customer heard it all."""
        if self._broken_off and (last := self._seen[-1]).is_speech and last.by == "agent":
            kept = _SENTENCE.findall(last.text)[: -len(self._broken_off)]
            self._seen[-1] = replace(last, text=(" ".join(kept) + CUT).strip())

    async def _think(self) -> Message | None:
        if not self._is_working:
            if not self._unanswered:
                return None
            self._seen.append(Message("user", " ".join(self._unanswered)))
            self._unanswered = []
            self._delay = self.settings.ticks(self.settings.cascaded_config.latency) + 1
        message = await self._agent.respond(self._seen)
        self._is_working = bool(message.calls)
        self._unsaid += _SENTENCE.findall(
            message.words
        )  # words beside a call are spoken as it runs
        if message.calls:
            return message
        self._seen.append(message)
        if HANGS_UP in message.notes:
            self.has_left, self._is_listening = True, False
        return None
