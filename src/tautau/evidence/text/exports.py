"""What systems export: chat history and tickets as JSON, and tables as CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator
from datetime import UTC
from typing import Any

from tautau.evidence.artifact import Artifact, Paragraph, Table
from tautau.evidence.text.common import cells, dated, fields, one_line, turns

_CHANNELS = ("support-floor", "ask-a-lead", "desk-general", "late-shift")
_FORMULA = "=+-@'"  # a spreadsheet takes a cell as text if an apostrophe comes first


def chat(artifact: Artifact) -> bytes:
    messages = [
        {
            "type": "message",
            "ts": f"{turn.at.replace(tzinfo=UTC).timestamp():.6f}",
            "user_profile": {"real_name": turn.who.name, "title": turn.who.role},
            "text": turn.text,
        }
        for turn in turns(artifact)
    ]
    channel = _CHANNELS[artifact.style % len(_CHANNELS)]
    day = f"{artifact.at:%Y-%m-%d}"
    return _json(workspace=artifact.company, channel=channel, date=day, messages=messages)


def ticket(artifact: Artifact) -> bytes:
    comments = [
        {"author": f"{t.who.name} ({t.who.role})", "created": t.at.isoformat(), "body": t.text}
        for t in turns(artifact)
    ]
    about = {"summary": artifact.title, "created": artifact.at.isoformat()}
    about |= {label.lower(): value for label, value in fields(artifact)}
    return _json(key=artifact.reference, project=artifact.company, fields=about, comments=comments)


def _json(**value: Any) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def read_json(data: bytes) -> list[str]:
    return list(_strings(json.loads(data)))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    else:
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def sheet(artifact: Artifact) -> bytes:
    status = f" ({artifact.status})" * bool(artifact.status)
    rows: list[tuple[str, ...]] = [
        (f"{artifact.company}: {artifact.title}{status}",),
        (f"Exported {dated(artifact)} by {artifact.author.name} ({artifact.author.role})",),
    ]
    for block in artifact.blocks:
        if isinstance(block, Table):
            rows += [(), (block.title,), block.head, *block.rows]
        elif isinstance(block, Paragraph):
            rows += [(), (block.text,)]
    file = io.StringIO()
    csv.writer(file).writerows([_inert(one_line(cell)) for cell in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")  # without a BOM, Excel misreads accents


def _inert(cell: str) -> str:
    return f"'{cell}" if cell and cell[0] in _FORMULA else cell


def read_sheet(data: bytes) -> list[str]:
    passages: list[str] = []
    head = None
    for raw in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")):
        row = [re.sub("^'", "", cell) for cell in raw]
        if len(row) < 2:
            passages, head = passages + row, None
        elif head:
            passages += cells(head, [row])
        else:
            head = row
    return passages
