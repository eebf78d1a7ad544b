"""How a scripted customer makes out what an agent wants done on their device.

A step taken by mistake can fail a conversation, and a look cannot. So a change needs a plain
instruction, while any question about a thing gets a look at it.
"""

import re
from collections.abc import Iterator, Sequence

from tautau.dialogue.clauses import clauses
from tautau.dialogue.phrases import any_of
from tautau.world.messages import Message
from tautau.world.script import Device, Move, Step

MOST_MOVES = 8  # in one turn

_CHANGE = (
    r"(?:turn|switch|toggle|flip|set|change|put|enable|disable|activate|deactivate|select|choose|"
    r"pick|enter|type|use|restart|reboot|power|reset|remove|take|pull|eject|pop|re-?insert|re-?seat|"
    r"install|re-?install|update|download|re-?download|delete|clear|erase|grant|allow|give|"
    r"disconnect|connect|register|re-?register|unblock|free|move|cycle|force|do|perform|"
    r"(?:make sure|ensure)(?: that)?)"
)
_LOOK = r"(?:check|look|open|go|tap|read|tell|let me know|see|run|try|test|make|send|place|confirm)"
_LEAD = (
    r"(?:(?:please|kindly|now|next|first|then|also|and|so|just|finally|ok|okay|great|thanks|"
    r"after that|afterwards|step \d+|go ahead and|let's|let us|(?:can|could|would|will) you|"
    r"(?:I|we)(?:'d| would|'ll| will)? (?:like|need|want) you to|you(?:'ll| will)? need to|"
    r"you (?:should|can|must)|(?:I|we)(?:'d| would)? (?:suggest|recommend)(?: that)?(?: you)?|"
    r"the next step is to|try(?: to)?|mind)\b\W*)*"
)
_GERUND = r"(?:turn|switch|toggl|sett|chang|enabl|disabl|restart|reboot|resett|remov|tak|"
_GERUND += r"(?:re-?)?(?:install|insert|seat)|updat|clear|delet|disconnect|select|grant)ing"
_COMMAND = any_of(
    rf"^\W*{_LEAD}(?:{_CHANGE}|{_GERUND}(?=.*\?)|(?<=try ){_GERUND})\b(?! (?:you|not)\b)"
)
_REQUEST = any_of(rf"^\W*{_LEAD}{_LOOK}\b")
_PARTS = re.compile(
    rf"(?:[,;:] |,? (?:and|then|but) )(?={_LEAD}(?:{_CHANGE}|{_LOOK}|if|don't|never)\b)", re.I
)
_NEGATED = any_of(r"^\W*(?:please )?(?:don't|do not|never)\b|\bno need\b")
# What follows these is for later, or for a case that may not come.
_LATER = any_of(
    r"\bif\b.*\b(?:still|again|ever|fails?|persists?|continues?|returns?|recurs?|comes back|"
    r"(?:n't|not) (?:work|help|fix|solve|do)|needed|necessary)\b",
    r"\b(?:otherwise|failing that|in (?:the )?future|next time|last resort|later|tomorrow|whenever|"
    r"when you(?:'re| are)? (?:get |are )?(?:back|home|return)|"
    r"once you(?:'re| are) (?:back|home))\b",
)
_OURS = any_of(
    r"\b(?:shall|should|may|can) (?:I|we)\b(?! (?:ask|have|get))|\b(?:like|want) (?:me|us) to",
    r"\b(?:anything|something) else\b",
)
_IT = any_of(r"\b(?:it|that|this|them)\b")
_ASIDE = any_of(
    r"\([^)]*\)|\b(?:so that|because|since|which(?= is| will)|instead of|rather than|without|"
    r"before|(?:and|but) (?:leave|keep))\b.*|,? so (?:we|I|you|your|the|it)\b.*"
)


def moves_in(message: Message, device: Device) -> list[Move]:
    """The moves that a message asks for, in order. A structured reply's words are not read."""
    named = (message.data or {}).get("ask")
    moves = _named(named, device) if named else _worded(message.text, list(device.steps.values()))
    found: list[Move] = []
    for move in moves:
        if move not in found[-1:]:
            found.append(move)
    return found[:MOST_MOVES]


def _named(names: Sequence[str], device: Device) -> Iterator[Move]:
    for name in names:
        step, given, value = (part.strip() for part in name.partition("="))
        if step in device.steps:
            yield Move(step, value if given else None)


def _worded(text: str, steps: Sequence[Step]) -> Iterator[Move]:
    topic, later = "", False  # the last words that named a thing, for "turn it off"
    for clause in clauses(text):
        later = later and not clause.text[:1].isupper()
        for part in _PARTS.split(clause.text):
            later = later or bool(_LATER.search(part))
            core = _ASIDE.sub("", part)
            names_a_thing = any(re.search(step.thing, core, re.I) for step in steps)
            if not (later or _NEGATED.search(part) or _OURS.search(clause.text)):
                about = topic if _IT.search(core) and not names_a_thing else core
                changes = list(_changes(core, about, steps)) if _COMMAND.search(core) else []
                if not changes and (clause.asks or _REQUEST.search(core)):
                    yield from _looks(about, steps)
                yield from changes
            topic = core if names_a_thing else topic


def _changes(text: str, about: str, steps: Sequence[Step]) -> Iterator[Move]:
    for step in steps:
        if (
            step.action
            and re.search(step.thing, about, re.I)
            and re.search(step.action, text, re.I)
        ):
            # "From A to B" asks for B; "on and then off" asks for both, in that order.
            wanted = re.sub(r"\bfrom .*? to\b", "to", text)
            found = [(re.search(cue, wanted, re.I), value) for value, cue in step.choices.items()]
            chosen = sorted((hit.start(), value) for hit, value in found if hit)
            if not step.choices:
                yield Move(step.name)
            elif len(chosen) == 1 or " or " not in wanted:
                yield from (Move(step.name, value) for _, value in chosen)


def _looks(about: str, steps: Sequence[Step]) -> Iterator[Move]:
    return (Move(s.name) for s in steps if not s.action and re.search(s.thing, about, re.I))
