"""Samples, and sound files."""

from io import BytesIO
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
RATE = 16_000


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def resample(samples: Samples, rate: int, to: int = RATE) -> Samples:
    if rate == to or not len(samples):
        return samples
    return _mono([frame(samples, rate)], to)


def frame(samples: Samples, rate: int = RATE) -> Any:
    """The samples as PyAV's encoders take them."""
    made = av.AudioFrame.from_ndarray(
        np.ascontiguousarray(samples, np.float32)[None], "flt", "mono"
    )
    made.sample_rate, made.pts = rate, 0
    return made


def decode(data: bytes) -> Samples:
    """The sound of a file in any usual format, video too."""
    with av.open(BytesIO(data), "r") as file:
        return _mono(list(file.decode(audio=0)), RATE)


def _mono(frames: list[Any], rate: int) -> Samples:
    resampler = av.AudioResampler("flt", "mono", rate)
    parts = [out.to_ndarray()[0] for given in (*frames, None) for out in resampler.resample(given)]
    return np.concatenate([silence(0), *parts], dtype=np.float32)
