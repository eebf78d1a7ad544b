"""From English to terms: stems, with one term for all the ways to say one thing."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

GAP = "..."  # in a phrase, stands for a few words: "send ... back"
_LONGEST_GAP = 4

_WORD = re.compile(r"\.\.\.|[a-z]+|\d+|%")
_NOT = re.compile(r"\b(?:can'?t|cannot|won't)|n't\b")
_CLITIC = re.compile(r"'(?:s|d|ll|re|ve|m)\b")
_CLAUSES = re.compile(r"[,;:?!]|(?<=\w\w)\.\s")
_ENDINGS = [
    (re.compile(ending), stump)
    for ending, stump in (
        (r"(?<=..)ie[sd]$", "y"),
        (r"(?<=[rt]ee)d$", ""),
        (r"(?<=..[^sui])s$", ""),
        (r"^(?=.{3,}(?:ing|ed)$)(.*[aeiouy].*)(?:ing|(?<!e)ed)$", r"\1"),
        (r"(?<=...)is(?=e?$|ation$)", "iz"),
        (r"(?<=....)(?:ation|(?<![eo])ate?|ment|[ai]ble|ly|(?<=ct)ion)$", ""),
        (r"(?<=...)e$", ""),
        (r"(?<=..)([^aeious])\1$", r"\1"),
    )
]
_ARTICLES = frozenset("a an the their your our my his her its".split())
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    is:be are:be was:be were:be been:be being:be am:be has:have had:have does:do did:do goes:go
    went:go going:go gone:go got:get gotten:get gave:give given:give took:take taken:take made:make
    paid:pay sent:send bought:buy sold:sell kept:keep told:tell said:say came:come held:hold
    spent:spend chose:choose chosen:choose broke:break broken:break flew:fly flown:fly stolen:steal
    stole:steal found:find saw:see seen:see shown:show fell:fall fallen:fall ran:run people:person
    children:child met:meet lent:lend withdrew:withdraw withdrawn:withdraw froze:freeze
    frozen:freeze using:use wore:wear
    """.split()
)
# Cut short, these would be taken for other words.
_WHOLE = frozenset("used opened shipping shipment statement department".split())


def words(text: str) -> list[str]:
    """The stems of a text in order, without its articles."""
    plain = unicodedata.normalize("NFKD", text.replace("’", "'").casefold())
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    plain = _CLITIC.sub("", _NOT.sub(" not", plain))
    return [_stem(word) for word in _WORD.findall(plain) if word not in _ARTICLES]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    """Takes off the commonest endings. Other kinship between words is a matter for synonyms."""
    word = _IRREGULAR.get(word, word)
    for ending, stump in _ENDINGS:
        if word not in _WHOLE:
            word = ending.sub(stump, word)
    return word


class Thesaurus:
    """Reads text by groups of synonyms, each one string: "fee, charge, extra cost".

    Of phrases that overlap, the longest wins. One that is in several groups gives the term of each.
    A word among `names` is a term of its own as well, be it ignored, a synonym or a number.
    """

    def __init__(self, groups: Iterable[str], ignored: str, names: Collection[str] = ()) -> None:
        self._ignored, self._names = frozenset(words(ignored)), names
        self._phrases: dict[str, dict[tuple[str, ...], list[str]]] = {}  # by their first word
        for group in groups:
            phrases = [phrase for text in group.split(",") if (phrase := tuple(words(text)))]
            for phrase in phrases:
                meanings = self._phrases.setdefault(phrase[0], {}).setdefault(phrase, [])
                if (term := " ".join(phrases[0])) not in meanings:
                    meanings.append(term)
        for name in names:
            if (meanings := self._phrases.get(name, {}).get((name,), [])) and name not in meanings:
                meanings.append(name)

    def terms(self, text: str) -> set[str]:
        return {term for mention in self.mentions(text) for term in mention}

    def mentions(self, text: str) -> set[tuple[str, ...]]:
        """For each word or phrase that means something, its terms."""
        return {terms for part in _CLAUSES.split(text) for terms in self._read(words(part))}

    def _read(self, stems: list[str]) -> Iterator[tuple[str, ...]]:
        found = [
            (places, meanings)
            for at, stem in enumerate(stems)
            for phrase, meanings in self._phrases.get(stem, {}).items()
            if (places := _find(phrase, stems, at))
        ]
        free = set(range(len(stems)))
        for places, meanings in sorted(found, key=lambda hit: _looseness(hit[0])):
            if free.issuperset(places):
                free.difference_update(places)
                yield tuple(meanings)
        for stem in (stems[at] for at in free):
            if stem in self._names or (stem.isalpha() and stem not in self._ignored):
                yield (stem,)


def _looseness(places: list[int]) -> tuple[int, int]:
    return -len(places), places[-1] - places[0]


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
