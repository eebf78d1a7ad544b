"""The words that a builder reads, from templates/."""

from pathlib import Path
from string import Template

TEMPLATES = Path(__file__).with_name("templates")


def text(name: str, **values: object) -> str:
    return Template((TEMPLATES / name).read_text(encoding="utf-8")).substitute(values)
