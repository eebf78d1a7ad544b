"""A user's own retriever, by import path."""

import inspect
import threading
from collections.abc import Iterator
from itertools import islice
from typing import Any

from tautau.errors import InputError, described
from tautau.files import import_named
from tautau.knowledge.ranking import Hit
from tautau.knowledge.waiting import wait
from tautau.models.keys import redact
from tautau.world.data import Json
from tautau.world.library import Library


class Own:
    """`name(documents, **options)` gives a function of (query, k), or an object with such a
    `search`. That gives ids, documents, or pairs of either with a score, best first."""

    def __init__(self, path: str, library: Library, options: Json) -> None:
        self._path, self._known, self._options = path, library.by_id, options
        self._lock = threading.Lock()  # its author may not have had threads in mind
        try:
            made = import_named(path)(list(library.documents), **options)
        except (Exception, SystemExit) as error:
            raise self._fault("cannot be loaded", error) from None
        self._search = getattr(made, "search", made)
        if not callable(self._search):
            raise InputError(f"The retriever {path} must give something with search(query, k).")

    def search(self, query: str, k: int) -> list[Hit]:
        try:
            with self._lock:
                found = self._search(query, k)
                found = wait(found) if inspect.iscoroutine(found) else found
                return list(self._hits(islice(found, k)))
        except (Exception, SystemExit) as error:
            raise self._fault("failed", error) from None

    def _hits(self, found: Iterator[Any]) -> Iterator[Hit]:
        for rank, item in enumerate(found, 1):
            named, score = item if isinstance(item, tuple | list) else (item, 1 / rank)
            if (name := getattr(named, "id", named)) not in self._known:
                raise LookupError(f"it gave {name!r:.80}, which is the id of no document")
            yield str(name), float(score)

    def _fault(self, what: str, error: BaseException) -> InputError:
        cause = redact(described(error), self._options)
        return InputError(f"The retriever {self._path} {what}: {cause}")
