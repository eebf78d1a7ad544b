"""Calls with no speech model: a voice that hums each word, and agents that keep to a timetable."""

import numpy as np

from tautau.dialogue.conversation import Limits
from tautau.voice.call import PhoneCall
from tautau.voice.customer import Customer
from tautau.voice.line import Line
from tautau.voice.scene import Scene
from tautau.voice.settings import VoiceSettings
from tautau.world.messages import STOP, Call, Message

WORD = 0.2  # seconds: one tick


def hum(seconds, rate, hertz=440):
    return (0.2 * np.cos(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype("f")


def words(count, word="la"):
    return " ".join([word] * count)


def using(by, name, **arguments):
    return Message(by, calls=(Call(f"call_{name}", name, arguments),))


class Humming:
    def __init__(self):
        self.said = []

    async def speak(self, text):
        self.said.append(text)
        return hum(WORD * len(text.split()), 16_000)


class Saying:
    """A player with fixed lines. `saw` has its history at each of its turns."""

    def __init__(self, by, *lines):
        self.by, self.lines, self.saw = by, list(lines), []

    async def respond(self, seen):
        self.saw.append(list(seen))
        line = self.lines.pop(0) if self.lines else STOP
        return Message(self.by, line) if isinstance(line, str) else line


class Puppet(Line):
    """At each tick of its plan it says a text, makes calls, or with None falls silent."""

    is_busy = False

    def __init__(self, call, plan):
        super().__init__(call.settings, call.timeline)
        self.plan, self.audio, self.results = plan, b"", {}

    async def tick(self, audio, results):
        now, rate = self._timeline.ticks, self.settings.telephony_rate
        self.audio += audio
        self.results |= {now: results} if results else {}
        step = self.plan.get(now, "")
        if step is None:
            self.playback.clear()
        elif isinstance(step, Message):
            return step
        elif step:
            self.playback.say(step, hum(WORD * len(step.split()), rate, 660))
        return None


def phone(domain, scene=None, limits=None, task=None, **settings):
    scene = scene or Scene("test", "matt_delaney")
    env = domain.start(task or domain.tasks()[0])
    call = PhoneCall(env, limits or Limits(), scene, VoiceSettings(**settings))
    call.scene = scene
    return call


def customer_of(call, player, urge=None, temper=None):
    async def always(seen, saying):
        return urge

    given = call.seen["user"], Humming(), temper or always, call.scene, call.settings
    return Customer(player, *given, call.timeline)


async def held(call, player, line, **manner):
    await call.hold(customer_of(call, player, **manner), line)
    return call.close()


def spans(call, by, kind="speech"):
    return [(span.start, span.end) for span in call.timeline.of(by, kind)]


def speech(call):
    return [(m.by, m.text) for m in call.messages[1:] if m.is_speech]
