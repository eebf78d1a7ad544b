"""What the text kinds share."""

from collections.abc import Iterable, Iterator, Sequence

from tautau.evidence.artifact import Artifact, Fields, Turn


def one_line(text: str) -> str:
    """Without line breaks or control characters, either of which could start a new element."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def dated(artifact: Artifact) -> str:
    at = artifact.at
    forms = (f"{at:%B} {at.day}, {at.year}", f"{at.day} {at:%B %Y}", f"{at:%Y-%m-%d}")
    return forms[artifact.style % len(forms)]


def turns(artifact: Artifact) -> list[Turn]:
    return [block for block in artifact.blocks if isinstance(block, Turn)]


def fields(artifact: Artifact) -> list[tuple[str, str]]:
    return [pair for block in artifact.blocks if isinstance(block, Fields) for pair in block.pairs]


def cells(head: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    for label, *values in rows:
        pairs = zip(head[1:], values, strict=False)
        yield from (f"{label} | {column}: {value}" for column, value in pairs if value)
