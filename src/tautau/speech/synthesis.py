"""Text to speech, with Piper. The same text and voice always give the same samples."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from tautau.errors import unknown
from tautau.speech.audio import Samples, resample, silence
from tautau.speech.hub import fetch
from tautau.speech.numbers import spell

_LOADING = Lock()


@dataclass(frozen=True)
class Voice:
    model: str  # its path among Piper's voices
    female: bool
    pitch: float = 1.0  # played this much faster, a model sounds like another person


_LJ = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
_JOHN = "en/en_US/john/medium/en_US-john-medium"
VOICES = {
    "linda": Voice(_LJ, female=True),
    "john": Voice(_JOHN, female=False),
    "ruth": Voice(_LJ, female=True, pitch=0.92),
    "theo": Voice(_JOHN, female=False, pitch=1.08),
    "mia": Voice(_LJ, female=True, pitch=1.06),
    "walter": Voice(_JOHN, female=False, pitch=0.94),
}


def require() -> None:
    """Fetches every voice now, so that none is found missing midway."""
    for voice in VOICES.values():
        _files(voice.model)


def speak(text: str, voice: str = "linda", pace: float = 1.0) -> Samples:
    """With `pace` above 1, faster. Text with nothing to say gives no samples."""
    if voice not in VOICES:
        raise unknown("voice", voice, VOICES)
    chosen = VOICES[voice]
    with _LOADING:
        model = _model(chosen.model)
    length = chosen.pitch / pace
    settings = SynthesisConfig(length_scale=length, noise_scale=0.0, noise_w_scale=0.0)
    if chosen.model == _JOHN:  # he swallows a sum unless he pauses before it
        text = re.sub(r"(?<=\w) (?=\$\d)", ", ", text)
    # Piper would take what stands in double brackets for phonemes.
    words = re.sub(r"[\[\]<>\x00-\x1f\ud800-\udfff]", " ", spell(text))
    parts = []
    for sentence in model.synthesize(words, settings) if re.search(r"\w", words) else ():
        rate = round(sentence.sample_rate * chosen.pitch / 50) * 50
        parts += [silence(0.25), 0.8 * resample(sentence.audio_float_array, rate)]
    return np.concatenate([silence(0), *parts[1:]]).clip(-1, 1)


def _files(model: str) -> tuple[Path, Path]:
    repository = "rhasspy/piper-voices"
    return fetch(repository, f"{model}.onnx"), fetch(repository, f"{model}.onnx.json")


@cache
def _model(name: str) -> PiperVoice:
    weights, config = _files(name)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # callers bring their own threads
    return PiperVoice(
        session=onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"]),
        config=PiperConfig.from_dict(json.loads(config.read_bytes())),
    )
