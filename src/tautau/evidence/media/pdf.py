"""Handbooks and memos as PDF. The words come back from the page, grouped by the file's own tags."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Lock
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from tautau.evidence.artifact import Artifact
from tautau.evidence.media.content import cells, field
from tautau.evidence.media.typeset import typeset

_PDFIUM = Lock()  # it is not thread-safe, even across documents


def handbook(artifact: Artifact) -> bytes:
    return typeset("handbook", artifact, "pdf")


def memo(artifact: Artifact) -> bytes:
    return typeset("memo", artifact, "pdf")


@dataclass
class _Element:
    """A tagged element's share of one page. A child that is empty or elsewhere has no tag."""

    tag: str
    text: str
    children: list["_Element"]


def read(data: bytes) -> list[str]:
    passages: list[str] = []
    head: list[str] = []  # a table's headings are tagged on its first page only
    with _PDFIUM, pypdfium2.PdfDocument(data) as document:
        for page in document:
            runs = _runs(page)
            tree = pdfium.FPDF_StructTree_GetForPage(page)
            for index in range(pdfium.FPDF_StructTree_CountChildren(tree)):
                root = _element(pdfium.FPDF_StructTree_GetChildAtIndex(tree, index), runs)
                passages += _passages(root, head)
            pdfium.FPDF_StructTree_Close(tree)
            passages += [line for run in runs.values() for line in run.splitlines()]  # untagged
    return passages


def _runs(page: Any) -> dict[int, str]:
    """The page's text, by the id of the marked content that it stands in."""
    text = page.get_textpage()
    runs: dict[int, str] = defaultdict(str)
    mark = -1
    for index in range(text.count_chars()):
        if not pdfium.FPDFText_IsGenerated(text, index):
            mark = pdfium.FPDFPageObj_GetMarkedContentID(pdfium.FPDFText_GetTextObject(text, index))
        hyphen = pdfium.FPDFText_IsHyphen(text, index)
        runs[mark] += "-" if hyphen else chr(pdfium.FPDFText_GetUnicode(text, index))
    return runs


def _element(handle: Any, runs: dict[int, str]) -> _Element:
    if not handle:
        return _Element("", "", [])
    buffer = ctypes.create_string_buffer(128)
    size = pdfium.FPDF_StructElement_GetType(handle, buffer, len(buffer))
    element = _Element(buffer.raw[:size].decode("utf-16-le").rstrip("\0"), "", [])
    for index in range(pdfium.FPDF_StructElement_CountChildren(handle)):
        mark = pdfium.FPDF_StructElement_GetChildMarkedContentID(handle, index)
        if mark >= 0:
            child = _Element("Span", runs.pop(mark, ""), [])
        else:
            child = _element(pdfium.FPDF_StructElement_GetChildAtIndex(handle, index), runs)
        element.children.append(child)
        element.text += child.text
    return element


def _passages(element: _Element, head: list[str]) -> Iterator[str]:
    if element.tag == "Table":
        rows = [[cell.text.strip() for cell in row.children] for row in _rows(element)]
        first = element.children[0].tag
        if first == "THead":
            head[:] = rows.pop(0) if any(_rows(element.children[0])) else []
        if first in ("THead", ""):
            yield from cells(head, rows)
        else:
            yield from (field(row[0], " ".join(row[1:])) for row in rows)
    elif element.tag in ("P", "H1", "LBody", "Span"):
        yield element.text
    elif element.tag != "Lbl":
        for child in element.children:
            yield from _passages(child, head)


def _rows(element: _Element) -> Iterator[_Element]:
    for child in element.children:
        yield from [child] if child.tag == "TR" else _rows(child)
