"""Telling whether a passage says something, when OCR, speech or a model has had a hand in it."""

import re
from decimal import Decimal
from difflib import SequenceMatcher
from functools import lru_cache

ENOUGH = 0.7  # of a sentence's words, for a passage to be that sentence
STEM = 5  # letters
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_SPELLED = (
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty"
    r"|fifty|sixty|seventy|eighty|ninety|hundred|thousand)"
)
_UNIT = r"%|percent|(?:business |calendar |working )?(?:day|week|month|year|hour|dollar|cent)s?\b"
_AMOUNT = re.compile(rf"\$ ?({_NUMBER})|({_NUMBER}|{_SPELLED})[ -]?({_UNIT})", re.IGNORECASE)
_RULING = re.compile(
    r"\b(must|never|not (?:allowed|permitted)|prohibited|forbidden|entitled|waive[ds]?|no longer"
    r"|free of charge|our policy|(?:is|are) required)\b",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:no|not|never|nothing|none|nobody|cannot|without)\b|n['’]t\b", re.I)


def squashed(text: str) -> str:
    """Letters and digits alone, since OCR drops spaces and recognisers choose their own stops."""
    return re.sub(r"[\W_]+", "", text.lower())


def amounts(text: str) -> set[str]:
    """Each sum, percentage and period, in one spelling."""
    found = set()
    for money, number, unit in _AMOUNT.findall(text):
        unit = unit.lower().replace("percent", "%").split(" ")[-1].removesuffix("s")
        found.add(f"${_number(money)}" if money else f"{_number(number)} {unit}")
    return found


def figures(text: str) -> set[str]:
    return amounts(text) | set(map(_number, re.findall(_NUMBER, text)))


def _number(text: str) -> str:
    return f"{Decimal(text.replace(',', '')).normalize():f}" if text[0].isdigit() else text.lower()


@lru_cache(maxsize=2**15)
def stems(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_]+", text.lower())
    return frozenset(word[:STEM] for word in words if len(word) > 3) or frozenset(words)


def coverage(sentence: str, squashed_passage: str) -> float:
    wanted = stems(sentence)
    return sum(stem in squashed_passage for stem in wanted) / len(wanted) if wanted else 1.0


def likeness(phrase: str, squashed_passage: str) -> float:
    """How much of the phrase stands, in order and in one place, in the passage."""
    phrase = squashed(phrase)
    if phrase in squashed_passage:
        return 1.0
    at, within, _ = SequenceMatcher(None, squashed_passage, phrase, False).find_longest_match()
    start = max(0, at - within)
    return SequenceMatcher(None, squashed_passage[start : start + len(phrase)], phrase).ratio()


def ruling(text: str) -> str | None:
    """A word with which people lay down rules."""
    found = _RULING.search(text)
    return found[0] if found else None


def negations(text: str) -> int:
    return len(_NEGATION.findall(text))
