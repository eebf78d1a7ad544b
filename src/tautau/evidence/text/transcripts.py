"""Transcripts: a helpdesk's printout of a case, and a meeting's captions."""

import re
import textwrap
from datetime import timedelta
from html import escape, unescape

from tautau.evidence.artifact import Artifact
from tautau.evidence.text.common import dated, fields, one_line, turns

VTT = "WEBVTT"


def case(artifact: Artifact) -> bytes:
    about = [("Case", artifact.reference), ("Opened", dated(artifact)), *fields(artifact)]
    rule = "=-"[artifact.style % 2] * 72
    head = [one_line(f"{artifact.company} helpdesk: {artifact.title}"), rule]
    head += [f"{one_line(label) + ':':<10}{one_line(value)}" for label, value in about]
    parts = ["\n".join((*head, rule))]
    for turn in turns(artifact):
        lines = textwrap.wrap(
            one_line(turn.text), 68, break_long_words=False, break_on_hyphens=False
        )
        stamp = f"[{turn.at:%H:%M:%S}] {one_line(turn.who.name)}"
        parts.append("\n    ".join((stamp, *lines)))
    return ("\n\n".join((*parts, "Case closed.")) + "\n").encode()


def vtt(artifact: Artifact) -> bytes:
    said = turns(artifact)
    people = dict.fromkeys(f"{turn.who.name} ({turn.who.role})" for turn in said)
    note = f"{artifact.company}: {artifact.title}, {dated(artifact)}. With {', '.join(people)}."
    parts, start = [VTT, f"NOTE {_cue(note)}"], timedelta(seconds=2)
    for number, turn in enumerate(said, 1):
        end = start + timedelta(milliseconds=500 + 62 * len(turn.text))
        voice = f"<v {_cue(turn.who.name)}>{_cue(turn.text)}"
        parts.append(f"{number}\n{_clock(start)} --> {_clock(end)}\n{voice}")
        start = end + timedelta(milliseconds=640)
    return ("\n\n".join(parts) + "\n").encode()


def _cue(text: str) -> str:
    return escape(one_line(text), quote=False)


def _clock(time: timedelta) -> str:
    minutes, seconds = divmod(time.total_seconds(), 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"


def read(data: bytes) -> list[str]:
    text = data.decode()
    if text.startswith(VTT):
        cues = re.findall(r"(?m)^(?:NOTE |<v [^>]*>)(.*)", text)
        return list(map(unescape, cues))
    return [" ".join(re.sub(r"^\[[\d:]+\] .*", "", part).split()) for part in text.split("\n\n")]
