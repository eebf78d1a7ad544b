"""A domain's documents, and which of them each task needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from tautau.world.messages import Message
from tautau.world.tasks import Task
from tautau.world.transcript import Usage


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    title: str
    content: str


@dataclass(frozen=True)
class Library:
    documents: Sequence[Document]  # their order settles ties in a search
    names: Callable[[Task], Sequence[str]]  # the titles or ids of the documents that a task needs
    brief: str  # the policy of an agent that must look the documents up
    # The domain's own policy for a way of reading them, by the name of its template.
    template: Callable[[str], str] | None = None

    @cached_property
    def by_id(self) -> Mapping[str, Document]:
        return {document.id: document for document in self.documents}

    def required(self, task: Task) -> list[Document]:
        """A name that is no document's is passed over."""
        return [self._by_name[name] for name in self.names(task) if name in self._by_name]

    @cached_property
    def _by_name(self) -> Mapping[str, Document]:
        return {**self.by_id, **{document.title: document for document in self.documents}}


class Retrieval(Protocol):
    """The way in which an agent gets at a library."""

    name: str
    plain_policy: str  # the domain's before this rewrote it, so that no retrieval alters a digest

    def policy_for(self, task: Task) -> str: ...

    def prepare(self, offline: bool = False) -> list[Usage]:
        """Build what the tools need, and say what that cost. Raises InputError."""

    def seen(self, task: Task, messages: Sequence[Message]) -> dict[str, bool]:
        """For each document that the task needs, whether the agent was shown it."""
