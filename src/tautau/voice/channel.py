"""From the customer's mouth to the agent's ear: noise, the telephone's coding, lost packets."""

import math

import numpy as np

from tautau.voice.scene import Scene
from tautau.voice.settings import VoiceSettings
from tautau.voice.sound import Resampler, Samples, filtered, from_mulaw, quiet, to_mulaw, wav
from tautau.world.timeline import Timeline

DRIFT, DRIFT_SECONDS = 3.0, 2.0  # dB either way, and how often it turns
BURSTS_A_MINUTE, BURST_SNR = 1.0, (-5.0, 10.0)
MUFFLE_SECONDS, MUFFLE_HERTZ, MUFFLE_FADE = 0.5, 1500, 0.1
# Gilbert and Elliott's line is good or bad by spells, and loses frames only when bad.
FRAME, BAD_SPELL, LOSS_WHEN_BAD, DROP_SECONDS = 0.2, 0.1, 0.2, 0.15
SILENCE = 0x7F


def muffled(samples: Samples, rate: int, start: int) -> Samples:
    """As if the speaker turned away for a moment, from that sample on."""
    since = (np.arange(len(samples)) - start) / rate
    share = (np.minimum(since, MUFFLE_SECONDS - since) / MUFFLE_FADE).clip(0, 1)
    dull = filtered(samples, rate, MUFFLE_HERTZ)
    return np.asarray(samples + share * (dull - samples), np.float32)


class Channel:
    def __init__(self, scene: Scene, settings: VoiceSettings, timeline: Timeline) -> None:
        self._scene, self._settings, self._timeline = scene, settings, timeline
        self._rate = rate = settings.pcm_sample_rate
        self._narrow = Resampler(rate, settings.telephony_rate)
        self._drifts, self._bursts, self._losses = map(scene.random, ("drift", "bursts", "drops"))
        self._background = scene.sound(scene.background, rate) if scene.background else None
        self._offset = int(self._drifts.integers(2**30))
        self._turns: list[float] = []  # the drift, every DRIFT_SECONDS
        self._burst = quiet(0)
        self._mixed = self._sent = self._next_frame = self._lost_until = 0  # samples
        self._is_bad = False
        self._taps: dict[str, list[Samples]] = {}

    def carry(self, speech: Samples) -> bytes:
        """One tick, as μ-law."""
        mixed = speech + self._noise(len(speech)) + self._bursting(len(speech))
        self._mixed += len(speech)
        coded = to_mulaw(self._narrow(mixed))
        if self._settings.audio_taps:
            for name, sound in ("speech", speech), ("mixed", mixed), ("coded", from_mulaw(coded)):
                self._taps.setdefault(name, []).append(sound)
        return self._dropping(coded) if self._scene.drop_rate else coded

    def taps(self) -> dict[str, bytes]:
        rates = {"coded": self._settings.telephony_rate}
        return {
            f"tap-{name}.wav": wav(rates.get(name, self._rate), np.concatenate(pieces))
            for name, pieces in self._taps.items()
        }

    def _noise(self, count: int) -> Samples:
        if self._background is None:
            return quiet(count)
        places = np.arange(count) + (self._offset + self._mixed) % len(self._background)
        gains = np.linspace(self._gain(self._mixed), self._gain(self._mixed + count), count)
        return np.asarray(self._background.take(places, mode="wrap") * gains, np.float32)

    def _gain(self, sample: int) -> float:
        turn, part = divmod(sample / self._rate / DRIFT_SECONDS, 1)
        while len(self._turns) < turn + 2:
            self._turns.append(self._drifts.uniform(-DRIFT, DRIFT))
        before, after = self._turns[int(turn) : int(turn) + 2]
        return math.pow(10, -(self._scene.snr + before + part * (after - before)) / 20)

    def _bursting(self, count: int) -> Samples:
        names, random = self._scene.bursts, self._bursts
        if names and random.random() < BURSTS_A_MINUTE * self._settings.tick_duration / 60:
            name, snr = str(random.choice(names)), random.uniform(*BURST_SNR)
            self._burst = self._scene.sound(name, self._rate) * np.float32(10 ** (-snr / 20))
            self._timeline.note("user", "burst", name, math.ceil(len(self._burst) / count))
        now, self._burst = self._burst[:count], self._burst[count:]
        return np.append(now, quiet(count - len(now)))

    def _dropping(self, coded: bytes) -> bytes:
        rate, start = self._settings.telephony_rate, self._sent
        self._sent += len(coded)
        lost = [(start, self._lost_until)]
        while self._next_frame < self._sent:
            if self._loses():
                self._lost_until = self._next_frame + round(DROP_SECONDS * rate)
                lost.append((self._next_frame, self._lost_until))
                length = math.ceil((self._lost_until - start) / len(coded))
                self._timeline.note("user", "drop", length=length)
            self._next_frame += round(FRAME * rate)
        data = np.frombuffer(coded, np.uint8).copy()
        for first, last in lost:
            data[first - start : max(last - start, 0)] = SILENCE
        return data.tobytes()

    def _loses(self) -> bool:
        bad = self._scene.drop_rate / LOSS_WHEN_BAD  # the share of all time
        memory = math.exp(-FRAME / BAD_SPELL / (1 - bad))
        self._is_bad = self._losses.random() < bad + (self._is_bad - bad) * memory
        return self._is_bad and self._losses.random() < LOSS_WHEN_BAD
