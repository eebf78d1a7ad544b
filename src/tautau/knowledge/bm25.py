"""Okapi BM25 with the official constants. Libraries for it lack the floor on idf, or are slow."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from tautau.knowledge.ranking import Hit, best
from tautau.world.library import Document

K1, B = 1.5, 0.75
EPSILON = 0.25  # a word in over half of the documents weighs this share of the mean idf


class Bm25:
    def __init__(
        self,
        documents: Sequence[Document],
        terms: Callable[[str], list[str]] = lambda text: text.lower().split(),
        text: Callable[[Document], str] = lambda document: document.content,
    ) -> None:
        """The defaults are the official ones: no title, and punctuation is part of a word."""
        self._documents, self._terms = documents, terms
        counts = [Counter(terms(text(document))) for document in documents]
        mean_length = sum(count.total() for count in counts) / len(counts) or 1
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for place, count in enumerate(counts):
            damping = K1 * (1 - B + B * count.total() / mean_length)
            for term, times in count.items():
                weight = times * (K1 + 1) / (times + damping)
                self._postings.setdefault(term, []).append((place, weight))
        idf = {
            term: math.log(len(counts) - len(places) + 0.5) - math.log(len(places) + 0.5)
            for term, places in self._postings.items()
        }
        floor = EPSILON * (sum(idf.values()) / (len(idf) or 1))
        self._idf = {term: floor if value < 0 else value for term, value in idf.items()}

    def scores(self, query: str) -> list[float]:
        scores = [0.0] * len(self._documents)
        for term in self._terms(query):
            for place, weight in self._postings.get(term, ()):
                scores[place] += self._idf[term] * weight
        return scores

    def search(self, query: str, k: int) -> list[Hit]:
        return best(self._documents, self.scores(query), k)
