"""Calls, voicemail and narrated screen recordings. What their turns say exists only as sound."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from difflib import SequenceMatcher
from functools import lru_cache, partial
from io import BytesIO
from math import ceil
from typing import Any

import av
import numpy as np
from PIL import Image, ImageDraw

from tautau.evidence.artifact import Artifact, Person, Turn
from tautau.evidence.media import pictures
from tautau.evidence.media.content import sentences
from tautau.speech.audio import RATE, Samples, decode, frame, silence
from tautau.speech.numbers import figures, spell
from tautau.speech.recognition import transcribe
from tautau.speech.synthesis import VOICES, speak

_PLAINEST = [name for name, voice in VOICES.items() if voice.female]
_TAKES = ((list(VOICES), 1.0), (_PLAINEST, 0.95), (_PLAINEST, 0.88))  # voices, and their pace
_CLEAR = 0.96  # of the letters
_FPS, _VIDEO_WIDTH = 8, 1440
_ARROW = ((0, 0), (0, 23), (6, 18), (10, 27), (14, 25), (10, 17), (17, 17))


def call(artifact: Artifact) -> bytes:
    return _clearest(artifact, lambda sound: _mp3(artifact, _on_the_line(sound, artifact.style)))


def voicemail(artifact: Artifact) -> bytes:
    tone = 0.1 * np.sin(2 * np.pi * 1000 / RATE * np.arange(RATE // 4), dtype=np.float32)

    def record(sound: Samples) -> bytes:
        message = np.concatenate([silence(0.2), tone, sound])
        return _mp3(artifact, _on_the_line(message, artifact.style))

    return _clearest(artifact, record)


def screencast(artifact: Artifact) -> bytes:
    turns = tuple(block for block in artifact.blocks if isinstance(block, Turn))
    shown = tuple(block for block in artifact.blocks if not isinstance(block, Turn))
    screen = Image.open(BytesIO(pictures.tool(replace(artifact, blocks=shown)))).convert("RGB")
    height = round(screen.height * _VIDEO_WIDTH / screen.width / 2) * 2
    screen = screen.resize((_VIDEO_WIDTH, height), Image.Resampling.LANCZOS)
    return _clearest(replace(artifact, blocks=turns), partial(_mp4, artifact, screen))


def read_sound(data: bytes) -> list[str]:
    return [_heard(data)]


def read_screencast(data: bytes) -> list[str]:
    from tautau.evidence.media import ocr  # slow to import, and only for reading

    with av.open(BytesIO(data), "r") as container:
        first: Any = next(container.decode(video=0))
        return [_heard(data), *ocr.screen(first.to_image())]


@lru_cache(maxsize=32)  # a check reads what it has just recorded
def _heard(data: bytes) -> str:
    return transcribe(decode(data))


def _clearest(artifact: Artifact, record: Callable[[Samples], bytes]) -> bytes:
    """Synthetic voices sometimes slur a figure. A take that is misheard is made again, in other
    voices and more slowly."""
    lines, takes = list(_lines(artifact)), []
    said = figures(spell(" ; ".join(text for _, text in lines)))
    for number, (cast, pace) in enumerate(_TAKES):
        data = record(_spoken(lines, cast, artifact.style + number, pace))
        heard = _heard(data)
        wrong = len(_figures(said) ^ _figures(heard))
        alike = SequenceMatcher(None, _letters(said), _letters(heard), autojunk=False).ratio()
        if not wrong and alike >= _CLEAR:
            return data
        takes.append((wrong, -alike, data))
    return min(takes)[2]


def _figures(text: str) -> set[tuple[str, Decimal, str]]:
    found = re.findall(r"(\$?)(\d+(?:,\d{3})*(?:\.\d+)?)[ -]?(%|day|)", text)
    return {(sign, Decimal(number.replace(",", "")), unit) for sign, number, unit in found}


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())


def _lines(artifact: Artifact) -> Iterator[tuple[Person, str]]:
    for block in artifact.blocks:
        if isinstance(block, Turn):
            yield block.who, block.text
        else:
            yield from ((artifact.author, text) for text in sentences(block))


def _spoken(lines: list[tuple[Person, str]], cast: list[str], first: int, pace: float) -> Samples:
    voices: dict[Person, str] = {}
    parts = [silence(0.5)]
    for who, text in lines:
        voice = voices.setdefault(who, cast[(first + len(voices)) % len(cast)])
        parts += [speak(text, voice, pace), silence(0.55)]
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


def _mp4(artifact: Artifact, screen: Image.Image, sound: Samples) -> bytes:
    file = BytesIO()
    with _container(file, "mp4", artifact) as container:
        options = {"preset": "superfast", "crf": "24", "threads": "1", "g": "1000"}
        video = container.add_stream("libx264", _FPS, options)
        video.width, video.height = screen.size
        audio = container.add_stream("aac", RATE, layout="mono", bit_rate=48_000)
        frames = _pointing(screen, ceil(len(sound) / RATE * _FPS), artifact.style)
        _encode(container, video, frames)
        _encode(container, audio, [frame(sound)])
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
