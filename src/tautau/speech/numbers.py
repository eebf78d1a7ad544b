"""Figures as an American says them, and spoken numbers as figures."""

import re
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = {"billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
_VALUES = dict(zip(_SMALL + _TENS, (*range(20), *range(20, 100, 10)), strict=True))
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_ORDINALS |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}

_FIGURE = re.compile(
    r"(?P<dollar>\$)?(?P<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(?P<part>\d+))?"
    r"(?P<unit>\s?%|(?:st|nd|rd|th)\b)?",
    re.ASCII,
)


def spell(text: str) -> str:
    """The text with its figures in words. A long run of digits is an id, said digit by digit."""

    def spelt(match: re.Match[str]) -> str:
        before, after = text[: match.start()][-1:], text[match.end() :][:1]
        return " " * before.isalnum() + _said(**match.groupdict("")) + " " * after.isalpha()

    return _FIGURE.sub(spelt, text)


def _said(dollar: str, whole: str, part: str, unit: str) -> str:
    digits = whole.replace(",", "")
    is_id = not (dollar or part or unit) and digits == whole and (len(whole) > 4 or whole[0] == "0")
    if is_id or len(digits) > 12:
        return _each(digits)
    number = int(digits)
    if dollar and len(part) <= 2:
        cents = int(part.ljust(2, "0"))
        parts = [_counted(number, "dollar")] * bool(number or not cents)
        return " and ".join(parts + [_counted(cents, "cent")] * bool(cents))
    said = _words(number) + (f" point {_each(part)}" if part else "")
    if dollar or "%" in unit:
        return f"{said} {'dollars' if dollar else 'percent'}"
    return re.sub(r"\w+$", lambda last: _ordinal(last[0]), said) if unit else said


def _ordinal(word: str) -> str:
    return _ORDINALS.get(word) or re.sub("y$", "ie", word) + "th"


def _each(digits: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in digits)


def _counted(number: int, unit: str) -> str:
    return f"{_words(number)} {unit}{'s' * (number != 1)}"


def _words(number: int) -> str:
    for name, size in _SCALES.items():
        if number >= size:
            rest = number % size
            return f"{_words(number // size)} {name}" + (f" {_words(rest)}" if rest else "")
    if number < 20:
        return _SMALL[number]
    return _TENS[number // 10 - 2] + (f"-{_SMALL[number % 10]}" if number % 10 else "")


_DIGIT = rf"(?:{'|'.join(_SMALL[:10])})\b"
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -]{_DIGIT})?|{'|'.join(_SMALL)})\b"
_TO_999 = rf"(?:(?:{_TO_99}|a) hundred\b(?:(?: and)? {_TO_99})?|{_TO_99})"
_LARGE = rf"(?:{_TO_999}|a) (?:thousand|million|billion)\b"
_WHOLE = rf"(?:{_LARGE}(?: {_LARGE})*(?:(?: and)? {_TO_999})?|{_TO_999})"
_SPOKEN = re.compile(rf"\b({_WHOLE})(?: point((?: {_DIGIT})+))?", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:the|this|that|no|any|each|every|which|new|other|another) $", re.I)
_UNIT = re.compile(r" (?:dollar|cent|percent|day|point)\b")
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"


def figures(text: str) -> str:
    """The text with its numbers as they are written: "$12.50", "15%", "30 days", "1,500"."""

    def figure(match: re.Match[str]) -> str:
        is_pronoun = match[0] == "one" and _PRONOUN.search(spoken[: match.start()][-12:])
        if is_pronoun and not _UNIT.match(spoken, match.end()):
            return match[0]
        part = "".join(str(_VALUES[word]) for word in (match[2] or "").lower().split())
        return f"{_value(match[1]):,}" + (f".{part}" if part else "")

    spoken = text
    text = _SPOKEN.sub(figure, spoken)
    text = re.sub(rf"({_NUMBER}) ?(?:%|per ?cent\b)", r"\1%", text)
    text = re.sub(rf"\$?({_NUMBER}) dollars?\b", r"$\1", text)
    return re.sub(r"(?:\$(\d+(?:,\d{3})*),?(?: and)? )?(?<![\d.,$])(\d\d?) cents?\b", _sum, text)


def _sum(match: re.Match[str]) -> str:
    return f"${Decimal((match[1] or '0').replace(',', '')) + Decimal(match[2]) / 100:,.2f}"


def _value(words: str) -> int:
    total = group = 0
    for word in re.split("[ -]", words.lower()):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        elif word != "and":
            group += 1 if word == "a" else _VALUES[word]
    return total + group
