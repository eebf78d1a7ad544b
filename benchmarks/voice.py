"""The speed of the tick loop, and the word error rate of each preset.

python benchmarks/voice.py speed
python benchmarks/voice.py errors --utterances 28 --model whisper-base
"""

import argparse
import asyncio
import re
import sys
import time
from typing import get_args

import numpy as np

import tautau
from tautau.dialogue.conversation import Limits
from tautau.speech.numbers import spell
from tautau.voice.call import PhoneCall
from tautau.voice.cascade import Cascade
from tautau.voice.customer import Customer, seeded_temper
from tautau.voice.line import Line
from tautau.voice.scene import scene_for
from tautau.voice.settings import Preset, VoiceSettings
from tautau.voice.sound import Resampler, from_mulaw
from tautau.voice.voices import LOCAL, RATE, LocalEars, LocalVoice
from tautau.world.messages import STOP, Message

TARGET = 50  # times real time


class Repeating:
    def __init__(self, by, text):
        self._message = Message(by, text)

    async def respond(self, seen):
        return self._message


class NoModels:
    """A voice and ears that cost next to nothing."""

    _TONE = np.sin(np.arange(30 * RATE) / 5).astype("f")

    async def speak(self, text):
        return self._TONE[: len(text) * RATE // 15]

    def is_speech(self, samples):
        return True

    async def transcribe(self, samples):
        return "Something."


def dial(shop, settings, number, player, voice_for):
    scene = scene_for(settings, "shop", str(number), 0)
    call = PhoneCall(shop.start(shop.tasks()[0]), Limits(), scene, settings)
    given = voice_for(scene.persona), seeded_temper(scene), scene, settings, call.timeline
    return call, Customer(player, call.seen["user"], *given)


async def speed(shop, calls=4):
    """Whole calls of 20 minutes, from making the noise to making the recording."""
    settings, free = VoiceSettings(audio_native_provider="cascade"), NoModels()
    asks = Repeating("user", "I would like to send back the kite that I bought last week.")
    agent = Repeating("agent", "I can help with that. Which order was it in? I will look it up.")
    began, seconds = time.process_time(), 0.0
    for number in range(calls):
        call, customer = dial(shop, settings, number, asks, lambda persona: free)
        line = Cascade(agent, call.seen["agent"], free, free, settings, call.timeline)
        await call.hold(customer, line)
        call.close()
        assert call.ended == "max_steps", call.failure
        seconds += call.timeline.ticks * settings.tick_duration
    ratio = seconds / (time.process_time() - began)
    print(
        f"{seconds / 60:.0f} minutes of `regular` calls: {ratio:.0f} times real time, on one core"
    )
    return ratio >= TARGET


class Recorder(Line):
    is_busy, audio = False, b""

    async def tick(self, audio, results):
        self.audio += audio


class Remembering:
    """Presets share voices, so each utterance is made once."""

    made = {}

    def __init__(self, persona):
        self._persona = persona

    async def speak(self, text):
        if (key := (self._persona, text)) not in self.made:
            self.made[key] = await LocalVoice(*LOCAL[self._persona]).speak(text)
        return self.made[key]


def sentences(shop, count):
    """What shop's customers say: a wish, and a detail that is no e-mail address."""
    book, found = shop.phrasebook, []
    for script in (task.script for task in shop.tasks()):
        request = script.requests[0]
        wishes = book.wishes[request.intent]
        details = (request.details | script.identity).items()
        known = [(name, value) for name, value in details if value and "@" not in str(value)]
        name, value = known[len(found) % len(known)]
        found.append(
            f"{wishes[request.wording % len(wishes)]} {book.details[name].sentence(value)}"
        )
    return found[:count]


def tokens(text):
    """Case and punctuation aside. Each digit is a word, however they are grouped."""
    digits = re.sub(r"\d", lambda digit: f" {spell(digit[0])} ", text.lower())
    return re.findall(r"[a-z']+", digits.replace("’", "'"))


def edits(said, heard):
    row = list(range(len(heard) + 1))
    for n, word in enumerate(said, 1):
        above, row = row, [n]
        for m, other in enumerate(heard):
            row.append(min(above[m] + (word != other), above[m + 1] + 1, row[m] + 1))
    return row[-1]


async def errors(shop, count, model):
    """Each utterance is the first of a call of its own, and is heard whole."""
    ears, known = LocalEars(model), {}
    print("| Preset | Word error rate | Utterances with no error |\n|---|--:|--:|")
    for preset in get_args(Preset):
        settings, scores = VoiceSettings(speech_complexity=preset), []
        for number, text in enumerate(sentences(shop, count)):
            player = Repeating("user", f"{text} {STOP}")
            call, customer = dial(shop, settings, number, player, Remembering)
            call.limits = Limits(last_word=True)  # so that the line has the last of the sound
            await call.hold(customer, line := Recorder(settings, call.timeline))
            assert call.ended == "user_stop", call.failure
            [turn], size = call.timeline.of("user", "speech"), settings.samples(8000)
            audio = line.audio[(turn.start - 2) * size : (turn.end + 3) * size]
            if audio not in known:
                known[audio] = await ears.transcribe(Resampler(8000, RATE)(from_mulaw(audio)))
            scores.append((edits(tokens(text), tokens(known[audio])), len(tokens(text))))
        wrong, total = map(sum, zip(*scores, strict=True))
        clean = sum(not wrong for wrong, _ in scores)
        print(f"| `{preset}` | {wrong / total:.1%} | {clean} of {len(scores)} |", flush=True)
    print(f"\n{total} words in each")
    return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=("speed", "errors"), nargs="?", default="speed")
    parser.add_argument("--utterances", type=int, default=28)
    parser.add_argument("--model", default="whisper-base")
    flags, shop = parser.parse_args(), tautau.load_domain("shop@7")
    work = speed(shop) if flags.what == "speed" else errors(shop, flags.utterances, flags.model)
    sys.exit(not asyncio.run(work))
