"""Whether an agent was shown a document. It goes by the text, so it holds for any tool."""

from collections import Counter
from collections.abc import Sequence

from tautau.world.library import Document
from tautau.world.messages import Message

ENOUGH = 0.5  # of a document's own lines, by length


class Sightings:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._holders = Counter(line for document in documents for line in _lines(document))

    def of(
        self, documents: Sequence[Document], policy: str, messages: Sequence[Message]
    ) -> dict[str, bool]:
        results = (m.text for m in messages if m.by == "agent" and m.answers is not None)
        shown = "\n".join((policy, *results))
        return {document.id: self._is_in(document, shown) for document in documents}

    def _is_in(self, document: Document, shown: str) -> bool:
        """Lines that look-alike documents share prove nothing, so they are left out."""
        if document.content in shown:
            return True
        own = [line for line in _lines(document) if self._holders[line] == 1]
        found = sum(len(line) for line in own if line in shown)
        return found > 0 and found >= ENOUGH * sum(map(len, own))


def _lines(document: Document) -> set[str]:
    return {line.strip() for line in document.content.splitlines()} - {""}
