"""An artifact before it has a format: what it says, who wrote it and when."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Family = Literal["documents", "conversations", "exports", "visuals", "recordings"]
Medium = Literal["text", "office", "picture", "sound"]


@dataclass(frozen=True)
class Person:
    name: str
    role: str
    email: str


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Fields:
    """Labelled values, as on a form or a settings page."""

    pairs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Table:
    title: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]  # the first cell names the row


@dataclass(frozen=True)
class Turn:
    """One message of a thread, or one speaker's turn."""

    who: Person
    at: datetime
    text: str


@dataclass(frozen=True)
class Step:
    """A box of a flowchart. With a `question` it is a branch, and `text` follows from a yes."""

    text: str
    question: str = ""


Block = Heading | Paragraph | Bullets | Fields | Table | Turn | Step


@dataclass(frozen=True)
class Artifact:
    kind: str
    company: str
    title: str
    reference: str  # the business's own number for it, such as "OPS-2217"
    author: Person
    at: datetime
    blocks: tuple[Block, ...]
    to: tuple[Person, ...] = ()
    status: str = ""  # such as "Approved" or "Draft"; a rendering must show it, and the date
    style: int = 0  # picks among a kind's layouts, colours, fonts and voices


@dataclass(frozen=True)
class Kind:
    """A format that a business keeps things in, and the way back from its bytes.

    `read` gives passages in reading order: a paragraph, a bullet, a turn, a box, a field as
    "label: value", or a table's cell as "row | column: value". Numbers are in figures.
    """

    name: str
    family: Family
    medium: Medium
    suffix: str
    render: Callable[[Artifact], bytes]
    read: Callable[[bytes], list[str]]
