"""Which fact a freely worded question asks about, by retrieval alone."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tautau.policy import english
from tautau.policy.business import Business
from tautau.policy.facts import Fact
from tautau.policy.rules import Rulebook
from tautau.policy.terms import Thesaurus

_LISTING = re.compile(r"\b(?:all|every|list)\b.*\b(?:rules?|polic(?:y|ies)|facts?)\b", re.I)


@dataclass(frozen=True)
class Glossary:
    """What a business adds to its facts' statements, so that questions find them."""

    synonyms: Sequence[str] = ()  # each a group: "parcel, package, box"
    questions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by fact id


class Matcher:
    def __init__(self, rulebook: Rulebook, glossary: Glossary | None = None) -> None:
        glossary = glossary or Glossary()
        self._terms = Thesaurus([*english.SYNONYMS, *glossary.synonyms], english.IGNORED).terms
        self._index: dict[str, dict[str, float]] = defaultdict(dict)
        for section in rulebook.sections:
            for fact in section.facts:
                texts = [f"{section.title} {fact.id}", _wordings(fact)]
                texts += glossary.questions.get(fact.id, ())
                for term, n in Counter(t for text in texts for t in self._terms(text)).items():
                    self._index[term][fact.id] = n / len(texts)
        self._size = len(rulebook.facts)

    def match(self, question: str) -> str | None:
        """The id of the one fact that the question asks about, if there is one."""
        if _LISTING.search(question):
            return None
        scores: dict[str, float] = defaultdict(float)
        whole = 0.0
        for term in self._terms(question):
            shares = self._index.get(term, {})
            weight = math.log(1 + self._size / max(len(shares), 1))
            whole += weight
            for fact, share in shares.items():
                scores[fact] += weight * math.sqrt(share)
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] > max(4, whole / 3) else None


def matcher_for(business: Business) -> Matcher:
    return Matcher(business.rulebook)


def _wordings(fact: Fact[Any]) -> str:
    """All that the fact could say at any seed."""
    if fact.kind.grain:
        return fact.template.format(english.ASKS_FOR.get(fact.kind.name, ""))
    return " ".join(fact.statement(value) for value in fact.kind.values)
