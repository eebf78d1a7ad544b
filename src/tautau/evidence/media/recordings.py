"""Calls, voicemail and narrated screen recordings. What their turns say exists only as sound."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import groupby
from math import ceil
from typing import Any

import av
import numpy as np
from PIL import Image, ImageDraw

from tautau.evidence.artifact import Artifact, Turn
from tautau.evidence.media import pictures
from tautau.evidence.media.content import sentences
from tautau.speech.audio import RATE, Samples, decode, frame, silence
from tautau.speech.synthesis import VOICES, speak

_PACE = 0.97
_FPS, _VIDEO_WIDTH = 8, 1440
_ARROW = ((0, 0), (0, 23), (6, 18), (10, 27), (14, 25), (10, 17), (17, 17))


def call(artifact: Artifact) -> bytes:
    return _mp3(artifact, _on_the_line(_spoken(artifact), artifact.style))


def voicemail(artifact: Artifact) -> bytes:
    tone = 0.1 * np.sin(2 * np.pi * 1000 / RATE * np.arange(RATE // 4), dtype=np.float32)
    message = np.concatenate([silence(0.2), tone, _spoken(artifact)])
    return _mp3(artifact, _on_the_line(message, artifact.style))


def screencast(artifact: Artifact) -> bytes:
    turns = tuple(block for block in artifact.blocks if isinstance(block, Turn))
    shown = tuple(block for block in artifact.blocks if not isinstance(block, Turn))
    sound = _spoken(replace(artifact, blocks=turns))
    screen = Image.open(BytesIO(pictures.tool(replace(artifact, blocks=shown)))).convert("RGB")
    height = round(screen.height * _VIDEO_WIDTH / screen.width / 2) * 2
    screen = screen.resize((_VIDEO_WIDTH, height), Image.Resampling.LANCZOS)
    file = BytesIO()
    with _container(file, "mp4", artifact) as container:
        options = {"preset": "superfast", "crf": "24", "threads": "1", "g": "1000"}
        video = container.add_stream("libx264", _FPS, options, width=_VIDEO_WIDTH, height=height)
        audio = container.add_stream("aac", RATE, layout="mono", bit_rate=48_000)
        frames = _pointing(screen, ceil(len(sound) / RATE * _FPS), artifact.style)
        _encode(container, video, frames)
        _encode(container, audio, [frame(sound)])
    return file.getvalue()


def read_sound(data: bytes) -> list[str]:
    from tautau.speech.recognition import transcribe  # slow to import, and only for reading

    return [transcribe(decode(data))]


def read_screencast(data: bytes) -> list[str]:
    from tautau.evidence.media import ocr

    with av.open(BytesIO(data), "r") as container:
        first: Any = next(container.decode(video=0))
        return [*read_sound(data), *ocr.screen(first.to_image())]


def _spoken(artifact: Artifact) -> Samples:
    """Each speaker in a voice of their own. Blocks that are not turns are read by the author."""
    names, speakers = list(VOICES), dict[str, str]()
    parts = [silence(0.5)]
    for who, blocks in groupby(
        artifact.blocks, lambda block: block.who if isinstance(block, Turn) else artifact.author
    ):
        voice = speakers.setdefault(who.name, names[(artifact.style + len(speakers)) % len(names)])
        for block in blocks:
            for text in [block.text] if isinstance(block, Turn) else sentences(block):
                parts += [speak(text, voice, _PACE), silence(0.55)]
    return np.concatenate(parts)


def _on_the_line(samples: Samples, style: int) -> Samples:
    """As a wideband telephone carries it: no bass, and a faint hiss."""
    size = 1 << len(samples).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    band = np.interp(hertz, (60, 220, 6500, 7600), (0, 1, 1, 0))
    filtered = np.fft.irfft(np.fft.rfft(samples, size) * band)[: len(samples)]
    hiss = np.random.default_rng(abs(style)).normal(0, 0.001, len(samples))
    return (filtered + hiss).clip(-1, 1).astype(np.float32)


def _pointing(screen: Image.Image, count: int, style: int) -> Iterator[Any]:
    """Frames in which the pointer goes from place to place, and rests while the narrator talks."""
    chance = np.random.default_rng(abs(style))
    leg = 3 * _FPS
    stops = chance.uniform((0.25, 0.25), (0.8, 0.6), (count // leg + 2, 2)) * screen.size
    stops[0] = 0.1 * screen.width, 0.9 * screen.height  # clear of any text
    for number in range(count):
        stop, tick = divmod(number, leg)
        if tick <= _FPS:
            eased = (1 - np.cos(np.pi * tick / _FPS)) / 2
            x, y = stops[stop] + eased * (stops[stop + 1] - stops[stop])
            image = screen.copy()
            ImageDraw.Draw(image).polygon([(x + a, y + b) for a, b in _ARROW], "black", "white")
            picture = av.VideoFrame.from_ndarray(np.asarray(image)).reformat(format="yuv420p")
        picture.pts = number
        yield picture


def _mp3(artifact: Artifact, samples: Samples) -> bytes:
    file = BytesIO()
    with _container(file, "mp3", artifact) as container:
        stream = container.add_stream("libmp3lame", RATE, layout="mono", bit_rate=48_000)
        _encode(container, stream, [frame(samples)])
    return file.getvalue()


def _container(file: BytesIO, form: str, artifact: Artifact) -> Any:
    """Sound has no letterhead, so its tags say whose it is and when it was made."""
    container = av.open(file, "w", form, container_options={"fflags": "+bitexact"})
    container.metadata.update(
        title=artifact.title, artist=artifact.author.name, date=artifact.at.date().isoformat()
    )
    return container


def _encode(container: Any, stream: Any, frames: Iterable[Any]) -> None:
    for given in frames:
        container.mux(stream.encode(given))
    container.mux(stream.encode(None))
