"""Whom a retriever's model calls are charged to."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tautau.world.transcript import Usage

ROLE = "retrieval"
_spent: ContextVar[list[Usage]] = ContextVar("spent")


@contextmanager
def metered(usage: list[Usage]) -> Iterator[None]:
    """Retrievers are shared, so each call is charged to whoever is searching."""
    token = _spent.set(usage)
    try:
        yield
    finally:
        _spent.reset(token)


def charge(usage: Usage) -> None:
    _spent.get([]).append(usage)
