"""How a scripted customer makes out what an agent is asking for."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tautau.dialogue import phrases
from tautau.dialogue.clauses import Clause, clauses
from tautau.world.messages import Message
from tautau.world.script import CONSENT, NEXT, Detail, Phrasebook

WISH = "wish"  # "How can I help?"

LOOSELY = "|(?P<loosely>"
"""A detail's cues may end with this group: words that mean the detail only in a request that has
it, and in a part of a question that asks for nothing else."""

_LOOK_BACK = 4  # clauses that "it" or "which" may refer to
_PARTS = re.compile(r"\b(?:and|plus|as well as|(?:along|together) with) |, (?=wh|how|the |your )")
_SET_ASIDE = phrases.any_of(  # what "it" cannot refer to
    r"^\W*(?:thank|got\b|noted|I(?:'ve| have) (?:got|noted)).*", r"\b(?:don't|won't|no) need[^,]*"
)
_ASKING_WORDS = frozenset("what which where why how".split())  # these only break a tie
_EMPTY_WORDS = frozenset("the you your are for has and would should that this with other".split())


def asked_for(message: Message, phrasebook: Phrasebook, own: Collection[str] = ()) -> list[str]:
    """The names of what the message asks for: details, consent, the next request or the wish.

    `own` names the details that the request at hand has to give, which settle what a loose
    question means.
    """
    named = (message.data or {}).get("ask") or []
    if known := [name for name in named if name in phrasebook.details or name in (CONSENT, NEXT)]:
        return list(dict.fromkeys(known))
    heard = _heard(message.text, tuple(phrasebook.details.values()), tuple(own))
    return [name for name in (*phrasebook.details, CONSENT, NEXT, WISH) if name in heard]


@lru_cache(512)  # an agent asks the same questions in conversation after conversation
def _heard(text: str, details: tuple[Detail, ...], own: tuple[str, ...]) -> frozenset[str]:
    return frozenset(_Listener(details, own).hear(clauses(text)))


@dataclass(frozen=True)
class _Listener:
    details: Sequence[Detail]
    own: Collection[str]

    def hear(self, message: Sequence[Clause]) -> set[str]:
        plain = {at: self._plainly(clause.core) for at, clause in enumerate(message) if clause.asks}
        heard = {name for names in plain.values() for name in names}
        for at in plain:
            clause, text = message[at], message[at].core
            if not heard:
                before = [part.text for part in message[max(at - _LOOK_BACK, 0) : at]]
                heard.update(self._a_move(clause, before) or self._a_detail(clause, before))
            if heard and not (text.endswith(":") or heard & {CONSENT, NEXT, WISH}):
                # Each part of "the item and the size" asks for something of its own.
                heard.update(name for part in _PARTS.split(text) for name in self._of_part(part))
        if not heard and self.own:
            # While details are due, an agent that brings one up is most likely asking for it.
            heard = {name for clause in message if clause.hints for name in self._cued(clause.core)}
        return heard

    def _plainly(self, text: str) -> list[str]:
        """What a clause asks for by itself."""
        details = self._cued(text)
        choice = phrases.CHOICE.search(text) or (details and " or " in text)
        yes_or_no = not phrases.OPEN.search(text)
        if yes_or_no and phrases.GO_AHEAD.search(text):
            return [CONSENT, *(details if choice else ())]
        if phrases.NEXT.search(text) and not (details and choice):
            return [NEXT]
        if phrases.MORE_HELP.search(text) and not details:
            return [NEXT]
        if yes_or_no and not choice and phrases.OFFER.search(text):
            # "Would you like insurance?" asks for a detail, if that one is still due.
            return [name for name in details if name in self.own] or [CONSENT]
        if details:
            return details
        if phrases.WISH.search(text):
            return [WISH]
        return [CONSENT] if yes_or_no and phrases.CONFIRM.search(text) else []

    def _a_move(self, clause: Clause, before: Sequence[str]) -> list[str]:
        """Consent or the next request, where only the news before the question shows which."""
        text, news = clause.core, " ".join([*before, clause.text])
        if phrases.PAUSE.search(text):
            return []
        if phrases.MORE.search(text) and not (self._cued(text) or self._loosely(text)):
            return [] if _after_setback(before) else [NEXT]
        if _offers_choice(text, before):
            return []
        if phrases.TAG.fullmatch(text) and before and phrases.ON_CONDITION.search(before[-1]):
            return [CONSENT]
        pending = phrases.PENDING.search(news) or not phrases.OVER.search(news)
        quoted = pending and phrases.AMOUNT.search(news)
        proposed = phrases.PROPOSAL.search(" ".join(before[-1:])) and phrases.REFERS_BACK.search(
            text
        )
        return [CONSENT] if (quoted or proposed) and phrases.AFTER_A_QUOTE.search(text) else []

    def _a_detail(self, clause: Clause, before: Sequence[str]) -> list[str]:
        """What a question means that says too little: "That is not right. Could you check it?" """
        text = clause.core
        if phrases.PAUSE.search(text):
            return []
        earlier = [_SET_ASIDE.sub("", said).rstrip(".!") for said in before]
        is_open, setback = phrases.OPEN.search(text), _after_setback(before)
        choice = _offers_choice(text, earlier)
        passages = [clause.text]
        if is_open or setback or phrases.REFERS_BACK.search(text):
            passages += [" ".join([*earlier[-1:], text]), " ".join([" or ".join(earlier), text])]
        for read in (self._cued, self._loosely, self._likeliest):
            for passage in passages:
                if names := read(passage):
                    return names
        # Failing all that, it asks for the only detail that it could be asking for. A request
        # begins with the detail that is looked up, which an agent names unless asking again.
        own = [d for d in self.details if d.name in self.own]
        if phrases.NAMES_A_THING.search(text) or not (setback or is_open or choice):
            return []
        if setback:
            return [d.name for d in own[:1]]
        own = [d for d in own if not isinstance(d.says, str)] or own[1:] or own
        return [own[0].name] if len(own) == 1 else []

    def _of_part(self, part: str) -> list[str]:
        """The request's own details that a part of a question asks for."""
        names = self._cued(part) or self._loosely(part)
        if not names and phrases.OPEN.search(part):
            names = self._likeliest(part)
        return [name for name in names if name in self.own]

    def _cued(self, text: str) -> list[str]:
        """Where the cues of several details find the same words, the request's own detail wins."""
        firm = {d.name: re.search(d.cues.partition(LOOSELY)[0], text, re.I) for d in self.details}
        names = []
        for name, hit in firm.items():
            if hit and name in self.own:
                names.append(name)
            elif hit:
                names += [own for own, at in self._own_hits(text) if _covers(at, hit)] or [name]
        return names

    def _own_hits(self, text: str) -> list[tuple[str, re.Match[str]]]:
        own = (detail for detail in self.details if detail.name in self.own)
        return [(d.name, hit) for d in own for hit in re.finditer(d.cues, text, re.I)]

    def _loosely(self, text: str) -> list[str]:
        return [name for name, _ in self._own_hits(text)]

    def _likeliest(self, text: str) -> list[str]:
        """The one detail of the request, if any, whose own wording is most like the text."""
        said = _stems(text)
        shared = {d.name: _stems(_wording(d)) & said for d in self.details if d.name in self.own}
        spread = Counter(stem for stems in shared.values() for stem in stems)
        scores = {
            name: (math.fsum(1 / spread[s] for s in stems - _ASKING_WORDS), len(stems))
            for name, stems in shared.items()
        }
        names = [name for name, score in scores.items() if score == max(scores.values())]
        return names if len(names) == 1 and shared[names[0]] - _ASKING_WORDS else []


def _offers_choice(text: str, before: Sequence[str]) -> bool:
    """An open question may pick among what came just before it: "Red or blue. Which?" """
    options = before[-1:] if phrases.OPEN.search(text) or phrases.YOUR_PICK.search(text) else []
    return bool(phrases.CHOICE.search(" ".join([*options, text])))


def _after_setback(before: Sequence[str]) -> bool:
    return any(map(phrases.SETBACK.search, before[-2:]))


def _covers(one: re.Match[str], other: re.Match[str]) -> bool:
    """Whether it has more than half of the other's text."""
    return 2 * (min(one.end(), other.end()) - max(one.start(), other.start())) > len(other[0])


def _wording(detail: Detail) -> str:
    choices = () if isinstance(detail.says, str) else detail.says
    return " ".join([detail.name, detail.about, detail.question, *choices])


def _stems(text: str) -> set[str]:
    words = re.findall(r"[a-z]{3,}", phrases.LIKING.sub("like", text.lower()))
    return {word.removesuffix("s")[:5] for word in words if word not in _EMPTY_WORDS}
