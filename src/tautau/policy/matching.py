"""Which fact a freely worded question asks about, by retrieval alone.

Each fact is described several times over: by its id, by its statement and by any sample questions.
A question gains for each term that it shares with those, and loses for each term that they agree on
and it lacks. The loss is what keeps "the monthly fee" from "the monthly fee for students".
"""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tautau.policy import english
from tautau.policy.business import Business
from tautau.policy.description import plain, read_description
from tautau.policy.facts import Fact, Section
from tautau.policy.glossary import Glossary, glossary_of
from tautau.policy.rules import Rulebook
from tautau.policy.terms import Thesaurus, words

LONGEST = 1_000  # characters; anything longer is not one question

# Shares of a term's weight.
_RARELY_SAID = 0.4  # gained when only one description in very many has it
_NEARBY = 0.35  # gained when only the fact's section has it
_LACKED = 0.55  # lost when every description has it and the question does not
_UNKNOWN = 0.1  # lost when no fact has it

# In units of the weight of a term that one fact alone has.
_ENOUGH = 0.42  # the least score that finds a fact
_CLEAR = 0.12  # the least lead over a fact that has every term that the best one has

_KEY = 0.7  # a term is the subject of a fact when this share of its descriptions have it
_FEW_STRAYS, _MANY_STRAYS = 1, 7  # other facts' subjects in one question
_WORDS_PER_STRAY = 4  # between those bounds, a question with fewer is stuffed

_LISTING = re.compile(english.LISTING, re.I)
_FRAME = frozenset(
    "a about an any are can could current do does for have i is it know me need of on our please "
    "policy rule s tell the there to we what whats you your".split()
)


@dataclass(frozen=True)
class _Profile:
    shares: Mapping[str, float]  # for each term, the share of the fact's descriptions that have it
    nearby: Mapping[str, float]  # how much each term belongs to the fact's section


class Matcher:
    """It sees every value that a fact can take and never the true one, so it suits any seed."""

    def __init__(
        self,
        rulebook: Rulebook,
        glossary: Glossary | None = None,
        names: Mapping[str, str] | None = None,
    ) -> None:
        """`names` has each fact's id under the name by which the evidence refers to it."""
        self._names = {
            _gist(name): (fact, len(name.split()) > 3) for name, fact in (names or {}).items()
        }
        self._glossary = glossary = glossary or Glossary()
        self._thesaurus = _thesaurus(rulebook.facts, glossary)
        self._profiles = dict(pair for part in rulebook.sections for pair in self._profile(part))
        self._holders: dict[str, list[str]] = defaultdict(list)
        self._subjects: set[str] = set()
        for name, profile in self._profiles.items():
            for term, share in profile.shares.items():
                self._holders[term].append(name)
                if share >= _KEY:
                    self._subjects.add(term)
        size = len(self._profiles)
        self._weights = {
            term: math.log(1 + size / len(holders)) / math.log(1 + size)
            for term, holders in self._holders.items()
        }

    def match(self, question: str) -> str | None:
        """The id of the one fact that the question asks about.

        None if it is vague, stuffed with keywords, about nothing here, or a request to list rules.
        """
        if len(question) > LONGEST or _LISTING.search(" ".join(question.split())):
            return None
        if named := self.named(question):
            return named
        mentions = self._thesaurus.mentions(question)
        terms = {term for mention in mentions for term in mention}
        candidates = {name for term in terms for name in self._holders.get(term, ())}
        ranked = heapq.nlargest(5, ((self._score(name, terms), name) for name in candidates))
        if not ranked or ranked[0][0] < _ENOUGH:
            return None
        (score, best), *rivals = ranked
        evidence = terms & self._profiles[best].shares.keys()
        # One word names a subject, and seldom a fact.
        lead = _ENOUGH if any(map(evidence.issubset, mentions)) else _CLEAR
        for rival_score, rival in rivals:
            if score - rival_score < lead and evidence <= self._profiles[rival].shares.keys():
                return None
        strays = [m for m in mentions if evidence.isdisjoint(m) and self._subjects.intersection(m)]
        return None if _stuffed(len(strays), len(words(question))) else best

    def named(self, question: str) -> str | None:
        """The fact whose subject the question names, if it does little more. The evidence sends
        builders to the client with these names, so each must work."""
        asked = _gist(question)
        if not (name := max((name for name in self._names if name in asked), key=len, default="")):
            return None
        fact, is_long = self._names[name]
        # What else it says may narrow it to another fact. A long name can bear one word.
        return fact if len(self._thesaurus.terms(asked.replace(name, " "))) <= is_long else None

    def _profile(self, section: Section) -> Iterator[tuple[str, _Profile]]:
        terms = self._thesaurus.terms
        shares = {}
        for fact in section.facts:
            # A statement leaves unsaid what its heading has made plain.
            described = [terms(fact.id), terms(_wordings(fact)) | terms(fact.id.split(".")[0])]
            described += map(terms, self._glossary.questions.get(fact.id, ()))
            counts = Counter(term for description in described for term in description)
            shares[fact.id] = {term: n / len(described) for term, n in counts.items()}
        counts = Counter(term for own in shares.values() for term in own)
        nearby = {term: math.sqrt(n / len(shares)) for term, n in counts.items()}
        nearby |= {term: max(0.5, nearby.get(term, 0)) for term in terms(section.standing)}
        nearby |= dict.fromkeys(terms(section.title), 1.0)
        return ((name, _Profile(own, nearby)) for name, own in shares.items())

    def _score(self, name: str, terms: set[str]) -> float:
        profile, weights = self._profiles[name], self._weights
        parts = [
            weights[term]
            * (_RARELY_SAID + (1 - _RARELY_SAID) * share if term in terms else -_LACKED * share**2)
            for term, share in profile.shares.items()
        ]
        parts += [
            weights[term] * _NEARBY * profile.nearby.get(term, 0) if term in weights else -_UNKNOWN
            for term in terms - profile.shares.keys()
        ]
        return math.fsum(parts)  # exact, so the order of a set cannot tip a tie


def matcher_for(business: Business) -> Matcher:
    names = {subject_of(business, name): name for name in business.rulebook.facts}
    return Matcher(business.rulebook, glossary_of(business), names)


def subject_of(business: Business, name: str) -> str:
    """What staff call a fact, which says nothing of its value."""
    if folder := business.description:
        return read_description(folder).telling(business.rulebook.facts[name]).subject
    return "rule on " + name.replace(".", ": ").replace("_", " ")


def _gist(text: str) -> str:
    """Its words without those that only frame a question, and with a space at each end."""
    return f" {' '.join(word for word in plain(text).split() if word not in _FRAME)} "


def _stuffed(strays: int, length: int) -> bool:
    return strays >= _MANY_STRAYS or (strays > _FEW_STRAYS and strays * _WORDS_PER_STRAY > length)


def _thesaurus(ids: Collection[str], glossary: Glossary) -> Thesaurus:
    """It keeps apart what the ids do: "basic" and "standard" fares, or plans of 5 and 10 GB."""
    groups, ignored = [*english.SYNONYMS, *glossary.synonyms], english.GRAMMAR + english.FILLER
    names = set(words(" ".join(ids))) & set(words(english.FILLER))
    terms = Thesaurus(groups, ignored, names).terms
    alike = defaultdict(list)
    for name in ids:
        alike[frozenset(terms(name))].append(set(words(name)))
    for first, *others in alike.values():
        names.update(*(first ^ other for other in others))
    return Thesaurus(groups, ignored, names)


def _wordings(fact: Fact[Any]) -> str:
    """All that the fact could say at any seed."""
    if fact.kind.grain:
        return fact.template.format(english.ASKS_FOR.get(fact.kind.name, ""))
    return " ".join(fact.statement(value) for value in fact.kind.values)
