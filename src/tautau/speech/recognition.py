"""Speech to text, with Whisper. It is given the samples, and no hint of what they say."""

import os
from collections.abc import Iterator
from functools import cache
from threading import Lock

import numpy as np
from faster_whisper import WhisperModel

from tautau.errors import unknown
from tautau.speech.audio import RATE, Samples
from tautau.speech.numbers import figures
from tautau.speech.whisper import converted

MODELS = ("whisper-tiny", "whisper-base", "whisper-small")
DEFAULT = "whisper-base"
_WINDOW = 24 * RATE  # of the 30 seconds that Whisper takes; it tends to drop the end of a full one
_QUIET = 0.01  # below this peak there is no speech, and Whisper would make some up
_LOADING = Lock()


def require(model: str = DEFAULT) -> None:
    """Fetches and loads the model now."""
    _model(model)


def transcribe(samples: Samples, model: str = DEFAULT) -> str:
    """English speech of any length, with its numbers in figures."""
    heard = []
    for piece in pieces(samples):
        if np.abs(piece).max(initial=0) > _QUIET:
            segments, _ = _model(model).transcribe(
                piece, language="en", beam_size=1, temperature=0, without_timestamps=True
            )
            heard += [segment.text.strip() for segment in segments]
    return figures(" ".join(heard))


def pieces(samples: Samples) -> Iterator[Samples]:
    """Stretches that fit the model's window, each cut in the quietest pause of its later half."""
    pause = RATE * 2 // 5
    while len(samples) > _WINDOW:
        energy = np.cumsum(np.square(samples[_WINDOW // 2 : _WINDOW], dtype=np.float64))
        cut = _WINDOW // 2 + int(np.argmin(energy[pause:] - energy[:-pause])) + pause // 2
        yield samples[:cut]
        samples = samples[cut:]
    yield samples


def _model(name: str) -> WhisperModel:
    if name not in MODELS:
        raise unknown("speech model", name, MODELS)
    with _LOADING:
        return _load(name)


@cache
def _load(name: str) -> WhisperModel:
    workers = min(4, os.cpu_count() or 1)
    return WhisperModel(
        str(converted(name)), "cpu", compute_type="int8", cpu_threads=1, num_workers=workers
    )
