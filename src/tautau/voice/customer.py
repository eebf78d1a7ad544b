"""The customer on the telephone: when to speak, when to give way, and how it sounds.

What to say is left to the same player as in text. It reads the agent's words as they are played.
"""

import math
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from tautau.dialogue.conversation import Player
from tautau.models.caller import Caller
from tautau.speech.spelling import codes, sayable
from tautau.voice import prompts
from tautau.voice.channel import MUFFLE_HERTZ, MUFFLE_SECONDS, muffled
from tautau.voice.playback import Playback
from tautau.voice.scene import Scene
from tautau.voice.settings import VoiceSettings
from tautau.voice.sound import Samples, at_level, filtered, quiet, resampled, trimmed
from tautau.voice.voices import RATE, Voice
from tautau.world.data import Json
from tautau.world.messages import STOPS, Message
from tautau.world.timeline import Kind, Span, Timeline

MUFFLED_SHARE, TIC_SHARE, TIC_WORDS, INSERTS_A_MINUTE = 0.2, 0.07, 3, 0.7
TICS = ("cough", "sneeze", "sniffle")
BACKCHANNELS = ("uh-huh", "mm-hmm")
ASIDES = ("Not now, I'm on a call.", "Put it over there.", "In a minute, okay?", "Close the door.")
ASIDE_DECIBELS = -4
LONGEST_TURN = 3000  # characters: over three minutes
NO_REPLY = "[The agent has said nothing.]"

Urge = Literal["interrupt", "backchannel"] | None
Temper = Callable[[Sequence[Message], str], Awaitable[Urge]]
"""Given the call so far, and what the agent is in the middle of saying."""


def model_temper(caller: Caller, scene: Scene) -> Temper:
    async def urge(seen: Sequence[Message], saying: str) -> Urge:
        names = {"agent": "Agent", "user": "You"}
        lines = [f"{names[m.by]}: {m.words}" for m in seen if m.is_speech][-8:]
        call = "\n".join([*lines, f"Agent, so far: {saying}"])

        async def agrees(question: str) -> bool:
            asked = {"role": "user", "content": prompts.listening(call, question)}
            reply = await caller.ask({"messages": [asked]})
            return re.match(r"\W*yes\b", str(reply.get("content")), re.I) is not None

        if scene.interrupts and await agrees(prompts.INTERRUPT):
            return "interrupt"
        return "backchannel" if scene.fidgets and await agrees(prompts.BACKCHANNEL) else None

    return urge


def seeded_temper(scene: Scene) -> Temper:
    """For a customer with no model. It breaks in only once it has been asked something."""
    random = scene.random("temper")

    async def urge(seen: Sequence[Message], saying: str) -> Urge:
        if "?" in saying:
            return "interrupt" if scene.interrupts and random.random() < 0.5 else None
        return "backchannel" if scene.fidgets and random.random() < 0.25 else None

    return urge


@dataclass
class Chunk:
    """The customer's part of one tick."""

    sound: Samples = field(default_factory=lambda: quiet(0))
    words: str = ""  # of a turn: backchannels and asides are in the timeline alone
    calls: Message | None = None
    begins: bool = False
    ended: Span | None = None  # the turn, if this was its last tick
    notes: Json = field(default_factory=dict)  # the player's, on that turn
    leaves: str = ""  # the stop token


class Customer:
    def __init__(
        self,
        player: Player,
        seen: list[Message],
        voice: Voice,
        temper: Temper,
        scene: Scene,
        settings: VoiceSettings,
        timeline: Timeline,
    ) -> None:
        """`seen` is the player's history, which the call adds its tool calls to."""
        self._player, self._seen, self._voice, self._temper = player, seen, voice, temper
        self._scene, self._settings, self._timeline = scene, settings, timeline
        self._rate, self._count = (rate := settings.pcm_sample_rate), settings.samples(rate)
        self._effects, self._inserts = scene.random("speech"), scene.random("inserts")
        self._playback = Playback(rate)
        self._span: Span | None = None  # what it is saying
        self._planned: list[Span] = []  # the effects in that
        self._stop = self._unread = ""
        self._codes: set[str] = set()  # those that it has said before
        self._uses_tools = False
        # In ticks.
        self._agent_silent = self._agent_talking = self._overlap = self._patience = 0
        self._silent = math.inf

    async def tick(self, words: str, agent_speaks: bool) -> Chunk:
        """Takes the agent's part of the tick before."""
        self._listen(words, agent_speaks)
        if self._span and self._span.kind == "speech" and self._gives_way(agent_speaks):
            self._playback.clear()
            return self._finish(Chunk(), cut=True)
        chunk = Chunk()
        if self._span is None:
            self._silent += 1
            if self._uses_tools or self._is_due():
                await self._take_turn(chunk)
            elif urge := await self._urge(agent_speaks):
                await (self._take_turn(chunk) if urge == "interrupt" else self._backchannel())
            elif self._scene.fidgets:
                await self._fidget()
        return self._play(chunk, self._span) if self._span else chunk

    def _listen(self, words: str, agent_speaks: bool) -> None:
        self._unread += words
        self._agent_silent = 0 if agent_speaks else self._agent_silent + 1
        # A pause shorter than the integration time ends neither the agent's turn nor an overlap.
        if self._agent_silent > self._settings.ticks(self._settings.integration_duration):
            self._agent_talking = self._overlap = 0
        self._agent_talking += agent_speaks

    def _gives_way(self, agent_speaks: bool) -> bool:
        self._overlap += agent_speaks
        return agent_speaks and self._overlap >= self._patience and not self._stop

    def _is_due(self) -> bool:
        s = self._settings
        other, own = s.ticks(s.wait_to_respond_other), s.ticks(s.wait_to_respond_self)
        return self._agent_silent > other and self._silent > own

    async def _urge(self, agent_speaks: bool) -> Urge:
        every = max(1, self._settings.ticks(self._settings.interruption_check_interval))
        if not agent_speaks or self._agent_talking % every or not self._unread.strip():
            return None
        return await self._temper(self._seen, self._unread.strip())

    async def _take_turn(self, chunk: Chunk) -> None:
        settings, reports = self._settings, self._uses_tools
        if not reports:
            self._catch_up()
        message = await self._player.respond(self._seen)
        self._uses_tools = bool(message.calls)
        if message.calls:
            chunk.calls = message
            return
        self._seen.append(message)
        self._stop = next((stop for stop in STOPS if stop in message.text), "")
        text = message.words[:LONGEST_TURN]
        sound = await self._spoken(sayable(text, self._codes))
        self._codes.update(codes(text))
        self._silent = self._overlap = 0
        if not len(sound):
            chunk.leaves = self._stop
            return
        presses_on = reports or not self._agent_silent
        self._patience = settings.ticks(
            settings.yield_when_interrupting if presses_on else settings.yield_when_interrupted
        )
        self._start("speech", text, self._with_effects(text, sound))
        chunk.begins = True

    def _catch_up(self) -> None:
        """Puts what has been heard since its last turn into the player's history."""
        heard, self._unread = self._unread.strip(), ""
        seconds = min(self._silent, self._agent_silent) * self._settings.tick_duration
        if seconds >= self._settings.silence_annotation_threshold:
            heard = f"{heard} [Nobody has spoken for {seconds:.0f} seconds.]".strip()
        if heard or self._seen[-1].by == "user":
            self._seen.append(Message("agent", heard or NO_REPLY))

    async def _backchannel(self) -> None:
        text = str(self._inserts.choice(BACKCHANNELS))
        self._start("backchannel", text, await self._spoken(text))

    async def _fidget(self) -> None:
        random = self._inserts
        if random.random() >= INSERTS_A_MINUTE * self._settings.tick_duration / 60:
            return
        if random.random() < 0.5:
            name = str(random.choice(TICS))
            self._start("vocal_tic", name, self._scene.sound(name, self._rate))
        else:
            text = str(random.choice(ASIDES))
            dull = filtered(await self._spoken(text), self._rate, MUFFLE_HERTZ)
            self._start("non_directed", text, at_level(dull, self._rate, ASIDE_DECIBELS))

    async def _spoken(self, text: str) -> Samples:
        if not re.search(r"\w", text):
            return quiet(0)
        sound = trimmed(await self._voice.speak(text))
        return at_level(resampled(sound, RATE, self._rate), self._rate)

    def _with_effects(self, text: str, sound: Samples) -> Samples:
        random, scene, rate = self._effects, self._scene, self._rate
        if scene.fidgets and len(text.split()) >= TIC_WORDS and random.random() < TIC_SHARE:
            tic = scene.sound(name := str(random.choice(TICS)), rate)
            sound = np.insert(sound, at := _gap(sound, rate), tic)
            self._plan("vocal_tic", name, at, len(tic))
        if scene.muffles and random.random() < MUFFLED_SHARE:
            length = min(len(sound), round(MUFFLE_SECONDS * rate))
            sound = muffled(sound, rate, at := int(random.integers(len(sound) - length + 1)))
            self._plan("muffling", "", at, length)
        return sound

    def _plan(self, kind: Kind, text: str, at: int, length: int) -> None:
        first, last = at // self._count, math.ceil((at + length) / self._count)
        now = self._timeline.ticks
        self._planned.append(Span("user", kind, now + first, now + last, text))

    def _start(self, kind: Kind, text: str, sound: Samples) -> None:
        if len(sound):
            self._playback.say(text * (kind == "speech"), sound)
            self._span = self._timeline.note("user", kind, text * (kind != "speech"))

    def _play(self, chunk: Chunk, span: Span) -> Chunk:
        chunk.sound, chunk.words = self._playback.take(self._count)
        span.end, span.text = self._timeline.ticks + 1, (span.text + chunk.words).lstrip()
        self._silent += span.kind != "speech" and span.end - span.start > 1
        return chunk if self._playback.waiting else self._finish(chunk)

    def _finish(self, chunk: Chunk, cut: bool = False) -> Chunk:
        span, self._span = self._span, None
        assert span is not None
        if span.kind == "speech":
            begun = (effect for effect in self._planned if effect.start < span.end)
            self._timeline.spans += (replace(e, end=min(e.end, span.end)) for e in begun)
            self._planned, self._silent = [], int(cut)
            chunk.ended, chunk.leaves, chunk.notes = span, self._stop, self._seen[-1].notes
        if cut:
            self._seen[-1] = replace(self._seen[-1], text=f"{span.text} [interrupted]".strip())
        return chunk


def _gap(sound: Samples, rate: int) -> int:
    """The quietest moment of the middle half, which is likeliest to lie between words."""
    step, start = rate // 25, len(sound) // 4
    frames = sound[start:][: len(sound) // 2 // step * step].reshape(-1, step)
    return start + (int(np.square(frames).sum(axis=1).argmin()) * step if len(frames) else 0)
