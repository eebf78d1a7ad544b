"""The tick loop. A call is a conversation whose step is a tick, in which both sides take part."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from tautau.dialogue.conversation import GREETING, Conversation, Limits, Player
from tautau.dialogue.parting import leaves_work
from tautau.voice.channel import SILENCE, Channel
from tautau.voice.customer import Chunk, Customer
from tautau.voice.line import Line
from tautau.voice.scene import Scene
from tautau.voice.settings import VoiceSettings
from tautau.voice.sound import from_mulaw, padded, to_mulaw, wav
from tautau.world.environment import Environment
from tautau.world.messages import Message, Side
from tautau.world.timeline import RECORDING, VERSION, Span, Timeline
from tautau.world.transcript import Failed, Failure

TRANSFER = "transfer_to_human_agents"
SHORTEST_LAST_WORD, LONGEST_LAST_WORD = 2, 60  # seconds that a parting customer stays on the line
_SENTENCES = re.compile(r".*[.!?](?=\s|$)", re.S)


class PhoneCall(Conversation):
    """`messages` holds what was really said, as far as it was played, for grading. Each side's
    `seen` holds what that side made of it."""

    def __init__(
        self,
        env: Environment,
        limits: Limits,
        scene: Scene,
        settings: VoiceSettings,
        written: Mapping[Side, Callable[[str], str]] | None = None,
    ) -> None:
        """`written` turns a side's spoken form into the one that grading reads."""
        self.settings, self._written = settings, written or {}
        self.timeline = Timeline(VERSION, settings.tick_duration, scene=scene.described())
        self._channel = Channel(scene, settings, self.timeline)
        self._tracks: dict[Side, bytearray] = {"user": bytearray(), "agent": bytearray()}
        self._unrecorded: dict[Side, str] = {"user": "", "agent": ""}
        self._open: Side | None = None  # whose utterance the last message is the first part of
        self._played = "", False  # the agent's last chunk: its words, and whether it had sound
        self._speech: Span | None = None  # the agent's latest
        self._results: list[Message] = []
        self._left_at: int | None = None
        self._has_last_word = self._is_transferred = False
        super().__init__(env, replace(limits, one_thing_a_turn=False))
        for seen in self.seen.values():
            seen.append(Message("agent", GREETING))

    async def hold(self, customer: Customer, line: Line) -> None:
        self._customer, self._line = customer, line
        await self.run({})

    async def step(self, players: Mapping[Side, Player]) -> None:
        """The customer, and then the agent, each with the other's last chunk."""
        settings, heard = self.settings, self._tracks["user"]
        count = settings.samples(settings.telephony_rate)
        before = bytes(heard[-count:])
        self.turn, chunk = "user", Chunk()
        if self.timeline.ticks and self._left_at is None:  # tick 0 is the greeting, as text
            chunk = await self._customer.tick(*self._played)
        heard += self._channel.carry(
            padded(chunk.sound, settings.samples(settings.pcm_sample_rate))
        )
        try:
            await self._customers_part(chunk)
            if not before:
                self._tracks["agent"] += bytes([SILENCE]) * count
            elif not self.ended:
                self.turn = "agent"
                await self._agents_part(before)
        finally:
            self.timeline.ticks += 1
        self.ended = self.ended or self._call_ending()

    def say(self, message: Message) -> None:
        """Take a side's tool calls, whoever is speaking."""
        self._steps += 2
        if breach := self._breach(message):
            self.fail(Failed(Failure("agent" if message.by == "agent" else "customer", breach)))
            return
        self._errors += sum(result.is_error for result in self.act(message))
        # Calls with no word between them may all fall in one tick, so the clock cannot stop them.
        if self._errors >= self.limits.max_errors or self._steps >= self.limits.max_steps:
            why = "max_steps" if self._errors < self.limits.max_errors else "too_many_errors"
            self.ended = self.ended or (why if self._stop is None else "user_stop")

    def close(self) -> dict[str, bytes]:
        """Completes the record, however the call ended, and gives its files."""
        for side in self._unrecorded:
            self._record(side)
        self.timeline.spans.sort(key=lambda span: span.start)
        for span in self.timeline.spans:
            span.end = max(span.start + 1, min(span.end, self.timeline.ticks))
        self._note_what_was_heard()
        rate = self.settings.telephony_rate
        user, agent = (from_mulaw(bytes(track)) for track in self._tracks.values())
        files = {RECORDING: wav(rate, user, agent), **self._channel.taps()}
        if self.settings.audio_debug:
            files |= {"user.wav": wav(rate, user), "assistant.wav": wav(rate, agent)}
            files["labels.txt"] = _labels(self.timeline).encode(errors="replace")
        return files

    def _note_what_was_heard(self) -> None:
        """Beside the customer's words, for whoever asks why the agent did what it did."""
        said = None
        for span in self.timeline.spans:
            if (span.by, span.kind) == ("user", "speech") and span.message is not None:
                said = self.messages[span.message]
            elif span.kind == "heard" and said:
                said.notes["heard"] = f"{said.notes.get('heard', '')} {span.text}".strip()

    async def _customers_part(self, chunk: Chunk) -> None:
        if self._left_at == self.timeline.ticks - 1 and self._has_last_word:
            self._line.hang_up()  # only now has it had the last of the sound
        if chunk.calls:
            await self._use_tools(chunk.calls)
        if chunk.begins:
            self._record("agent", _SENTENCES)
        self._unrecorded["user"] += chunk.words + f" {chunk.leaves}" * bool(chunk.leaves)
        if chunk.ended or chunk.leaves:
            self._end_utterance("user")
        if chunk.ended and chunk.ended.message is not None and "unread" in chunk.notes:
            self.messages[chunk.ended.message].notes["unread"] = True
        if chunk.ended:
            self._line.addressed((chunk.ended.end - chunk.ended.start) * self.timeline.tick)
        if chunk.leaves:
            self._left_at, limits, parting = self.timeline.ticks, self.limits, self.messages[-1]
            self.customer_left = True
            self._record("agent")
            if limits.grace and leaves_work(self.seen["user"]) and not self._line.seems_dead:
                self._stop = parting
            self._has_last_word = limits.last_word or self._stop is not None

    async def _agents_part(self, audio: bytes) -> None:
        line, results, self._results = self._line, self._results, []
        if self._left_at is not None and not (self._has_last_word or line.seems_dead):
            self.ended = "user_stop"
            return
        calls = await line.tick(audio, results)
        if calls and not self.ended:
            self._results = await self._use_tools(calls)
        sound, words = line.playback.take(len(audio))
        self._tracks["agent"] += to_mulaw(padded(sound, len(audio)))
        self._played, now = (words, bool(len(sound))), self.timeline.ticks
        if len(sound):
            if self._speech is None or self._speech.end < now:
                self._speech = self.timeline.note("agent", "speech")
            self._speech.end, self._steps = now + 1, 0
        if self._speech:
            self._speech.text = (self._speech.text + words).lstrip()
            self._unrecorded["agent"] += words
            if now - self._speech.end >= self.settings.ticks(self.settings.integration_duration):
                self._end_utterance("agent")

    async def _use_tools(self, message: Message) -> list[Message]:
        await self.wait_for(message)
        self.say(message)
        return self.messages[-len(message.calls) :]

    def _call_ending(self) -> str | None:
        now, ticks = self.timeline.ticks, self.settings.ticks
        if self._is_transferred or (self._line.has_left and not self._line.is_busy):
            return "user_stop" if self.customer_left else "agent_stop"
        if self._left_at is None:
            return "max_steps" if now >= ticks(self.settings.max_steps_seconds) else None
        waited, line = now - self._left_at, self._line
        stays = waited <= ticks(SHORTEST_LAST_WORD) or line.is_busy or self._results
        return (
            None
            if line.seems_dead or (stays and waited < ticks(LONGEST_LAST_WORD))
            else "user_stop"
        )

    def _add(self, message: Message) -> None:
        if self._stop is not None:
            message = replace(message, notes={**message.notes, "after_stop": True})
        if message.calls:
            # Grading goes by the order of events, so what has been said by now comes first.
            self._record(message.by, _SENTENCES)
            self._record("user" if message.by == "agent" else "agent")
            names = [call.name for call in message.calls]
            self.timeline.note(message.by, "tool", ", ".join(names)).message = len(self.messages)
            self._is_transferred |= message.by == "agent" and TRANSFER in names
        if not message.is_speech:
            self.seen[message.by].append(message)
        self._open = None
        # Words beside a call count only once they have been played.
        self.messages.append(replace(message, text="") if message.calls else message)

    def _end_utterance(self, side: Side) -> None:
        self._record(side)
        self._open = None if self._open == side else self._open

    def _record(self, side: Side, part: re.Pattern[str] | None = None) -> None:
        """Enters what a side has said and is not yet in the record, or the start that matches."""
        said = self._unrecorded[side]
        if part is not None:
            said = found[0] if (found := part.match(said)) else ""
        self._unrecorded[side] = self._unrecorded[side][len(said) :]
        if not said.strip():
            return
        last = self.messages[-1]
        if self._open == side and (self._stop is None or "after_stop" in last.notes):
            said = self.messages.pop().notes.get("said", last.text) + said
        text = self._written.get(side, str)(said := said.strip())
        self._add(Message(side, text, notes={"said": said} if text != said else {}))
        self._open = side
        for span in reversed(self.timeline.of(side, "speech")):
            if span.message is not None:
                break
            span.message = len(self.messages) - 1


def _labels(timeline: Timeline) -> str:
    """A label track, as Audacity imports it."""

    def line(span: Span) -> Sequence[str]:
        times = (f"{tick * timeline.tick:.2f}" for tick in (span.start, span.end))
        return [*times, " ".join([span.by, f"{span.kind}:", *span.text.split()])]

    return "".join("\t".join(line(span)) + "\n" for span in timeline.spans)
