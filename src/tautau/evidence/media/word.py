"""Handbooks and memos as Word documents."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Inches, Pt, RGBColor

from tautau.evidence.artifact import Artifact, Bullets, Fields, Heading, Paragraph, Table
from tautau.evidence.media.content import cells, control, field, routing, shares, written
from tautau.evidence.media.look import Look
from tautau.evidence.media.ooxml import claim, packed


def handbook(artifact: Artifact) -> bytes:
    return _Writer(artifact).write(artifact.title, control(artifact))


def memo(artifact: Artifact) -> bytes:
    title = ("Memo", "Interoffice Memorandum", "Memorandum")[Look.of(artifact.style).layout]
    return _Writer(artifact).write(title, routing(artifact))


def read(data: bytes) -> Iterator[str]:
    document: Any = docx.Document(BytesIO(data))
    for part in document.iter_inner_content():
        if not hasattr(part, "rows"):
            yield part.text
            continue
        rows = [[cell.text for cell in row.cells] for row in part.rows]
        if part._tbl.xpath(".//w:tblHeader"):
            yield from cells(rows[0], rows[1:])
        else:
            yield from (field(*row) for row in rows)
    section = document.sections[0]
    yield from (line.text for line in (*section.header.paragraphs, *section.footer.paragraphs))


def _add(parent: Any, tag: str, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): value for k, value in attributes.items()})
    parent.append(element)
    return element


class _Writer:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact, self.look = artifact, Look.of(artifact.style)
        self.document: Any = docx.Document()
        claim(self.document, artifact)
        section: Any = self.document.sections[0]
        if any(isinstance(block, Table) and len(block.head) > 8 for block in artifact.blocks):
            section.orientation = WD_ORIENT.LANDSCAPE
            section.page_width, section.page_height = section.page_height, section.page_width
        section.left_margin = section.right_margin = Inches(1)
        self.width = section.page_width - Inches(2)
        self._styles()
        self._margins(section)

    def write(self, title: str, head: Fields) -> bytes:
        add = self.document.add_paragraph
        add(self.artifact.company, "Subtitle")
        add(title, "Title")
        self._fields(head)
        for block in written(self.artifact.blocks):
            match block:
                case Heading():
                    add(block.text, "Heading 1")
                case Paragraph():
                    add(block.text)
                case Bullets():
                    for item in block.items:
                        add(item, "List Bullet")
                case Fields():
                    self._fields(block)
                case Table():
                    self._table(block)
        return packed(self.document.save)

    def _styles(self) -> None:
        look, styles = self.look, self.document.styles
        for name, font, size, colour in (
            ("Normal", look.office_body, 10.5, "1A1A1A"),
            ("Title", look.office_sans, 24, look.dark),
            ("Subtitle", look.office_sans, 12, look.accent),
            ("Heading 1", look.office_sans, 13, look.accent if look.layout == 1 else look.dark),
            ("Caption", look.office_sans, 10, look.dark),
            ("No Spacing", look.office_sans, 9.5, "1A1A1A"),
            ("Header", look.office_sans, 8, "666666"),
            ("Footer", look.office_sans, 8, "666666"),
        ):
            style = styles[name]
            for themed in style.element.xpath(".//w:rFonts"):
                themed.attrib.clear()
            style.font.name, style.font.size, style.font.italic = font, Pt(size), False
            style.font.color.rgb = RGBColor.from_string(colour)
        for border in styles["Title"].element.xpath(".//w:pBdr/w:bottom"):
            border.attrib.pop(qn("w:themeColor"), None)
            border.set(qn("w:color"), look.accent)
        styles["Subtitle"].font.bold = True
        styles["Caption"].paragraph_format.keep_with_next = True
        styles["Caption"].paragraph_format.space_after = Pt(4)
        for name, before, after in (("Normal", 0, 8), ("Heading 1", 14, 5), ("No Spacing", 3, 3)):
            spacing = styles[name].paragraph_format
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        if look.layout == 1:
            for name in ("Title", "Subtitle"):
                styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER

    def _margins(self, section: Any) -> None:
        artifact = self.artifact
        header, footer = section.header.paragraphs[0], section.footer.paragraphs[0]
        header.text = "  ·  ".join(filter(None, (artifact.reference, artifact.status)))
        header.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        footer.style.paragraph_format.tab_stops.clear_all()
        footer.paragraph_format.tab_stops.add_tab_stop(Emu(self.width), WD_TAB_ALIGNMENT.RIGHT)
        footer.text = f"{artifact.company}  ·  Internal use only\t"
        _add(_add(_add(footer._p, "fldSimple", instr="PAGE"), "r"), "t").text = "1"

    def _fields(self, fields: Fields) -> None:
        share = 0.2 if all(len(label) < 16 for label, _ in fields.pairs) else 0.5
        rows = tuple((label.rstrip(":") + ":", value) for label, value in fields.pairs)
        for row in self._grid(rows, [share, 1 - share], ruled=self.look.layout == 2).rows:
            self._stress(row.cells[0], self.look.dark, self.look.tint if self.look.layout else "")

    def _table(self, table: Table) -> None:
        if table.title:
            self.document.add_paragraph(table.title, "Caption")
        head = self._grid((table.head, *table.rows), shares(table), ruled=True).rows[0]
        _add(head._tr.get_or_add_trPr(), "tblHeader")
        dark, tint = self.look.dark, self.look.tint
        for cell in head.cells:
            self._stress(cell, *((dark, tint) if self.look.layout == 2 else ("FFFFFF", dark)))

    def _grid(self, rows: tuple[tuple[str, ...], ...], parts: list[float], ruled: bool) -> Any:
        grid = self.document.add_table(len(rows), len(parts), "Table Grid" if ruled else None)
        grid.autofit = False
        widths = [Emu(int(self.width * part)) for part in parts]
        for column, width in zip(grid.columns, widths, strict=True):
            column.width = width
        style = self.document.styles["No Spacing"].style_id  # by id, since by name is slow
        for row, texts in zip(grid.rows, rows, strict=True):
            _add(row._tr.get_or_add_trPr(), "cantSplit")
            for cell, text, width in zip(row.cells, texts, widths, strict=True):
                cell.width, paragraph = width, cell.paragraphs[0]
                paragraph._p.style = style
                paragraph.add_run(text).font.size = Pt(8) if len(parts) > 6 else None
        self.document.add_paragraph().paragraph_format.space_after = Pt(0)
        return grid

    @staticmethod
    def _stress(cell: Any, ink: str, fill: str) -> None:
        font = cell.paragraphs[0].runs[0].font
        font.bold, font.color.rgb = True, RGBColor.from_string(ink)
        if fill:
            _add(cell._tc.get_or_add_tcPr(), "shd", val="clear", color="auto", fill=fill)
