"""How a scripted customer makes out what an agent wants done on their device.

A step taken by mistake can fail a conversation, and a look cannot. So a change needs a plain
instruction, while any question about a thing gets a look at it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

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
    r"manually|the next step is to|try(?: to)?|mind)\b\W*)*"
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
    r"\b(?:anything|something) else (?:I|we|that|you need)\b",
)
_REFERS_BACK = any_of(r"\b(?:it|that|this|them)\b", rf"^\W*{_LEAD}\w+ \w+\W*$")  # "select LTE"
_ITS_PART = any_of(r"\bthe (?:switch|toggle|setting|option|update)\b")
_CONDITION = any_of(r"\b(?:if|unless|in case)\b(?! you (?:can|could|would|don't mind))[^,]*,?")
_ITSELF = any_of(r"^if (?:so|not|it(?:'s| is| isn't)|they(?:'re| are))\b")
_THEN = any_of(r"\b(?:and|then|back) $")
_AND = re.compile(r",? and |, ")
_ASIDE = any_of(
    r"\([^)]*\)|\b(?:so that|because|since|which(?= is| will)|instead of|rather than|without|"
    r"before|(?:and|but) (?:leave|keep))\b.*|,? so (?:we|I|you|your|the|it)\b.*"
)


def moves_in(message: Message, device: Device, intent: str) -> list[Move]:
    """The moves that a message asks for, in order. A structured reply's words are not read, and in
    a request that is not about the device, words are mere advice."""
    named, text = (message.data or {}).get("ask"), message.text * (intent in device.intents)
    moves = _named(named, device.steps) if named else _worded(text, [*device.steps.values()])
    return [move for move, _ in groupby(moves)][:MOST_MOVES]


def _named(names: Sequence[str], steps: Collection[str]) -> Iterator[Move]:
    for name in names:
        step, given, value = (part.strip() for part in name.partition("="))
        if step in steps:
            yield Move(step, value if given else None)


def _worded(text: str, steps: Sequence[Step]) -> Iterator[Move]:
    topic, later = "", False  # the last words that named a thing, for "turn it off"
    for clause in clauses(text):
        condition, later = "", later and not clause.text[:1].isupper()
        is_ours = _OURS.search(clause.text)
        for place, part in enumerate(_PARTS.split(clause.text)):
            later = later or bool(_LATER.search(part))
            core = _ASIDE.sub("", part)
            names_a_thing = any(_finds(step.thing, core) for step in steps)
            refers_back = _REFERS_BACK.search(core) or (place and _ITS_PART.search(core))
            about = topic if refers_back and not names_a_thing else core
            topic = core if names_a_thing else topic
            if found := _CONDITION.search(core):
                condition = found[0]
            if later or is_ours or _NEGATED.search(part):
                continue
            order = _CONDITION.sub("", core)
            changes = _changes(order, about, steps) if _COMMAND.search(order) else []
            if changes and all(_is_safe(move, condition, steps) for move in changes):
                yield from changes
            elif changes:  # the customer looks, and leaves the deciding to the agent
                yield from _looks(f"{condition} {about}", steps)
            elif _REQUEST.search(core) or clause.asks:
                yield from _looks(about, steps)


def _is_safe(move: Move, condition: str, steps: Sequence[Step]) -> bool:
    """ "If it is on, turn it off" comes to the same whether or not it is on."""
    step = next(step for step in steps if step.name == move.step)
    on_itself = _finds(step.thing, condition) or _ITSELF.search(condition)
    return not condition or (len(step.choices) == 2 and bool(on_itself))


def _changes(text: str, about: str, steps: Sequence[Step]) -> list[Move]:
    meant = [s for s in steps if s.action and _finds(s.thing, about) and _finds(s.action, text)]
    if len(meant) > 1 and len(halves := _AND.split(text)) > 1:
        # "Turn this off and that on" gives each its own choice.
        apart = [move for half in halves for move in _changes(half, half, meant)]
        if len(apart) == len(meant):
            return apart
    return [move for step in meant for move in _chosen(step, text)]


def _chosen(step: Step, text: str) -> Iterator[Move]:
    """The first choice named, and a second only as in "on and then off"."""
    if not step.choices:
        yield Move(step.name)
    text = re.sub(r"\bfrom .*? to\b", "to", text)
    hits = ((re.search(cue, text, re.I), value) for value, cue in step.choices.items())
    for place, (at, value) in enumerate(sorted((h.start(), v) for h, v in hits if h)):
        if not place or _THEN.search(text[:at]):
            yield Move(step.name, value)


def _looks(about: str, steps: Sequence[Step]) -> Iterator[Move]:
    return (Move(step.name) for step in steps if not step.action and _finds(step.thing, about))


def _finds(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.I) is not None
