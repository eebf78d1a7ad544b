"""A business's handbook as a library: a document for each section, or for each of its topics."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tautau.policy.facts import Fact
from tautau.policy.manuals import desk_guide
from tautau.policy.rules import Rulebook
from tautau.world.library import Document, Library
from tautau.world.tasks import Task

MOST_FACTS = 12  # in a document
FEWEST_FACTS = 2  # that make a topic of their own
Topic = tuple[tuple[str, ...], Sequence[Fact[Any]]]


def library(company: str, rulebook: Rulebook, values: Mapping[str, Any]) -> Library:
    """A task needs the documents that state the facts on which it rests, and those with the
    standing text of their sections and of any section that governs its requests."""
    documents: list[Document] = []
    homes: dict[str, list[str]] = {}  # by fact
    governing: dict[str, list[str]] = defaultdict(list)  # by intent
    for section in rulebook.sections:
        topics = list(_topics(section.facts))
        if section.standing.strip() and (not topics or topics[0][0]):
            topics.insert(0, ((), ()))
        opening = [_name(len(documents))] * bool(section.standing.strip())
        for intent in section.governs:
            governing[intent] += opening
        for place, (path, facts) in enumerate(topics):
            name = _name(len(documents))
            about = ", ".join(part.replace("_", " ") for part in path)
            rules = "\n".join(f"- {fact.statement(values[fact.id])}" for fact in facts)
            content = f"{section.standing.strip() * (not place)}\n\n{rules}".strip()
            documents.append(Document(name, section.title + f": {about}" * bool(about), content))
            homes |= {fact.id: [*opening, name] for fact in facts}

    def needed(task: Task) -> list[str]:
        requests = task.script.requests if task.script else ()
        stating = (name for fact in task.facts for name in homes.get(fact, ()))
        return sorted({*stating, *(name for each in requests for name in governing[each.intent])})

    return Library(
        documents,
        needed,
        f"You work at the customer care desk of {company}.\n\n{desk_guide(rulebook)}",
    )


def _name(place: int) -> str:
    return f"doc_{place + 1:04}"


def _topics(
    facts: Sequence[Fact[Any]], path: tuple[str, ...] = (), depth: int = 0
) -> Iterator[Topic]:
    """Too many facts are parted by the next piece of their ids, which names a product or topic."""
    groups: dict[str, list[Fact[Any]]] = {}
    for fact in facts if len(facts) > MOST_FACTS else ():
        if pieces := fact.id.split(".")[depth:-1]:
            groups.setdefault(pieces[0], []).append(fact)
    groups = {piece: group for piece, group in groups.items() if len(group) >= FEWEST_FACTS}
    placed = {fact for group in groups.values() for fact in group}
    rest = [fact for fact in facts if fact not in placed]
    count = -(-len(rest) // MOST_FACTS)
    for part in range(count):
        some = rest[part * len(rest) // count : (part + 1) * len(rest) // count]
        yield (*path, f"part {part + 1}") if part else path, some
    for piece, group in groups.items():
        yield from _topics(group, path if len(group) == len(facts) else (*path, piece), depth + 1)
