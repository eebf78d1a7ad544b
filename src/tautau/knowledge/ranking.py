"""What every retriever offers."""

from collections.abc import Sequence
from typing import Protocol

from tautau.world.library import Document

Hit = tuple[str, float]  # a document's id, and its score


class Retriever(Protocol):
    def search(self, query: str, k: int) -> list[Hit]:
        """At most k hits, best first. Several threads may search at once."""


def best(documents: Sequence[Document], scores: Sequence[float], k: int) -> list[Hit]:
    """Of equal scores the earlier document comes first."""
    places = sorted(range(len(documents)), key=scores.__getitem__, reverse=True)
    return [(documents[place].id, float(scores[place])) for place in places[:k]]
