"""A picture's passages: lines found by OCR, and put together again by where they stand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from statistics import median
from threading import Lock
from typing import Any

import numpy as np
from PIL import Image
from rapidocr import RapidOCR
from rapidocr.ch_ppocr_rec import TextRecInput

from tautau.evidence.media.content import branch, cells, field

# Distances are in the templates' points, of which body text is 16 or 17.
_SCREEN, _SIDEBAR, _PAPER = 1200, 230, 850
_LEADING = 27.5  # the most from one line of a passage to the next
_ALIGNED = 14
_FINDING_SCALE = 0.8  # pixels to a point when finding lines, which are then read at full size
_LOADING = Lock()


@dataclass
class _Box:
    """A line, or the lines of one passage. `top` and `bottom` are the middles of lines."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    paper: float  # how light the background is

    def absorb(self, other: "_Box") -> None:
        self.text += ("" if re.search(r"\w-$", self.text) else " ") + other.text
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.bottom = other.bottom


def screenshot(data: bytes) -> Iterator[str]:
    return screen(_opened(data))


def screen(image: Image.Image) -> Iterator[str]:
    return _page(image, _SCREEN, _SIDEBAR)


def form(data: bytes) -> Iterator[str]:
    return _page(_opened(data), _PAPER, 0)


def flowchart(data: bytes) -> Iterator[str]:
    """Its boxes, each question together with what follows from a yes."""
    for row in _rows(_boxes(_opened(data), _SCREEN)):
        texts = [box.text for box in row]
        if len(row) == 3 and texts[1].lower() == "yes":
            yield branch(texts[0], texts[2])
        else:
            yield " ".join(texts)


def _opened(data: bytes) -> Image.Image:
    return Image.open(BytesIO(data)).convert("RGB")


def _page(image: Image.Image, width: float, sidebar: float) -> Iterator[str]:
    """The passages of a page that is `width` points wide, then those of its sidebar."""
    boxes = _boxes(image, width)
    white = np.median(np.asarray(image.convert("L").reduce(8)))
    head: list[_Box] = []
    for row in _rows([box for box in boxes if box.right > sidebar]):
        texts = [box.text for box in row]
        if len(row) > 1 and row[0].paper < white - 10:
            head = row
            yield " | ".join(texts)
        elif len(row) > 1 and not texts[0].endswith(":") and (placed := _under(head, row)):
            yield from list(cells([box.text for box in head], [placed]))[1:]
        elif len(row) > 1:
            yield field(texts[0], " ".join(texts[1:]))
        else:
            yield texts[0]
    yield from (box.text for box in boxes if box.right <= sidebar)


def _under(head: list[_Box], row: list[_Box]) -> list[str]:
    """The row's cells by column, or nothing if it does not line up with the head."""
    placed = [[b.text for b in row if abs(b.left - column.left) < _ALIGNED] for column in head]
    return [" ".join(texts) for texts in placed] if sum(map(len, placed)) == len(row) else []


def _rows(boxes: list[_Box]) -> list[list[_Box]]:
    rows: list[list[_Box]] = []
    for box in sorted(boxes, key=lambda box: box.top):
        if rows and box.top < max(other.bottom for other in rows[-1]) + 18:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _boxes(image: Image.Image, width: float) -> list[_Box]:
    boxes: list[_Box] = []
    for line in sorted(_lines(image, width), key=lambda line: line.top):
        for box in boxes:
            overlaps = line.left < box.right and box.left < line.right
            if overlaps and line.top - box.bottom < _LEADING:
                box.absorb(line)
                break
        else:
            boxes.append(line)
    return boxes


def _lines(image: Image.Image, width: float) -> Iterator[_Box]:
    scale = image.width / width
    frames = _frames(image, scale)
    # A scan is askew. Its long lines say by how much.
    slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b, _, _ in frames if b[0] - a[0] > 250 * scale]
    if slopes and abs(slope := median(slopes)) > 0.003:
        angle = float(np.degrees(np.arctan(slope)))
        image = image.rotate(angle, Image.Resampling.BICUBIC, fillcolor="white")
        centre = np.array(image.size) / 2
        frames = [(frame - centre) @ [[1, -slope], [slope, 1]] + centre for frame in frames]
    for left, top, right, bottom in _joined(frames, scale):
        crop = image.crop((round(left), round(top), round(right), round(bottom)))
        if text := _recognise(crop).lstrip("•·● "):
            middle, paper = (top + bottom) / 2 / scale, np.median(np.asarray(crop.convert("L")))
            yield _Box(text, left / scale, right / scale, middle, middle, float(paper))


def _joined(frames: list[Any], scale: float) -> list[list[float]]:
    """Upright bounds for each line. One that was found in pieces is made whole, to be read once."""
    lines: list[list[float]] = []
    for frame in sorted(frames, key=lambda frame: frame[:, 0].min()):
        (left, top), (right, bottom) = frame.min(axis=0), frame.max(axis=0)
        for line in lines:
            level = abs(line[1] + line[3] - top - bottom) / 2 < 8 * scale
            if level and left - line[2] < 12 * scale:
                line[1:] = min(line[1], top), max(line[2], right), max(line[3], bottom)
                break
        else:
            lines.append([left, top, right, bottom])
    return lines


def _frames(image: Image.Image, scale: float) -> list[Any]:
    shrink = _FINDING_SCALE / scale
    size = round(image.width * shrink), round(image.height * shrink)
    found = _models()[0](np.asarray(image.resize(size, Image.Resampling.LANCZOS))[:, :, ::-1])
    return [] if found.boxes is None else [frame / shrink for frame in found.boxes]


def _recognise(crop: Image.Image) -> str:
    result = _models()[1](TextRecInput(np.asarray(crop)[:, :, ::-1]))
    return str(result.txts[0]) if result.scores[0] > 0.6 else ""


def _models() -> tuple[Any, Any]:
    with _LOADING:
        return _load()


@cache
def _load() -> tuple[Any, Any]:
    """RapidOCR's finder and reader of lines. Both models come in its wheel."""
    engine = RapidOCR(
        params={
            "Global.log_level": "error",
            "Det.limit_side_len": 32,
            "Rec.rec_img_shape": [3, 48, 64],
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
    return engine._load_det_model(), engine._load_rec_model()
