"""A point: one thing that an artifact brings up, with or without a claim in it."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from tautau.evidence.pen import Pen, capital, joined
from tautau.evidence.source import Claim, Role

Voice = Literal["written", "public", "talk", "case", "coaching", "step"]
_INWARD = re.compile(
    r"\b(customer|caller|agent|tell|hand|ask|refus|quot|giv|add|tak|count|work|limit|escalat"
    r"|refer|fraud|supervisor|case|someone|anyone)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Point:
    say: str
    ask: str = ""  # what prompts it, in a conversation
    verdict: str = ""  # a lead's answer, when `say` comes from someone with no authority
    topic: str = ""  # the chapter that it belongs under
    claim: Claim | None = None


def suits(pen: Pen, name: str, voice: Voice) -> bool:
    telling = pen.source.tellings[name]
    return telling.case is not None if voice == "case" else bool(_sayings(pen, name, voice))


def stating(pen: Pen, voice: Voice, name: str, role: Role, shown: str, new: bool = False) -> Point:
    """The fact at this value, said as if it held. `new` says that it has changed."""
    telling = pen.source.tellings[name]
    if voice == "case":
        assert telling.case is not None
        ask, words = telling.case[0], telling.case[1].replace("{}", shown)
        return Point(words, ask, claim=Claim(name, role, words, shown, (ask,)))
    words = capital(pen.pick(_sayings(pen, name, voice)).replace("{}", shown))
    leads = {"talk": "answer", "written": "note", "coaching": "review"}
    lead = pen.line("changed" if new else leads[voice], telling.subject) if voice in leads else ""
    ask = pen.line("branch" if voice == "step" else "ask", telling.subject)
    return Point(joined(lead, words), ask, claim=Claim(name, role, words, shown))


def qualified(pen: Pen, voice: Voice, name: str, role: Role, shown: str) -> Point:
    """The fact at this value, with the words that keep a careful reader from trusting it."""
    point = stating(pen, voice, name, role, shown)
    assert point.claim is not None
    before = after = verdict = ""
    if role == "proposed":
        is_rumor = voice == "talk" and pen.chance(40)
        before, verdict = map(
            pen.line, ("hearsay", "correct") if is_rumor else ("propose", "reject")
        )
    elif role == "elsewhere":
        before = pen.line("elsewhere")
    else:
        after = pen.line(role)
    claim = replace(point.claim, marks=tuple(filter(None, (before, after, verdict))))
    return Point(joined(before, claim.words, after), point.ask, verdict, claim=claim)


def withholding(pen: Pen, name: str, role: Role) -> Point:
    """The fact's subject, and no value."""
    subject = pen.source.tellings[name].subject
    words = pen.line("referral" if role == "referral" else "withdrawn", subject)
    return Point(words, pen.line("ask", subject), claim=Claim(name, role, words))


def standing(title: str, text: str) -> list[Point]:
    """A section's Markdown as plain paragraphs and list items."""
    parts = re.split(r"\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) )", text.strip())
    bare = (re.sub(r"^\s*[-*] |\*\*?(?=\w)|(?<=[\w.])\*\*?", "", part) for part in parts)
    paragraphs = (" ".join(part.replace("`", '"').split()) for part in bare)
    return [Point(p, topic=title, claim=Claim(title, "standing", p)) for p in paragraphs if p]


def idle(pen: Pen, voice: Voice, subjects: list[str]) -> Point:
    """Filler. Some of it names a subject, so that searching for one does not sort the files."""
    if voice == "case":
        ask, say = pen.fresh(pen.source.description.workplace.routine)
        return Point(say, ask)
    if voice in ("written", "talk") and subjects and pen.chance(25):
        return Point(pen.line("mention", pen.pick(subjects)))
    if voice == "talk":
        ask, say = pen.exchange()
        return Point(say, ask)
    return Point(capital(pen.line(voice)))


def _sayings(pen: Pen, name: str, voice: Voice) -> list[str]:
    says = pen.source.tellings[name].says
    return [saying for saying in says if voice != "public" or not _INWARD.search(saying)]
