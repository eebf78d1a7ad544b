"""Pages and pictures, set by Typst. Text reaches a template as JSON, and so is never markup."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import typst

from tautau.evidence.artifact import Artifact, Block, Table
from tautau.evidence.media.content import control, day, routing, shares, written
from tautau.evidence.media.look import Look

_TEMPLATES = Path(__file__).parent / "templates"
_FONTS = ("font_lato", "font_roboto", "font_source_sans_pro", "font_source_serif_pro")


@cache
def _fonts() -> typst.Fonts:
    """Only fonts that pip installed, so that a page is the same on every machine."""
    folders = [str(Path(import_module(name).__path__[0], "files")) for name in _FONTS]
    return typst.Fonts(include_system_fonts=False, font_paths=folders)


def described(blocks: Iterable[Block]) -> list[dict[str, Any]]:
    return [
        {"type": type(block).__name__, **asdict(block)}
        | ({"shares": shares(block)} if isinstance(block, Table) else {})
        for block in blocks
    ]


def typeset(
    template: str, artifact: Artifact, form: Literal["pdf", "png"], ppi: int = 72, **more: Any
) -> bytes:
    """The PDF, or the one page as a PNG. `more` overrides what the template is given."""
    data = {
        "company": artifact.company,
        "host": re.sub(r"[^a-z0-9]", "", artifact.company.lower()) + ".example",
        "title": artifact.title,
        "slug": "-".join(re.findall(r"[a-z]+", artifact.title.lower())[:6]),
        "reference": artifact.reference,
        "status": artifact.status,
        "author": asdict(artifact.author),
        "day": day(artifact.at),
        "at": artifact.at.timetuple()[:5],
        "control": control(artifact).pairs,
        "routing": routing(artifact).pairs,
        "blocks": described(written(artifact.blocks)),
        "look": asdict(Look.of(artifact.style)),
    }
    compiler = typst.Compiler(
        str(_TEMPLATES / f"{template}.typ"),
        font_paths=_fonts(),
        sys_inputs={"data": json.dumps(data | more)},
    )
    output = compiler.compile(format=form, ppi=ppi)
    assert isinstance(output, bytes), "a picture's template sets one page"
    return output
