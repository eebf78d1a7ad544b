"""A second model reads the first hits, and orders them anew."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from tautau.knowledge.dense import passages, standard, terms
from tautau.knowledge.ranking import Hit, Retriever
from tautau.world.library import Document

RATER_SHARE = 0.3  # of the score, where a small cross-encoder is blended with the first retriever


class Rater(Protocol):
    def rate(self, query: str, texts: Sequence[str]) -> list[float]: ...


@dataclass(frozen=True)
class Reranked:
    first: Retriever
    documents: Mapping[str, Document]
    rater: Rater
    candidates: int | None  # None for as many as are asked for
    minimum: float | None
    # A small model reads one passage of each hit, and its rating only adjusts the first score.
    is_small: bool = False

    def search(self, query: str, k: int) -> list[Hit]:
        if not (hits := self.first.search(query, max(k, self.candidates or k))):
            return []
        found = [self.documents[name] for name, _ in hits]
        texts = [_extract(d, query) if self.is_small else d.content for d in found]
        scores = ratings = self.rater.rate(query, texts)
        if self.is_small:
            before = standard([score for _, score in hits])
            scores = (RATER_SHARE * standard(ratings) + (1 - RATER_SHARE) * before).tolist()
        kept = [
            (document.id, score)
            for document, rating, score in zip(found, ratings, scores, strict=True)
            if self.minimum is None or rating >= self.minimum
        ]
        return sorted(kept, key=lambda hit: hit[1], reverse=True)[:k]


def _extract(document: Document, query: str) -> str:
    """The title, and the passage that shares the most words with the query."""
    asked = set(terms(query))
    passage = max(passages(document.content), key=lambda text: len(asked & set(terms(text))))
    return f"{document.title}\n{passage}"
