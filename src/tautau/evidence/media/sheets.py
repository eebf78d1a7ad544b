"""Rate sheets as Excel workbooks: a sheet for each table, with the other blocks as notes."""

import re
from collections.abc import Iterator
from io import BytesIO
from math import ceil
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from tautau.evidence.artifact import Artifact, Bullets, Fields, Table
from tautau.evidence.media.content import cells, day, field, signed, written
from tautau.evidence.media.look import Look
from tautau.evidence.media.ooxml import packed

_HEAD = 6  # the row of a table's headings


def workbook(artifact: Artifact) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    properties = book.properties
    properties.creator = properties.lastModifiedBy = artifact.author.name
    properties.created = properties.modified = artifact.at.replace(tzinfo=None)
    properties.title = artifact.title
    for table, notes in _sections(artifact):
        name = re.sub(r"[\\/*?:\[\]']", " ", table.title)[:28].strip() or "Sheet"
        _lay_out(book.create_sheet(name), artifact, table, notes)
    # Workbook.save would stamp the time of saving.
    return packed(lambda file: ExcelWriter(book, ZipFile(file, "w")).save())


def read(data: bytes) -> Iterator[str]:
    for sheet in openpyxl.load_workbook(BytesIO(data)):
        rows = [["" if value is None else str(value) for value in row] for row in sheet.values]
        top = bottom = len(rows)
        if sheet.auto_filter.ref:
            _, top, _, bottom = openpyxl.utils.range_boundaries(sheet.auto_filter.ref)
            top -= 1
        yield from (text for row in rows[:top] for text in row)
        if top < bottom:
            yield from cells(rows[top], rows[top + 1 : bottom])
        yield from (text for row in rows[bottom:] for text in row)


def _sections(artifact: Artifact) -> list[tuple[Table, list[str]]]:
    """Each table with the notes that follow it. Those that come before any go with the first."""
    tables: list[Table] = []
    notes: list[list[str]] = [[]]
    for block in written(artifact.blocks):
        match block:
            case Table():
                notes += [[]] if tables else []
                tables.append(block)
            case Bullets():
                notes[-1] += block.items
            case Fields():
                notes[-1] += [field(*pair) for pair in block.pairs]
            case _:
                notes[-1].append(block.text)
    return list(zip(tables or [Table("Notes", (), ())], notes, strict=True))


def _lay_out(sheet: Any, artifact: Artifact, table: Table, notes: list[str]) -> None:
    look = Look.of(artifact.style)
    widths = [
        max(14, min(len(head) * 0.6 + 10, 28), *(min(len(text) * 1.2 + 3, 50) for text in texts))
        for head, *texts in zip(table.head, *table.rows, strict=True)
    ]
    widths += [12] * ceil(max(0, 84 - sum(widths)) / 12)  # notes need the width of a page
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width

    def put(row: int, column: int, text: str, width: float, size: int = 10, **font: Any) -> Any:
        cell = sheet.cell(row, column, text or None)
        if text:
            cell.data_type = "s"  # never a formula or an error code
            cell.quotePrefix = text[0] in "=+-@"
        cell.font = Font(name=look.office_sans, size=size, **font)
        cell.alignment = Alignment(vertical="center", wrap_text=True)
        height = 5 + 1.35 * size * max(1, ceil(len(text) * size / 8.5 / width))
        sheet.row_dimensions[row].height = max(sheet.row_dimensions[row].height or 0, height)
        return cell

    def across(row: int, text: str, size: int = 10, **font: Any) -> None:
        put(row, 1, text, sum(widths), size, **font)
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=len(widths))

    stamp = (artifact.company, artifact.reference, day(artifact.at), artifact.status)
    across(1, artifact.title, 15, bold=True, color=look.dark)
    across(2, "  ·  ".join(filter(None, stamp)), color="666666")
    across(3, f"Maintained by {signed(artifact)}", color="666666")
    across(_HEAD - 1, table.title, 11, bold=True, color=look.accent)

    thin = Side(style="thin", color="C8C8C8")
    border = Border(thin, thin, thin, thin) if look.layout == 1 else Border(bottom=thin)
    ink, fill = (look.dark, look.tint) if look.layout == 2 else ("FFFFFF", look.dark)
    for row, texts in enumerate((table.head, *table.rows), _HEAD):
        for column, text in enumerate(texts, 1):
            font: dict[str, Any] = {"bold": True, "color": ink} if row == _HEAD else {}
            cell = put(row, column, text, widths[column - 1] - 2, **font)
            cell.border = border
            if row == _HEAD or (look.layout == 0 and row % 2 == 0):
                cell.fill = PatternFill("solid", fgColor=fill if row == _HEAD else look.tint)
    last = _HEAD + len(table.rows)
    if table.head:
        sheet.auto_filter.ref = f"A{_HEAD}:{get_column_letter(len(table.head))}{last}"
        sheet.freeze_panes = f"A{_HEAD + 1}"
    for row, note in enumerate(notes, last + 2):
        across(row, note, italic=look.layout == 1)

    sheet.sheet_view.showGridLines = look.layout == 1
    sheet.sheet_properties.tabColor = look.accent
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
