"""Addresses and ids as people say them on the telephone, and back. This needs no extra."""

import re
from collections.abc import Collection

from tautau.speech.numbers import figures, spell

_MARKS = {"@": "at", ".": "dot", "_": "underscore", "-": "dash"}
_NAMED = {name: mark for mark, name in _MARKS.items()} | {"hyphen": "-"}
# An e-mail address, or a word with an underscore or with both letters and digits.
_CODE = re.compile(
    r"(?<![\w.$-])(?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|[^\W_]+(?:_[^\W_]+)+"
    r"|[A-Za-z]+-?\d[A-Za-z\d-]*(?<!-))"
)
_MARKUP = re.compile(r"[*#`|~]+|^\s*[-•]\s", re.M)
_SPELT = re.compile(r"(?<![\w'’$.])(?:[A-Z]|\d)(?:(?:, |[ -])(?:[A-Z]|\d)(?![\w'’%]|[.,]\d)){2,}")
_HYPHENED = re.compile(r"(?<![\w'’-])[a-z](?:-[a-z]\b){2,}(?: [a-z]\b)?(?:-(?=\d))?")
_WORD = r"[^\W_]{1,40}"
_JOIN = r",? (?:dot|underscore|dash|hyphen),? "
_ADDRESS = re.compile(
    rf"\b{_WORD}(?:(?:[._-]|,? (?=\d)){_WORD}){{0,8}}"
    rf"(?:,? at,? |@){_WORD}\.(?:com|org|net|edu|gov|io)\b",
    re.I,
)


def codes(text: str) -> list[str]:
    return _CODE.findall(text)


def sayable(text: str, spelt: Collection[str] = ()) -> str:
    """What a voice should read. The `spelt` codes go letter by letter."""
    text = _MARKUP.sub(" ", text.replace("[pause]", ","))
    return " ".join(_CODE.sub(lambda code: _said(code[0], code[0] in spelt), text).split())


def _said(code: str, by_letter: bool) -> str:
    name, at, host = code.partition("@")
    parts = []
    for part in re.findall(r"[^\W\d_]+|\d|[._-]", name):
        letters = part.isalpha() and (by_letter or part.isupper())
        parts.append(", ".join(part.upper()) + "," if letters else _MARKS.get(part) or spell(part))
    return " ".join(parts).rstrip(",") + (f", at {host.replace('.', ' dot ')}" if at else "")


def written(text: str) -> str:
    """ "j, o underscore 1, 2, 3 at mail dot com" as it would be typed. Numbers go into figures."""
    text = figures(text)
    for letters in (_SPELT, _HYPHENED):
        text = letters.sub(lambda run: re.sub(r"\W", "", run[0]), text)
    text = re.sub(rf"(?<=\w){_JOIN}(?=\w)", lambda m: _NAMED[m[0].strip(", ").lower()], text)
    return _ADDRESS.sub(lambda m: re.sub(r"[, ]", "", re.sub(r",? at,? ", "@", m[0])).lower(), text)
