"""Samples, the telephone's coding of them, and WAV files. Samples are float32 from -1 to 1."""

import math
import wave
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tautau.errors import InputError

Samples = NDArray[np.float32]
SPEECH_LEVEL = 3000 / 32768  # RMS: every voice is brought to it, and noise is set against it
BAND = 3600  # Hz: what a telephone passes, and so where levels are measured
LONGEST_FILE = 600  # seconds read of a noise

# G.711 μ-law: a sign, a segment of three bits and a step of four, all inverted.
_BIAS = 0x84
_CODES = np.arange(256) ^ 0xFF
_SIZES = ((((_CODES & 15) << 3) + _BIAS) << (_CODES >> 4 & 7)) - _BIAS
_EXPANDED = (np.where(_CODES & 0x80, -_SIZES, _SIZES) / 32768).astype(np.float32)
_BIASED = np.minimum(np.arange(32769), 32635) + _BIAS
_SEGMENTS = np.frexp(_BIASED)[1] - 8
_COMPRESSED = ((_SEGMENTS << 4 | _BIASED >> (_SEGMENTS + 3) & 15) ^ 0xFF).astype(np.uint8)


def to_mulaw(samples: Samples) -> bytes:
    sizes = (np.minimum(np.abs(samples), 1) * 32768).astype(np.int32)
    return bytes(_COMPRESSED[sizes] ^ ((samples < 0).astype(np.uint8) << 7))


def from_mulaw(data: bytes) -> Samples:
    return np.asarray(_EXPANDED[np.frombuffer(data, np.uint8)])


def to_pcm(samples: Samples) -> bytes:
    return (samples * 32768).clip(-32768, 32767).astype("<i2").tobytes()


def from_pcm(data: bytes) -> Samples:
    return np.frombuffer(data, "<i2").astype(np.float32) / np.float32(32768)


def quiet(count: int) -> Samples:
    return np.zeros(count, np.float32)


def padded(samples: Samples, count: int) -> Samples:
    return samples if len(samples) == count else np.append(samples, quiet(count - len(samples)))


def rms(samples: Samples) -> float:
    return math.sqrt(float(np.dot(samples, samples)) / max(len(samples), 1))


def lowpass(cutoff: float, taps: int) -> Samples:
    """A filter's kernel. The cutoff is a share of the sample rate."""
    kernel = np.sinc(2 * cutoff * (np.arange(taps) - taps // 2)) * np.hamming(taps)
    return np.asarray(kernel / kernel.sum(), np.float32)


def filtered(samples: Samples, rate: int, cutoff: float) -> Samples:
    kernel = lowpass(cutoff / rate, rate // 250 + 1)
    whole = np.convolve(samples, kernel) if len(samples) else samples
    return np.asarray(whole[len(kernel) // 2 :][: len(samples)], np.float32)


def at_level(samples: NDArray[Any], rate: int, decibels: float = 0) -> Samples:
    """As loud on the telephone as speech, or by so much louder."""
    samples = samples.astype(np.float32)
    level = rms(filtered(samples, rate, BAND))
    gain = SPEECH_LEVEL * 10 ** (decibels / 20) / level if level else 0
    return np.asarray(samples * gain, np.float32)


def trimmed(samples: Samples) -> Samples:
    """Without the silence at its ends, which would count as speaking."""
    loud = np.flatnonzero(np.abs(samples) > 0.02 * np.abs(samples).max(initial=0))
    return samples[loud[0] : loud[-1] + 1] if len(loud) else samples[:0]


def resampled(samples: Samples, rate: int, to: int) -> Samples:
    """A whole sound at any other rate."""
    count = round(len(samples) * to / rate)
    if rate == to or not count:
        return samples[:count]
    return np.asarray(np.fft.irfft(np.fft.rfft(samples), count) * (to / rate), np.float32)


class Resampler:
    """A stream at another rate, with no click between its pieces. The ratio must be simple."""

    def __init__(self, rate: int, to: int) -> None:
        self._up, self._down = to // math.gcd(rate, to), rate // math.gcd(rate, to)
        widest = max(self._up, self._down)
        self._kernel = lowpass(0.45 / widest, 32 * widest + 1) * self._up
        self._tail, self._skip = quiet(len(self._kernel) - 1), 0

    def __call__(self, samples: Samples) -> Samples:
        if self._up == self._down or not len(samples):
            return samples
        spread = quiet(len(samples) * self._up)
        spread[:: self._up] = samples
        stream = np.concatenate([self._tail, spread])
        self._tail = stream[len(spread) :]
        kept = np.convolve(stream, self._kernel, "valid")[self._skip :: self._down]
        self._skip = (self._skip - len(spread)) % self._down
        return np.asarray(kept, np.float32)


def wav(rate: int, *channels: Samples) -> bytes:
    longest = max(map(len, channels))
    with wave.open(file := BytesIO(), "wb") as writer:
        writer.setparams((len(channels), 2, rate, 0, "NONE", ""))
        writer.writeframes(to_pcm(np.stack([padded(c, longest) for c in channels], axis=1)))
    return file.getvalue()


def read_wav(path: Path, rate: int) -> Samples:
    try:
        with wave.open(str(path), "rb") as reader:
            channels, width, own, *_ = reader.getparams()
            if width != 2 or not 4000 <= own <= 192_000:
                raise wave.Error(f"it has {8 * width} bits at {own} Hz")
            data = reader.readframes(own * LONGEST_FILE)
        samples = from_pcm(data).reshape(-1, channels).mean(axis=1)
        if not samples.any():
            raise wave.Error("it is silent")
    except (OSError, EOFError, ValueError, wave.Error) as error:
        cause = str(error) or "it ends too soon"
        raise InputError(f"{path} cannot be read as a 16-bit WAV file: {cause}.") from error
    return resampled(samples, own, rate)
