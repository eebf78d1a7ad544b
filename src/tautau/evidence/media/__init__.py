"""The kinds of evidence that are not plain text: Office files, pictures and recordings.

Importing this needs no extra. A kind's libraries are loaded when it is first used.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from tautau import speech
from tautau.errors import InputError
from tautau.evidence.artifact import Artifact, Family, Kind, Medium
from tautau.evidence.media.content import cleaned

_LIBRARIES = (
    *("typst", "pypdfium2", "docx", "pptx", "openpyxl", "PIL", "numpy", "av"),
    *("piper", "faster_whisper", "safetensors"),
    *("font_lato", "font_roboto", "font_source_sans_pro", "font_source_serif_pro"),
)
_READERS = ("rapidocr",)


def require(reading: bool) -> None:
    """Fails unless every kind can be rendered and, with `reading`, read back."""
    _installed(_LIBRARIES + _READERS if reading else _LIBRARIES)
    speech.require()  # a recording is listened to as it is made


def _installed(libraries: tuple[str, ...]) -> None:
    if missing := [library for library in libraries if not find_spec(library)]:
        raise InputError(
            f"Multimodal evidence needs the evidence extra ({missing[0]} is missing): "
            "in the checkout, run pip install '.[evidence]'. Text evidence needs no extra."
        )


def _kind(name: str, family: Family, medium: Medium, suffix: str, draw: str, parse: str) -> Kind:
    def load(path: str) -> Any:
        module, function = path.split(".")
        try:
            return getattr(import_module(f"{__name__}.{module}"), function)
        except ImportError:
            _installed(_LIBRARIES + _READERS)
            raise

    def render(artifact: Artifact) -> bytes:
        return bytes(load(draw)(cleaned(artifact)))

    def read(data: bytes) -> list[str]:
        passages = (" ".join(passage.split()) for passage in load(parse)(data))
        return [passage for passage in passages if passage]

    return Kind(name, family, medium, suffix, render, read)


def _recording(name: str, suffix: str, draw: str, parse: str) -> Kind:
    return _kind(name, "recordings", "sound", suffix, f"recordings.{draw}", f"recordings.{parse}")


KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        _kind("handbook_pdf", "documents", "office", ".pdf", "pdf.handbook", "pdf.read"),
        _kind("memo_pdf", "documents", "office", ".pdf", "pdf.memo", "pdf.read"),
        _kind("handbook_docx", "documents", "office", ".docx", "word.handbook", "word.read"),
        _kind("memo_docx", "documents", "office", ".docx", "word.memo", "word.read"),
        _kind("slide_deck", "documents", "office", ".pptx", "slides.deck", "slides.read"),
        _kind("rate_sheet", "exports", "office", ".xlsx", "sheets.workbook", "sheets.read"),
        _kind("flowchart", "visuals", "picture", ".png", "pictures.flowchart", "ocr.flowchart"),
        _kind("tool_screenshot", "visuals", "picture", ".png", "pictures.tool", "ocr.screenshot"),
        _kind("page_screenshot", "visuals", "picture", ".png", "pictures.page", "ocr.screenshot"),
        _kind("scanned_form", "visuals", "picture", ".jpg", "pictures.form", "ocr.form"),
        _recording("call_recording", ".mp3", "call", "read_sound"),
        _recording("voicemail", ".mp3", "voicemail", "read_sound"),
        _recording("screen_recording", ".mp4", "screencast", "read_screencast"),
    )
}
