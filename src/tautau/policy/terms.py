"""From English to terms: stems, with one term for all the ways to say one thing."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

GAP = "..."  # in a phrase, stands for a few words: "send ... back"
_LONGEST_GAP = 4

_WORD = re.compile(r"\.\.\.|[a-z]+|\d+|[%$]")
_NOT = re.compile(r"\b(?:can'?t|cannot|won't)|n't\b")
_CLITIC = re.compile(r"'(?:s|d|ll|re|ve|m)\b")
_ARTICLES = frozenset("a an the their your our my his her its".split())
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    is:be are:be was:be were:be been:be being:be am:be has:have had:have does:do did:do goes:go
    went:go gone:go got:get gotten:get gave:give given:give took:take taken:take made:make paid:pay
    sent:send bought:buy sold:sell kept:keep told:tell said:say came:come held:hold spent:spend
    chose:choose chosen:choose broke:break broken:break flew:fly flown:fly stolen:steal stole:steal
    found:find saw:see seen:see shown:show fell:fall fallen:fall ran:run people:person
    children:child met:meet lent:lend withdrew:withdraw withdrawn:withdraw froze:freeze
    frozen:freeze using:use
    """.split()
)
_WHOLE = frozenset("used opened status basis bonus plus this thing during shipping".split())


def words(text: str) -> list[str]:
    """The stems of a text in order, without its articles."""
    plain = unicodedata.normalize("NFKD", text.replace("’", "'").casefold())
    plain = _CLITIC.sub("", _NOT.sub(" not", "".join(c for c in plain if c.isascii() or c in "–—")))
    return [_stem(word) for word in _WORD.findall(plain) if word not in _ARTICLES]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    """Takes off inflections only. Other kinship between words is a matter for synonyms."""
    word = _IRREGULAR.get(word, word)
    if word in _WHOLE or len(word) < 4:
        return word
    word = re.sub(r"(?<=[a-z]{2})ie[sd]$", "y", word)
    word = re.sub(r"(?<![su])s$", "", word)
    if (cut := re.fullmatch(r"(.*[aeiouy].*?)(?:ing|(?<!e)ed)", word)) and len(cut[1]) > 2:
        word = cut[1]
    word = re.sub(r"(?<=[a-z]{2})is(?=e?$|ation$)", "iz", word)
    word = re.sub(r"(?<=[a-z]{3})e$", "", word)
    return re.sub(r"(?<=[a-z]{2})([^aeious])\1$", r"\1", word)


class Thesaurus:
    """Reads text by groups of synonyms, each one string: "fee, charge, extra cost".

    The longest phrase wins. One that is in several groups gives the term of each.
    """

    def __init__(self, groups: Iterable[str], ignored: str) -> None:
        self._ignored = frozenset(words(ignored))
        self._meanings: dict[tuple[str, ...], list[str]] = {}
        for group in groups:
            phrases = [tuple(words(phrase)) for phrase in group.split(",") if phrase.strip()]
            for phrase in phrases:
                self._meanings.setdefault(phrase, []).append(" ".join(phrases[0]))
        self._starting: dict[str, list[tuple[str, ...]]] = {}
        for phrase in sorted(self._meanings, key=lambda phrase: phrase.count(GAP) - len(phrase)):
            self._starting.setdefault(phrase[0], []).append(phrase)

    def terms(self, text: str) -> list[str]:
        """Each term of the text once, in order."""
        return list(dict.fromkeys(self._read(words(text))))

    def _read(self, stems: list[str]) -> Iterator[str]:
        taken: set[int] = set()
        for at, stem in enumerate(stems):
            if at in taken:
                continue
            for phrase in self._starting.get(stem, ()):
                if places := _find(phrase, stems, at):
                    taken.update(places)
                    yield from self._meanings[phrase]
                    break
            else:
                if stem not in self._ignored and stem[0].isalpha():
                    yield stem


def _find(phrase: tuple[str, ...], stems: list[str], at: int) -> list[int]:
    """The places of the phrase's words, if it starts at this one."""
    places, reach = [], 1
    for word in phrase:
        if word == GAP:
            reach += _LONGEST_GAP
            continue
        if word not in stems[at : at + reach]:
            return []
        at, reach = stems.index(word, at) + 1, 1
        places.append(at - 1)
    return places
