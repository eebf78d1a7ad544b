"""The sounds of a room, a street and a throat, made from oscillators and shaped noise."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tautau.voice.sound import Samples, at_level

Wave = NDArray[Any]
LOOP = 16  # seconds of a background


class _Studio:
    def __init__(self, name: str, rate: int, seconds: float) -> None:
        self.random, self.rate = np.random.default_rng(zlib.crc32(name.encode())), rate
        self.time = np.arange(round(seconds * rate)) / rate

    def shaped(self, wave: Wave, *peaks: tuple[float, float]) -> Wave:
        """Through resonances, each a centre and a width in hertz."""
        hertz = np.fft.rfftfreq(len(wave), 1 / self.rate)
        gain = sum(1 / (1 + ((hertz - centre) / width) ** 2) for centre, width in peaks)
        made = np.fft.irfft(np.fft.rfft(wave) * gain, len(wave))
        return np.asarray(made / made.std())

    def hiss(self, *peaks: tuple[float, float]) -> Wave:
        return self.shaped(self.random.standard_normal(len(self.time)), *peaks)

    def wander(self, per_second: float, low: float, high: float) -> Wave:
        """A random line that ends where it began, so that it loops."""
        knots = self.random.uniform(low, high, max(2, round(self.time[-1] * per_second)))
        places = np.linspace(0, self.time[-1], len(knots) + 1)
        return np.asarray(np.interp(self.time, places, np.append(knots, knots[0])))

    def buzz(self, hertz: Wave | float) -> Wave:
        return np.asarray(np.cumsum(hertz + 0 * self.time) / self.rate % 1 * 2 - 1)

    def tone(self, hertz: Wave | float) -> Wave:
        return np.asarray(np.sin(np.pi * self.buzz(hertz)))

    def strikes(self, times: Any, rise: float, decay: float) -> Wave:
        since = np.maximum(self.time - np.asarray(times)[:, None], 0)
        return np.asarray((np.minimum(since / rise, 1) * np.exp(-since / decay)).sum(axis=0))

    def talker(self) -> Wave:
        """Syllables of no language: a glottal buzz that passes from vowel to vowel."""
        pitch = self.random.uniform(95, 230)
        source = self.buzz(pitch * self.wander(3, 0.85, 1.2))
        vowels = ((730, 1090), (300, 2200), (450, 850))
        sounds = (self.shaped(source, (low, 120), (high, 180), (2600, 250)) for low, high in vowels)
        return np.asarray(sum(sound * self.wander(7, -0.6, 1).clip(0) for sound in sounds))


def _chatter(s: _Studio) -> Wave:
    return np.asarray(sum(s.talker() for _ in range(5)) + 0.5 * s.hiss((400, 600)))


def _television(s: _Studio) -> Wave:
    music = sum(s.tone(hertz) * s.wander(0.5, 0, 0.3) for hertz in (220, 277, 330, 440))
    voice = s.shaped(s.talker(), (900, 900))
    return np.asarray(voice + 0.5 * np.roll(voice, s.rate // 14) + music + 0.3 * s.hiss((300, 500)))


def _street(s: _Studio) -> Wave:
    return np.asarray(s.hiss((150, 250)) + s.hiss((900, 700)) * s.wander(0.4, 0.2, 1.1))


def _metro(s: _Studio) -> Wave:
    joints = s.strikes([t + gap for t in np.arange(0, LOOP, 2) for gap in (0, 0.2)], 0.005, 0.05)
    whine = 0.3 * s.tone(s.wander(0.2, 500, 900))
    return np.asarray(s.hiss((120, 200), (500, 400)) + 1.5 * joints * s.hiss((1400, 600)) + whine)


def _bark(s: _Studio) -> Wave:
    yaps = s.strikes([0.02, 0.4, 0.85], 0.015, 0.06)
    throat = s.shaped(s.buzz(300 + 600 * yaps), (700, 250), (1500, 400))
    return np.asarray(yaps * (throat + 0.5 * s.hiss((1100, 700))))


def _sneeze(s: _Studio) -> Wave:
    breath = s.strikes([0], 0.2, 0.12) * s.shaped(s.buzz(260), (750, 150), (1200, 200))
    return np.asarray(breath + 1.5 * s.strikes([0.45], 0.02, 0.1) * s.hiss((2800, 900), (500, 200)))


# Each with its length in seconds. The backgrounds and bursts have the official files' names.
_MAKERS: dict[str, tuple[float, Callable[[_Studio], Wave]]] = {
    "people_talking": (LOOP, _chatter),
    "medium_size_room_tv_news_iphone_mic": (LOOP, _television),
    "busy_street_iphone_mic": (LOOP, _street),
    "street_and_metro_station_iphone_mic": (LOOP, _metro),
    "ringing_phone": (2, lambda s: s.tone(1100 + 200 * np.sign(s.tone(16))) * (s.time % 1 < 0.7)),
    "dog_bark": (1.2, _bark),
    "car_horn": (0.9, lambda s: s.shaped(s.buzz(410) + s.buzz(510), (1200, 1200))),
    "engine_idling": (3, lambda s: s.shaped(s.buzz(s.wander(2, 26, 32)), (250, 200))),
    "siren": (3, lambda s: s.tone(1000 + 350 * s.tone(0.7))),
    "cough": (
        0.9,
        lambda s: s.strikes([0, 0.3, 0.55], 0.01, 0.06) * s.hiss((450, 200), (1600, 500)),
    ),
    "sneeze": (0.9, _sneeze),
    "sniffle": (0.6, lambda s: s.strikes([0, 0.28], 0.08, 0.06) * s.hiss((2600, 600))),
}
NAMES = tuple(_MAKERS)


@cache
def made(name: str, rate: int) -> Samples:
    """As loud as speech. It is shared, so copy it before changing it."""
    seconds, maker = _MAKERS[name]
    studio = _Studio(name, rate, seconds)
    wave = maker(studio)
    if seconds < LOOP:
        wave = wave * np.minimum(1, np.minimum(studio.time, studio.time[::-1]) / 0.01)
    return at_level(wave, rate)
