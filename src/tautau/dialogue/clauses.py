"""Cuts an agent's message into clauses, and tells those that ask from those that state."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tautau.dialogue.phrases import any_of

LONGEST_MESSAGE = 6_000  # characters heard, from the end, where the questions are
LONGEST_CLAUSE = 400
_LONGEST_BARE_ITEM = 8  # words, in a list without bullets

_BULLET = re.compile(r"\s*(?:[-*•–+]|\(?(?:\d{1,2}|[a-z])[.)]|\[\d\])\s+|\s*\|", re.I)
_MARKUP = re.compile(r"[*`]|^\s*(?:#+|>) |[^\w\s!-~–—]")  # emoji too
_OPENER = (
    r"(?:what|which|where|why|how|who|shall|should|may|can|could|would|do you|did|is|are|"
    r"have you|has|was|please|kindly|tell me|let me know)\b"
)
_SENTENCES = re.compile(r"(?<=[.?!])(?<!\bno\.)(?<!e\.g\.)(?<!i\.e\.)\s+(?![(\[]|or )", re.I)
_JOINTS = re.compile(
    rf"(?:,? (?:and|but)(?: also| then| if so)?,?|, or(?= is there)|;| [-–]|\s?—)\s?(?={_OPENER})",
    re.I,
)
_GIVE = (
    r"(?:provide|supply|submit|share|(?:re-?)?enter|input|type|specify|state|select|choose|pick|"
    r"indicate|describe|explain|name|identify|(?:re-?)?confirm|verify|include|reply|respond|answer|"
    r"say|repeat|clarify|paste|(?:drop|pop) (?:me|in|your)|add your|key in|list|spell|"
    r"approve|advise|(?:double.|re-?)check|check (?:the|that|and|which)|"
    r"(?:tell|give|read|remind|get|shoot) (?:me|us)(?! (?:just )?(?:a|one) (?:moment|sec|min))|"
    r"(?:point|walk|talk|fill) me|give (?:the|your)|let (?:me|us) (?:know|have)|"
    r"(?:re)?send(?! (?:[\w']+ ){1,3}back))\b"
)
_ASKS = any_of(
    # Questions, with their mark or without.
    r"\?|\b(?:can|could|would) you\b|\bmay I\b|\b(?:y|yes)\s?/\s?(?:n|no)\b",
    rf"(?:^\W*|: |, (?!which|who|where))(?!please|kindly){_OPENER}[^.!]*$",
    # Commands. "Please" alone makes none: "Please keep the packaging."
    r"(?:^\W*|[,:] |\b(?:please|kindly|go ahead and|briefly|simply|next|finally|just|now|first|"
    rf"then|also|so|do|free to|you (?:can|could|to)),? ){_GIVE}",
    r"\bplease(?:\W*$|[:,]| (?:write|add|re-?try|try again|look up|find|acknowledge|decide))",
    # Needs.
    r"\b(?:I|we)(?:'ll|'d| will| would| do| also| just| still| only| first| now|'m going to)* "
    r"(?:need|require)\b(?! to (?!know|confirm|verify|ask|get|have|check|collect))",
    r"\b(?:needs?|requires?|missing|left|remain\w*|outstanding|(?<!next )step|thing|piece|part|"
    r"takes)\b[^,]{0,50} (?:is|are|be) (?:just )?(?:your|the|an?|wh\w+|how)\b",
    r"\b(?:once|if|when|as soon as) I (?:have|know) (?:your|wh)",
    r"\b(?:haven't (?:yet )?(?:told|given)|didn't (?:catch|mention|say|include))\b",
    r"\bI (?:still don't have|don't (?:yet have|have [^,]* yet))\b|\bI'd appreciate\b",
    r"\bthat (?:just |only )?leaves (?:your|the)\b",
    r"\b(?:needs?|requires?) your\b(?<!n't need your)(?<!not need your)",
    r"\b(?:required|needed)(?<!not required)(?<!not needed)\W*?(?:$|:|to\b|for\b|before\b)",
    r"^\W*(?:need|missing|awaiting|required|(?:just|only) (?:the (?:last|final)|your))\b|"
    r"\bwaiting (?:for|on) your",
    # Hints.
    r"\b(?:confirm|verify|start|begin)\b[^,]* (?:with|using) your\b",
    r"\bask (?:you )?for your\b|\bask away|\blet's (?:start|begin) with",
    r"\bif you (?:have|know|remember) (?:the|your)\b",
    r"^if (?:that(?:'s| is| sounds)? (?:ok|okay|fine|good|al(?:l )?right|works)|you agree)\b",
    r"\b(?:have|got|like|love|want) to (?:know|hear|ask|get|confirm|verify)",
    r"\b(?:help|helps|helpful|useful) to (?:know|have)|\b(?:choice is yours|up to you)",
    r"\byour (?:call|pick)\b",
    r"(?<!I )(?<!we )(?<!they )\b(?:will do\W*$|would (?:help|be (?:a )?(?:great|helpful|enough)))",
    r"\b(?:once|if|when|as soon as) you(?:'ll|'d| can| could)? "
    r"(?:confirm|approve|give|tell|share|provide|say|send (?:me|over)|let me know)",
)
_PROMPT = any_of(r"(?:\S+ ){0,6}\S+:(?: [(\[].*| [^/]{1,20}/.*[a-z]\W*)?")  # "Member number:"
_PREAMBLE = any_of(
    r"^\W*(?:to|if(?! that| you agree)|before|in order|so|for|since|because|as|now that|"
    r"once|while|thanks?|great|sorry|"
    rf"I(?:'ve| have| found| see| can|'m|'d be))\b.*?[,:] (?={_OPENER}|I\b|we\b|{_GIVE})",
    r"^(?:to|for) \w+ [^,:]{0,40} (?=(?:I|we)(?:'ll| will)? need)",
)
_INVITES = any_of(
    r"\b(?:me|us|chat|here|verify|verification|needs?|takes|enough|will do|start|begin|first|next|"
    r"handy|ready|if you|have to|one (?:last|more)|only the|to go)\b"
)
_REPORTS = any_of(
    r"n't need|\b(?:thanks?|got|I have(?! to)|I've|no need|never|complete|moment|"
    r"bear with|let me (?!know)|verified|confirmed|matche[sd]|sent|needs to be)\b",
    r"\b(?:contact|reach|call) us\b",
    r"(?:'ll|\bwill) (?!need|do\b|be enough|get us)",
)

# What leads into a list.
_WANTS_LIST = any_of(
    r"\b(?:questions?|things?|need\w*|require\w*|verif(?:y|ication)|from you|more|left|remaining|"
    r"missing|outstanding|still|few|couple|start|begin|fill|checklist|to go)\b.*:$"
)
_TELLS_LIST = any_of(
    r"\b(?:steps?|happens?|to (?:note|do)|things to know|you (?:should|need to) know|in mind)\b"
)
_OFFERS_LIST = any_of(
    r"\b(?:which|choose|select|pick|prefer|options?|how|where)\b",
    r"\b(?:you (?:like|want)|should I|shall I|is it)\b.{0,15}:$",
)
_STATES = any_of(r"^(?:I|we|you|it|there)\b|\b(?:is|are|was|has|will|can)\b|ed\W*$|\$\d")
_FILLED = any_of(  # "Fee: $5.00", but not "Size: the one you want"
    r"[^:?]{1,40}:\s*(?!(?:the|your|wh\w+|how|e\.g|for example)\b|.*(?: or |\?))[^\s(_]",
    r"(?:(?!e\.g|like|such as|example)[^?(])*(?:\$\d|\w@\w|\d{5})",
)


@dataclass(frozen=True)
class Clause:
    text: str
    asks: bool

    @property
    def hints(self) -> bool:
        """Whether it may be a request in the form of a statement: "Your PIN will do." """
        return bool(_INVITES.search(self.text)) and not _REPORTS.search(self.text)

    @property
    def core(self) -> str:
        """Without "To go ahead with the refund, " and the like."""
        return _PREAMBLE.sub("", self.text)


def clauses(message: str) -> list[Clause]:
    lines = message[-LONGEST_MESSAGE:].replace("’", "'").splitlines()
    found: list[Clause] = []
    items: list[str] = []
    for line in [*filter(str.strip, lines), ""]:
        introduced = bool(found) and found[-1].text.endswith(":")
        if bullet := _BULLET.match(line):
            items.append(_plain(line[bullet.end() :]))
        elif introduced and 0 < len(line.split()) <= _LONGEST_BARE_ITEM and "?" not in line:
            items.append(_plain(line))
        else:
            if items:
                found += _listed(found.pop() if found else Clause("", False), items)
            found += _cut(_plain(line))
            items = []
    if found and _PROMPT.fullmatch(found[-1].text):
        found[-1] = Clause(found[-1].text, True)
    return found


def _plain(line: str) -> str:
    return " ".join(_MARKUP.sub("", line).replace("_", " ").replace("|", " ").split())


def _cut(line: str) -> Iterator[Clause]:
    """A later part of a question is a question too, but an earlier one must show that it is."""
    for sentence in filter(None, _SENTENCES.split(line)):
        asks = False
        for part in _JOINTS.split(sentence):
            text = part[-LONGEST_CLAUSE:]
            asks = asks or bool(_ASKS.search(text)) or _lists_needs(text)
            yield Clause(text, asks)


def _lists_needs(text: str) -> bool:
    """A list within a sentence: "Two more things: your PIN and your ZIP code." """
    lead, colon, items = text.partition(": ")
    wants = _WANTS_LIST.search(f"{lead}:") and not _TELLS_LIST.search(lead.rpartition(", ")[2])
    return bool(colon and wants and not _STATES.search(items))


def _listed(lead: Clause, items: list[str]) -> Iterator[Clause]:
    """A list holds things to give, choices to pick from, or a summary of what is known."""
    asks = lead.asks or bool(_WANTS_LIST.search(lead.text))
    asks = asks and not _TELLS_LIST.search(lead.text.rpartition(", ")[2])
    choices = " or ".join(items) if _OFFERS_LIST.search(lead.text) else ""
    yield Clause(f"{lead.text} {choices}".strip()[:LONGEST_CLAUSE], lead.asks)
    for item in items:
        for clause in _cut(item):
            yield Clause(clause.text, clause.asks or (asks and not _FILLED.match(item)))
