"""How a scripted customer makes out what an agent is asking for."""

import re

from tautau.world.messages import Message
from tautau.world.script import CONSENT, NEXT, Phrasebook

WISH = "wish"  # "How can I help?"

_SENTENCES = re.compile(r"(?<=[.?!])\s+|\n+")
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")
_REQUEST = re.compile(
    r"\?|\b(?:please|kindly|provide|tell me|give me|send me|let me know|share|confirm\b|reply|"
    r"I(?:'ll|'d| will| would| also| just| still)* (?:need|require)|to verify|"
    r"(?:can|could|would|will) you|may I)",
    re.I,
)
_CUES = {
    CONSENT: (
        r"proceed|go ahead|\b(?:shall|should) (?:I|we)\b(?! (?:use|send it|ship it) )|"
        r"(?:like|want) (?:me |us )?to (?:continue|process|book|apply|make|issue|do|place|start|"
        r"cancel|complete|submit|set|accept)|(?:like|want) (?:me|us) to|"
        r"\b(?:is|does|would|will) (?:that|this|it)(?: all)? (?:be |sound |look )?"
        r"(?:ok|okay|all ?right|fine|good|acceptable|correct|work)|"
        r"\bdo you (?:agree|accept|consent|approve|authori[sz]e|confirm|still want)|"
        r"are you (?:happy|ok|okay|sure|fine)|\byes\W+(?:or\W+)?no\b|(?:reply|say|type)\W+yes|"
        r"\bconfirm(?! (?:your|the (?:order|item|last|new)|which|what|whether))\b|"
        r"your (?:ok|okay|approval|consent|confirmation|go-ahead)|\bok(?:ay)?\?"
    ),
    NEXT: (
        r"(?:anything|something) (?:else|more|further)|"
        r"(?:any )?(?:other|another|further|more) (?:question|request|issue|concern|thing)|"
        r"\b(?:is|will) that (?:be )?(?:all|everything)\?|what else"
    ),
    WISH: (
        r"how (?:can|may) I (?:help|assist)|what (?:can|may) I (?:do|help)|"
        r"what (?:would you like|do you need) (?:help|to do)|what brings"
    ),
}
_PREAMBLE = re.compile(r"\b(?:to|before (?:I|we)(?: can)?) (?:proceed|go ahead),", re.I)


def asked_for(message: Message, phrasebook: Phrasebook) -> list[str]:
    """The names of what the message asks for: details, consent, the next request or the wish."""
    named = (message.data or {}).get("ask") or []
    if known := [name for name in named if name in phrasebook.details or name in (CONSENT, NEXT)]:
        return list(dict.fromkeys(known))
    requests = _PREAMBLE.sub("", "\n".join(_requests(message.text)))
    cues = {name: detail.cues for name, detail in phrasebook.details.items()} | _CUES
    return [name for name, cue in cues.items() if re.search(cue, requests, re.I)]


def _requests(text: str) -> list[str]:
    """The sentences that ask for something, and any list that one of them introduces."""
    found: list[str] = []
    in_list = False
    for line in filter(str.strip, text.replace("’", "'").replace("**", "").splitlines()):
        if in_list and _LIST_ITEM.match(line):
            found.append(line)
            continue
        asking = [part for part in _SENTENCES.split(line) if _REQUEST.search(part)]
        in_list = bool(asking) and line.rstrip().endswith(asking[-1].rstrip())
        found += asking
    return found
