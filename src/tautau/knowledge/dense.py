"""Dense retrieval, and its hybrid with BM25."""

import re
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from tautau.errors import InputError
from tautau.knowledge.bm25 import Bm25
from tautau.knowledge.cache import Vectors, cached
from tautau.knowledge.ranking import Hit, best
from tautau.world.library import Document

PASSAGE_WORDS = 120
DENSE_SHARE = 0.9  # of a hybrid score


class Embedder(Protocol):
    identity: Any  # all that its vectors depend on
    reads_passages: bool  # it is too small to take in a whole document

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> Vectors: ...


def passages(text: str, most: int = PASSAGE_WORDS) -> list[str]:
    """Runs of whole lines, of at most so many words. There is at least one."""
    runs: list[list[str]] = [[]]
    for words in map(str.split, text.splitlines()):
        for start in range(0, len(words), most):
            if len(runs[-1]) + len(part := words[start : start + most]) > most:
                runs.append([])
            runs[-1] += part
    return [" ".join(run) for run in runs]


class Dense:
    """Cosine similarity. A small model reads passages, and a document scores as its best one."""

    def __init__(self, documents: Sequence[Document], embedder: Embedder) -> None:
        self._documents, self._embedder = documents, embedder
        parts = [
            [f"{d.title}\n{passage}" for passage in passages(d.content)]
            if embedder.reads_passages
            else [d.content or d.title]
            for d in documents
        ]
        self._starts = np.cumsum([0, *map(len, parts[:-1])])
        texts = [text for each in parts for text in each]
        self._vectors = cached([embedder.identity, texts], lambda: _unit(embedder.embed(texts)))

    def scores(self, query: str) -> Vectors:
        parts = passages(query) if self._embedder.reads_passages else [query]
        asked = _unit(self._embedder.embed(parts, queries=True))
        if asked.shape[1] != self._vectors.shape[1]:
            raise InputError(
                f"The embedding model now gives {asked.shape[1]} dimensions, and its index has "
                f"{self._vectors.shape[1]}. Delete the folder `indexes` in tautau's cache."
            )
        # A long query is about several things: its best passage counts, and so does its drift.
        by_part = np.maximum.reduceat(self._vectors @ asked.T, self._starts)
        scores: Vectors = (by_part.max(axis=1) + by_part.mean(axis=1)) / 2
        return scores

    def search(self, query: str, k: int) -> list[Hit]:
        return best(self._documents, self.scores(query).tolist(), k)


class Hybrid:
    """A weighted mean of two standard scores: the dense one, and BM25's on title and text."""

    def __init__(self, documents: Sequence[Document], embedder: Embedder) -> None:
        self._documents, self._dense = documents, Dense(documents, embedder)
        self._lexical = Bm25(documents, terms, lambda d: f"{d.title}\n{d.title}\n{d.content}")

    def search(self, query: str, k: int) -> list[Hit]:
        dense, lexical = self._dense.scores(query), self._lexical.scores(query)
        scores = DENSE_SHARE * standard(dense) + (1 - DENSE_SHARE) * standard(lexical)
        return best(self._documents, scores.tolist(), k)


def terms(text: str) -> list[str]:
    """Words without punctuation or a plural's s."""
    return [word.removesuffix("s") or word for word in re.findall(r"[^\W_]+", text.lower())]


def standard(scores: Sequence[float] | Vectors) -> Vectors:
    """In standard deviations from the mean, so that scores of any scale can be added."""
    values = np.asarray(scores, np.float32)
    scaled: Vectors = (values - values.mean()) / (values.std() or 1)
    return scaled


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.where(lengths, lengths, 1)).astype(np.float32)
