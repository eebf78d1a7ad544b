"""Speech that waits to be played. Its words come out only as its sound does."""

import re
from collections import deque
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from tautau.speech.numbers import spell
from tautau.speech.spelling import sayable
from tautau.voice.sound import Samples, quiet

LETTERS_A_SECOND = 16  # brisk: the most that is let out of an utterance that is still arriving
_WORD = re.compile(r"\s*\S+")


@dataclass
class Utterance:
    name: str
    text: str = ""
    length: int = 0  # samples
    played: int = 0
    told: int = 0  # characters
    is_whole: bool = False
    is_cut: bool = False
    sound: deque[Samples] = field(default_factory=deque)
    _words: list[tuple[int, int]] = field(default_factory=list)  # where each ends; letters so far

    def due(self, rate: int) -> str:
        """The words that have now been played to their end. Half of "$15.50" is not "$15"."""
        letters = self._letters()
        reached = letters * self.played / self.length if self.length else 0.0
        if not self.is_whole:
            reached = min(reached, LETTERS_A_SECOND * self.played / rate)
        before = self.told
        self.told = max((end for end, upto in self._words if upto <= reached), default=before)
        self.told = max(self.told, before)
        return self.text[before : self.told]

    def _letters(self) -> int:
        end, letters = self._words[-1] if self._words else (0, 0)
        for word in _WORD.finditer(self.text, end):
            if self.is_whole or word.end() < len(self.text):
                letters += len(spell(sayable(word[0][:200]))) + 1
                self._words.append((word.end(), letters))
        return letters


class Playback:
    def __init__(self, rate: int) -> None:
        self._rate, self._numbers = rate, count()
        self._known: dict[str, Utterance] = {}
        self._queue: deque[Utterance] = deque()

    @property
    def waiting(self) -> int:
        """Samples."""
        return sum(each.length - each.played for each in self._queue)

    def say(self, text: str, sound: Samples) -> None:
        self.add(f"whole-{next(self._numbers)}", text, sound, last=True)

    def add(
        self, name: str, text: str = "", sound: Samples | None = None, last: bool = False
    ) -> None:
        """More of an utterance, whose sound and words may come in any order."""
        utterance = self._known.setdefault(name, Utterance(name))
        if utterance.is_cut:
            return
        utterance.text += text
        utterance.is_whole |= last
        if sound is not None and len(sound):
            utterance.sound.append(sound)
            utterance.length += len(sound)
        if not any(each is utterance for each in self._queue):
            self._queue.append(utterance)

    def finish(self) -> None:
        """No more is coming of what is here."""
        for utterance in self._queue:
            utterance.is_whole = True

    def take(self, wanted: int) -> tuple[Samples, str]:
        """Up to so many samples, and the words that they complete."""
        pieces, words = [quiet(0)], ""
        while self._queue:
            first = self._queue[0]
            while first.sound and wanted:
                piece = first.sound.popleft()
                if len(piece) > wanted:
                    first.sound.appendleft(piece[wanted:])
                pieces.append(piece := piece[:wanted])
                wanted, first.played = wanted - len(piece), first.played + len(piece)
            first.is_whole |= not first.sound and any(u.sound for u in self._queue)
            gap, due = " " * (not first.told), first.due(self._rate)
            words += gap + due.lstrip() if gap and due else due
            if first.sound or not first.is_whole:
                break
            self._queue.popleft()
        return np.concatenate(pieces), words

    def clear(self) -> list[Utterance]:
        """Throws away what is unplayed, and gives the utterances that it belonged to."""
        self.finish()
        cut, self._queue = list(self._queue), deque()
        for utterance in cut:
            utterance.is_cut = True
            utterance.sound.clear()
        return cut
