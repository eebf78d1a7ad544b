"""The amounts, dates and numbers in a text, each matched whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

LIST_LENGTH = 3  # this many values in a row are a list, and a list tells none of them
MOST_IN_A_MESSAGE = 15

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})"
_VALUE = re.compile(
    rf"""(?<![\w.])(?=[\d$adfjmnosu])(?<!\w[-/])(?:  # the look ahead only saves time
        (?P<y1>\d{{4}})-(?P<m1>\d\d)-(?P<d1>\d\d)
      | (?P<m2>\d\d?)/(?P<d2>\d\d?)/(?P<y2>\d{{4}})
      | (?P<m3>{_MONTH})\ (?P<d3>\d\d?)(?:st|nd|rd|th)?(?:,?\ (?P<y3>\d{{4}}))?
      | (?P<d4>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?(?P<m4>{_MONTH})(?:,?\ (?P<y4>\d{{4}}))?
      | (?P<sign>\$\ ?|USD\ ?)?(?P<whole>{_DIGITS})(?:\.(?P<cents>\d\d?))?
        (?P<unit>\ ?(?:dollars?|USD)\b|\ ?%|\ percent\b)?(?:GB|Mbps)?
    )(?!\w|[.,/-]\d)""",
    re.I | re.X,
)
_LIST_MARK = re.compile(r"^\W{0,4}\d\d?[.)]\s", re.M)
# What may stand between the items of a list. A sum's result, after "=", is no such item.
_BETWEEN = re.compile(r"(?:[^\w=]|_|or\b|and\b|to\b|maybe\b|perhaps\b|days?\b){0,40}", re.I)
_DIGIT = re.compile(r"\d")
_ID = re.compile(r"\w+(?:-\w+)*")


@dataclass(frozen=True, slots=True)
class Mention:
    kind: str
    value: int | str  # cents; a whole number; a date as YYYY-MM-DD, or MM-DD if it has no year
    listed: bool = False

    def states(self, kind: str, value: int | str) -> bool:
        if self.kind == kind == "date":
            return str(value).endswith(str(self.value))
        return (self.kind, self.value) == (kind, value)


@lru_cache(64)  # each check of a conversation reads the same few messages
def mentions(text: str) -> tuple[Mention, ...]:
    if not _DIGIT.search(text):
        return ()
    text = _LIST_MARK.sub("", text)
    runs: list[list[tuple[str, int | str]]] = []
    end = 0
    for match in _VALUE.finditer(text):
        for kind, value in _values(match):
            joined = (
                runs and runs[-1][0][0] == kind and _BETWEEN.fullmatch(text, end, match.start())
            )
            if not joined:
                runs.append([])
            runs[-1].append((kind, value))
            end = match.end()
    kinds = [kind for kind, _ in {pair for run in runs for pair in run}]
    crowded = {kind for kind in set(kinds) if kinds.count(kind) > MOST_IN_A_MESSAGE}
    return tuple(
        Mention(kind, value, len(set(run)) >= LIST_LENGTH or kind in crowded)
        for run in runs
        for kind, value in run
    )


def says_id(text: str, value: str) -> bool:
    """Whether the text gives this id, and not merely a list of ids that look like it."""
    if value.upper() not in text.upper():
        return False
    words = {word.upper() for word in _ID.findall(text)}
    alike = [word for word in words if len(word) == len(value) and word[:2] == value[:2].upper()]
    return value.upper() in words and len(alike) < LIST_LENGTH


def contains(text: str, phrase: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.I) is not None


def _values(match: re.Match[str]) -> Iterator[tuple[str, int | str]]:
    for form in "" if match["whole"] else "1234":
        if month := match[f"m{form}"]:
            number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
            year = f"{match[f'y{form}']}-" if match[f"y{form}"] else ""
            yield "date", f"{year}{number:02}-{int(match[f'd{form}']):02}"
            return
    whole, unit = int(match["whole"].replace(",", "")), (match["unit"] or "").strip().lower()
    if unit in ("%", "percent"):
        return
    if match["sign"] or match["cents"] or unit:
        yield "money", whole * 100 + int((match["cents"] or "").ljust(2, "0"))
    else:
        yield "number", whole
