"""Slide decks. A heading starts a slide, and what does not fit goes on to the next."""

from collections.abc import Iterator
from io import BytesIO
from math import ceil
from typing import Any

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from tautau.evidence.artifact import Artifact, Bullets, Fields, Heading, Paragraph, Table
from tautau.evidence.media.content import cells, day, field, shares, signed, written
from tautau.evidence.media.look import Look
from tautau.evidence.media.ooxml import claim, packed

# In points.
_WIDTH, _HEIGHT = 960, 540
_LEFT, _TOP, _BOTTOM = 60, 118, 490
_SPAN = _WIDTH - 2 * _LEFT
_INK = "262626"
_Colour: Any = RGBColor


def deck(artifact: Artifact) -> bytes:
    slides = _Slides(artifact)
    for block in written(artifact.blocks):
        match block:
            case Heading():
                slides.start(block.text)
            case Paragraph():
                slides.say(block.text)
            case Bullets():
                for item in block.items:
                    slides.say(item, bullet=True)
            case Fields():
                slides.tabulate(Table("", (), block.pairs), [0.5, 0.5])
            case Table():
                slides.tabulate(block, shares(block))
    return packed(slides.deck.save)


def read(data: bytes) -> Iterator[str]:
    slides: Any = pptx.Presentation(BytesIO(data)).slides
    for shape in (shape for slide in slides for shape in slide.shapes):
        if shape.has_text_frame:
            yield from (paragraph.text for paragraph in shape.text_frame.paragraphs)
        elif shape.has_table:
            rows = [[cell.text for cell in row.cells] for row in shape.table.rows]
            headed = shape.table.first_row
            yield from cells(rows[0], rows[1:]) if headed else (field(*row) for row in rows)


def _height(text: str, size: int, width: float) -> float:
    """A generous guess, since the viewer's fonts decide where lines break."""
    return max(1, ceil(len(text) * size * 0.56 / max(width, size))) * size * 1.2


def _fill(target: Any, colour: str) -> None:
    target.fill.solid()
    target.fill.fore_color.rgb = _Colour.from_string(colour)


class _Slides:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact, self.look = artifact, Look.of(artifact.style)
        self.deck: Any = pptx.Presentation()
        self.deck.slide_width, self.deck.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
        claim(self.deck, artifact)
        self.heading, self.y = artifact.title, float(_BOTTOM)
        self.body: Any = None  # the text box that is being filled
        self._cover()

    def start(self, heading: str) -> None:
        look, artifact = self.look, self.artifact
        self.heading, self.y, self.body = heading, _TOP, None
        self.slide = self.deck.slides.add_slide(self.deck.slide_layouts[5])
        bars = ((0, 0, _WIDTH, 96), (_LEFT + 7, 98, 90, 4), (0, 0, 20, _HEIGHT))
        self._bar(bars[look.layout], look.accent if look.layout else look.dark)
        self._title((_LEFT, 16, _SPAN, 72), heading, 26, look.dark if look.layout else "FFFFFF")
        foot = (artifact.company, artifact.status, day(artifact.at))
        self._lines((_LEFT, 502, _SPAN - 60, 24), 10, "777777", "  ·  ".join(filter(None, foot)))
        self._lines((_WIDTH - 90, 502, 50, 24), 10, "777777", str(len(self.deck.slides)))

    def say(self, text: str, bullet: bool = False, bold: bool = False) -> None:
        height = _height(text, 21, _SPAN - 40) + 16
        self._reserve(height + 90 * bold)  # a caption stays with its table
        if self.body is None:
            self.body = self._box((_LEFT, self.y, _SPAN, 0))
            paragraph = self.body.text_frame.paragraphs[0]
        else:
            paragraph = self.body.text_frame.add_paragraph()
        self._write(paragraph, text, 21, _INK, bold)
        paragraph.space_after = Pt(16)
        if bullet:
            style = paragraph._p.get_or_add_pPr()
            style.attrib.update({"marL": str(Pt(22)), "indent": str(Pt(-22))})
            style.append(style.makeelement(style.tag.replace("pPr", "buChar"), {"char": "•"}))
        self.body.height += Pt(height)
        self.y += height

    def tabulate(self, table: Table, parts: list[float]) -> None:
        size = 14 if len(parts) <= 5 else 9

        def height(row: tuple[str, ...]) -> float:
            pairs = zip(row, parts, strict=True)
            return 10 + max(_height(text, size, _SPAN * part - 20) for text, part in pairs)

        if table.title and table.title != self.heading:
            self.say(table.title, bold=True)
        head, left = [table.head] if table.head else [], list(table.rows)
        while True:
            rows, left = head + left[:1], left[1:]
            self._reserve(sum(map(height, rows)))
            while left and self.y + sum(map(height, (*rows, left[0]))) <= _BOTTOM:
                rows.append(left.pop(0))
            self._grid(rows, parts, list(map(height, rows)), size, bool(head))
            if not left:
                return

    def _grid(
        self,
        rows: list[tuple[str, ...]],
        parts: list[float],
        heights: list[float],
        size: int,
        headed: bool,
    ) -> None:
        frame = map(Pt, (_LEFT + 7, self.y, _SPAN, sum(heights)))
        grid = self.slide.shapes.add_table(len(rows), len(parts), *frame).table
        grid.first_row = headed
        for column, part in zip(grid.columns, parts, strict=True):
            column.width = Pt((_SPAN - 14) * part)
        for index, row in enumerate(grid.rows):
            row.height, top = Pt(heights[index]), headed and index == 0
            for cell, text in zip(row.cells, rows[index], strict=True):
                _fill(cell, self.look.dark if top else ("F7F7F7", self.look.tint)[index % 2])
                cell.vertical_anchor = MSO_ANCHOR.MIDDLE
                self._write(cell.text_frame.paragraphs[0], text, size, "FFFFFF" if top else _INK)
        self.y, self.body = self.y + sum(heights) + 16, None

    def _reserve(self, height: float) -> None:
        if self.y > _TOP and self.y + height > _BOTTOM:
            self.start(self.heading)

    def _cover(self) -> None:
        look, artifact = self.look, self.artifact
        self.slide = self.deck.slides.add_slide(self.deck.slide_layouts[5])
        _fill(self.slide.background, (look.dark, look.tint, "FFFFFF")[look.layout])
        bars = ((87, 318, 140, 5), (0, 470, _WIDTH, 70), (0, 0, 48, _HEIGHT))
        self._bar(bars[look.layout], look.accent)
        ink = look.dark if look.layout else "FFFFFF"
        self._title((80, 160, 800, 150), artifact.title, 40, ink)
        self._lines((80, 110, 800, 36), 20, ink, artifact.company)
        stamp = "  ·  ".join(filter(None, (day(artifact.at), artifact.reference, artifact.status)))
        self._lines((80, 345, 800, 60), 16, ink, signed(artifact), stamp)

    def _title(self, frame: tuple[float, ...], text: str, size: int, ink: str) -> None:
        title = self.slide.shapes.title
        title.left, title.top, title.width, title.height = map(Pt, frame)
        size = size if len(text) < 55 else size * 3 // 4
        self._write(title.text_frame.paragraphs[0], text, size, ink, bold=True)

    def _lines(self, frame: tuple[float, ...], size: int, ink: str, *lines: str) -> None:
        text = self._box(frame).text_frame
        for index, line in enumerate(lines):
            self._write(text.add_paragraph() if index else text.paragraphs[0], line, size, ink)

    def _box(self, frame: tuple[float, ...]) -> Any:
        box = self.slide.shapes.add_textbox(*map(Pt, frame))
        box.text_frame.word_wrap = True
        return box

    def _bar(self, frame: tuple[float, ...], colour: str) -> None:
        bar = self.slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *map(Pt, frame))
        _fill(bar, colour)
        bar.line.fill.background()
        bar.shadow.inherit = False
        self.slide.shapes.title._element.addprevious(bar._element)  # behind the title

    def _write(self, paragraph: Any, text: str, size: int, ink: str, bold: bool = False) -> None:
        paragraph.alignment = PP_ALIGN.LEFT
        run = paragraph.add_run()
        run.text = text or " "  # an empty run would not keep its size
        run.font.name, run.font.size, run.font.bold = self.look.office_sans, Pt(size), bold
        run.font.color.rgb = _Colour.from_string(ink)
