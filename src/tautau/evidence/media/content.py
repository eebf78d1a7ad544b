"""What every format does alike with an artifact's words, on the way in and on the way back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from datetime import datetime
from typing import Any

from tautau.evidence.artifact import (
    Artifact,
    Block,
    Bullets,
    Fields,
    Heading,
    Paragraph,
    Step,
    Table,
    Turn,
)

Written = Heading | Paragraph | Bullets | Fields | Table

# What XML forbids, and what would hide or reorder text.
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_UNSEEN = re.compile(r"[\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
_MONTHS = (
    "January February March April May June July August September October November December".split()
)


def cleaned(value: Any) -> Any:
    """An artifact, or a part of one, with each text on one line and each table rectangular."""
    if isinstance(value, str):
        return _BLANK.sub(" ", _UNSEEN.sub("", value)).strip()
    if isinstance(value, tuple):
        return tuple(map(cleaned, value))
    if isinstance(value, Table):
        width = max(1, *map(len, (value.head, *value.rows)))
        head, *rows = (row + ("",) * (width - len(row)) for row in (value.head, *value.rows))
        value = Table(value.title, head, tuple(rows))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: cleaned(getattr(value, f.name)) for f in fields(value)})
    return value


def written(blocks: Iterable[Block]) -> Iterator[Written]:
    """The blocks that say something, with turns and steps as paragraphs."""
    for block in blocks:
        match block:
            case Turn():
                yield Paragraph(f"{block.who.name}: {block.text}")
            case Step():
                yield Paragraph(branch(block.question, block.text))
            case Bullets(()) | Fields(()) | Paragraph(""):
                pass
            case _:
                yield block


def sentences(block: Block) -> Iterator[str]:
    """A block's words without its shape, for a box or a voice."""
    for shaped in written([block]):
        match shaped:
            case Bullets():
                yield from shaped.items
            case Fields():
                yield from (field(*pair) for pair in shaped.pairs)
            case Table():
                _, *filled = cells(shaped.head, shaped.rows)
                yield from filter(None, (shaped.title, *filled))
            case _:
                yield shaped.text


def branch(question: str, text: str) -> str:
    return f"{question} Yes: {text}" if question else text


def day(at: datetime) -> str:
    """A date in English, whatever the locale."""
    return f"{_MONTHS[at.month - 1]} {at.day}, {at.year}"


def signed(artifact: Artifact) -> str:
    return ", ".join(filter(None, (artifact.author.name, artifact.author.role)))


def control(artifact: Artifact) -> Fields:
    """The box that says whose a document is, and whether it holds."""
    return _filled(
        ("Reference", artifact.reference),
        ("Owner", signed(artifact)),
        ("Date", day(artifact.at)),
        ("Status", artifact.status),
    )


def routing(artifact: Artifact) -> Fields:
    """The head of a memo."""
    return _filled(
        ("To", "; ".join(person.name for person in artifact.to) or "Customer care staff"),
        ("From", signed(artifact)),
        ("Date", day(artifact.at)),
        ("Subject", artifact.title),
        ("Reference", artifact.reference),
        ("Status", artifact.status),
    )


def _filled(*pairs: tuple[str, str]) -> Fields:
    return Fields(tuple(pair for pair in pairs if pair[1]))


def shares(table: Table) -> list[float]:
    """Each column's part of the width: room for its longest word, and more for long cells."""
    needs = []
    for head, *cells in zip(table.head, *table.rows, strict=True):
        word = max(map(len, " ".join((head, *cells)).split()), default=0)
        needs.append(3 + max(min(word, 20), min(len(head) / 3, 16), *(_room(c) for c in cells)))
    return [need / sum(needs) for need in needs]


def _room(cell: str) -> float:
    return min(len(cell), 10 + len(cell) / 3, 36)


def field(label: str, value: str) -> str:
    return f"{label.rstrip(': ')}: {value}"


def cells(head: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """A table's passages: its headings, then each filled cell under its row and column."""
    yield " | ".join(filter(None, head))
    for name, *values in rows:
        pairs = zip(head[1:], map(str.strip, values), strict=False)
        filled = [f"{name} | {field(column, value)}" for column, value in pairs if value]
        yield from filled or [name]
