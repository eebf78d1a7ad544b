"""Markdown: handbooks, memos, articles and minutes."""

import re
from collections.abc import Iterator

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
from tautau.evidence.text.common import cells, dated, one_line

_MARKUP = re.compile(r"[\\*`<>|~]|(?<!\w)_|_(?!\w)|\](?=[(\[:])|&(?=#?\w+;)|^[#+=-]")


def render(artifact: Artifact) -> bytes:
    author = f"{artifact.author.name}, {artifact.author.role}"
    about = [("Reference", artifact.reference), ("Date", dated(artifact))]
    if artifact.kind == "memo_md":
        about = [("To", "All support staff"), ("From", author), *about]
    else:
        about.append(("Owner", author))
    about += [("Status", artifact.status)] * bool(artifact.status)
    company, title = _escaped(artifact.company), _escaped(artifact.title)
    top = f"# {company}: {title}" if artifact.style // 3 % 2 else f"# {title}\n\n*{company}*"
    parts = [top, _block(Fields(tuple(about))), *map(_block, artifact.blocks)]
    return ("\n\n".join(parts) + "\n").encode()


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_escaped(text)}"
        case Paragraph(text):
            return _escaped(text)
        case Bullets(items):
            return "\n".join(f"- {_escaped(item)}" for item in items)
        case Fields(pairs):
            return "  \n".join(f"**{_escaped(k)}:** {_escaped(v)}" for k, v in pairs)
        case Table(title, head, rows):
            lines = [f"| {' | '.join(map(_escaped, row))} |" for row in (head, *rows)]
            lines.insert(1, "|" + "---|" * len(head))
            return "\n".join((f"## {_escaped(title)}", "", *lines))
        case Turn(who, _, text):
            return f"**{_escaped(who.name)}:** {_escaped(text)}"
        case Step(text, question):
            return f"1. {_escaped(f'{question} If so: {text}' if question else text)}"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def read(data: bytes) -> list[str]:
    return [passage for part in data.decode().split("\n\n") for passage in _passages(part)]


def _passages(part: str) -> Iterator[str]:
    lines = part.strip().splitlines()
    if part.startswith("| "):
        head, _, *rows = ([_bare(c) for c in re.split(r"(?<= )\|", x[1:])[:-1]] for x in lines)
        yield from cells(head, rows)
    else:
        yield from (_bare(re.sub(r"^(#+|-|1\.) ", "", line)) for line in lines)


def _bare(text: str) -> str:
    return re.sub(r"\\(.)|\*", lambda found: found[1] or "", text).strip()
