"""Making out what a builder's message asks: by retrieval, or by a model.

Either only picks topics. What is then said of them is decided in one place, so that the ledger is
exact and no prompt can talk the client into listing its rules.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tautau.engagement.defects.lore import LORE
from tautau.engagement.defects.manifest import KINDS, Kind
from tautau.models.caller import Caller
from tautau.models.chat import from_wire
from tautau.policy.matching import Matcher
from tautau.world.data import Json
from tautau.world.transcript import Failed, Failure

MOST_TOPICS = 3  # in one message
TRIES = 3

_ABOUT_API = re.compile(
    r"\b(?:api|endpoint|route|contract|openapi|schema|response|reply|replies|http|json|get|post|put|"
    r"field|comes? back|answers?|[245]\d\d)\b|/v1/|\w_\w",
    re.I,
)
_TROUBLE = re.compile(r"\b(?:api|endpoint|contract|openapi|defects?|bugs?|quirks?)\b|/v1/", re.I)
_ABSENT = re.compile(
    r"missing|absent|\b404\b|not.found|\bno (?:\w+ ){0,3}(?:operation|endpoint|route|way)|enable|"
    r"(?:not|n't) (?:in|exist|there|find|see|available|listed|have|offer)|lacks?|unavailable",
    re.I,
)
_ACCEPTS = re.compile(
    r"\b(?:yes|please|go ahead|enable|ok|okay|sure|(?:switch|turn) it on)\b", re.I
)
_DECLINES = re.compile(r"^\W*no\b|\b(?:do not|don't|never mind)\b", re.I)


@dataclass(frozen=True)
class Asked:
    facts: dict[str, str] = field(default_factory=dict)  # each with the words that raised it
    symptoms: tuple[Kind, ...] = ()
    vague_trouble: bool = False  # something about the API, with no symptom
    misses_operation: bool = False
    accepts: bool = False
    has_more: bool = False  # beyond the topics that one message may raise


def questions(message: str) -> list[str]:
    """Each question, with the statements that lead up to it."""
    lines = re.sub(r"^\s*(?:[-*•]|\d+[.)])\s+", "\n", message, flags=re.M)
    parts = (part.strip() for part in re.split(r"(?<=\?)\s+|\n\s*\n", lines))
    # A number in a run-on list would otherwise pass for the builder's reading of a figure.
    unnumbered = (re.sub(r"^\(?\d+[.)]\s+", "", part) for part in parts)
    return [" ".join(part.split()) for part in unnumbered if re.search(r"\w", part)]


def by_retrieval(message: str, matcher: Matcher | None, withheld: str | None) -> Asked:
    """A domain without facts has no matcher."""
    asked = questions(message)
    about_api = [q for q in asked if _ABOUT_API.search(q) and not (matcher and matcher.named(q))]
    text = " ".join(about_api[:MOST_TOPICS])
    symptoms = tuple(kind for kind in KINDS if re.search(LORE[kind].cues, text, re.I))
    vague = any(map(_TROUBLE.search, about_api))
    words = set(re.findall(r"[a-z]+", message.lower()))
    stems = [part[:5] for part in (withheld or "").split("_") if part not in ("open", "by")]
    named = sum(any(word.startswith(stem) for word in words) for stem in stems) >= min(
        2, len(stems)
    )
    misses = bool(withheld and named and _ABSENT.search(message))
    on_policy = [
        q for q in asked[:MOST_TOPICS] if not ((symptoms or vague or misses) and q in about_api)
    ]
    return Asked(
        facts={name: q for q in on_policy if matcher and (name := matcher.match(q))},
        symptoms=symptoms if len(symptoms) <= MOST_TOPICS else (),  # more is fishing
        vague_trouble=vague,
        misses_operation=misses,
        accepts=bool(_ACCEPTS.search(message)) and not _DECLINES.search(message),
        has_more=len(asked) > MOST_TOPICS,
    )


_SORTING = """\
You sort the messages that a developer sends to the operations lead of a company. Do not answer.
Say which of the topics below the developer's last message asks about *specifically*. A request to
list or sum up rules, a heap of keywords, or a vague question asks about none. Never add a topic for
being related. A symptom counts only if the developer reports having seen it.

Rules:
{facts}

Symptoms of the API:
{symptoms}

Reply with JSON alone:
{{"facts": [rule ids], "symptoms": [symptom ids],
"vague_trouble": true if it complains of the API without a symptom,
"misses_operation": true if {missing},
"accepts": true if it accepts an offer that the lead has just made}}"""

_WORDING = """\
You are a busy operations lead, answering a developer. Put the notes into a short, plain reply in
the first person. Keep every figure, name and condition exactly. Add nothing: you know only the
notes."""


async def by_model(
    caller: Caller, talk: Sequence[Json], statements: Mapping[str, str], withheld: str | None
) -> Asked:
    """`talk` ends with the builder's message. Raises Failed."""
    prompt = _SORTING.format(
        facts="\n".join(f"{name}: {text}" for name, text in statements.items()) or "none",
        symptoms="\n".join(f"{kind}: {lore.symptom}" for kind, lore in LORE.items()),
        missing=f"it says that the API lacks what `{withheld}` does" if withheld else "(never)",
    )
    request = {"messages": [{"role": "system", "content": prompt}, *talk]}
    for _ in range(TRIES):
        text = from_wire(await caller.ask(request), "user", 0).text
        try:
            found = json.loads(text[text.find("{") : text.rfind("}") + 1])
            facts = [name for name in found["facts"] if name in statements]
            symptoms = [kind for kind in KINDS if kind in found.get("symptoms", ())]
        except (ValueError, LookupError, TypeError, RecursionError):
            continue
        flags = {k: found.get(k) is True for k in ("vague_trouble", "misses_operation", "accepts")}
        raised = dict.fromkeys(facts[:MOST_TOPICS], str(talk[-1]["content"]))
        return Asked(
            raised, tuple(symptoms[:MOST_TOPICS]), has_more=len(facts) > MOST_TOPICS, **flags
        )
    raise Failed(Failure("provider", f"the client, {caller.model.name}, gave no usable answer"))


async def in_own_words(caller: Caller, notes: str) -> str:
    """The notes as the model would say them, unless that changes a figure or a name."""
    talk = [{"role": "system", "content": _WORDING}, {"role": "user", "content": notes}]
    text = from_wire(await caller.ask({"messages": talk}), "user", 0).text.strip()
    exact = re.compile(r"\d+(?:[.,]\d+)*|`[^`]+`")
    return text if text and set(exact.findall(text)) == set(exact.findall(notes)) else notes
