"""Flowcharts, screenshots and scans: their words exist only as pixels."""

from collections.abc import Iterator
from dataclasses import asdict
from io import BytesIO
from random import Random

import numpy as np
from PIL import Image, ImageFilter

from tautau.evidence.artifact import Artifact, Step
from tautau.evidence.media.content import sentences
from tautau.evidence.media.typeset import typeset

_PPI = 108  # a screen at one and a half times, and a scan at 150 dots to the inch


def flowchart(artifact: Artifact) -> bytes:
    return typeset("flowchart", artifact, "png", _PPI, steps=list(map(asdict, _steps(artifact))))


def tool(artifact: Artifact) -> bytes:
    return typeset("console", artifact, "png", _PPI)


def page(artifact: Artifact) -> bytes:
    return typeset("website", artifact, "png", _PPI)


def form(artifact: Artifact) -> bytes:
    sheet = typeset("form", artifact, "png", _PPI, strokes=_signature(artifact.author.name))
    return _scanned(
        Image.open(BytesIO(sheet)).convert("RGB"), Random(f"{artifact.reference} {artifact.style}")
    )


def _steps(artifact: Artifact) -> Iterator[Step]:
    for block in artifact.blocks:
        yield from [block] if isinstance(block, Step) else map(Step, sentences(block))


def _signature(name: str) -> list[list[tuple[float, float]]]:
    """Bézier loops with two capitals and a flourish. One person always signs alike."""
    hand, x, strokes = Random(name), 0.0, []
    for index in range(13):
        rise = hand.uniform(45, 60) if index in (0, 6) else hand.uniform(6, 26)
        step, loop = hand.uniform(7, 15) + rise / 5, hand.uniform(0.2, 0.9) * rise
        base = 32 - index * 0.6 + hand.uniform(-3, 3)
        strokes.append(
            [(x + step + loop, base - rise), (x - loop / 3, base - rise), (x + step, base)]
        )
        x += step
    return [*strokes, [(x + 70, 5), (x / 2, 44), (20, 40)]]


def _scanned(page: Image.Image, chance: Random) -> bytes:
    """The page as an office scanner leaves it: askew, soft, unevenly lit and grainy."""
    angle = chance.choice((-1, 1)) * chance.uniform(0.3, 1.0)
    page = page.rotate(angle, Image.Resampling.BICUBIC, fillcolor=(196, 196, 196))
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(0.55)), np.float32)
    noise = np.random.default_rng(chance.getrandbits(32))
    across = np.linspace(0, 1, page.width, dtype=np.float32)[:, None]
    paper = np.array(chance.choice(((1, 1, 1), (1, 0.99, 0.95), (0.98, 0.99, 1))), np.float32)
    pixels *= paper * (0.98 - 0.025 * across - 0.2 * np.exp(-60 * across))
    pixels += 4 * noise.standard_normal((page.height, page.width, 1), np.float32)
    for y, x in noise.integers(0, (page.height, page.width), (40, 2)):
        pixels[y : y + 2, x : x + 2] *= 0.7  # dust
    file = BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", dpi=(150, 150))
    return file.getvalue()
