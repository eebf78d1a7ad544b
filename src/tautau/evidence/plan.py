"""The plan: every artifact of a bundle, with the claims that it makes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import count

from tautau.evidence import points, tables
from tautau.evidence.allotting import RECIPES, YEARS, Allotment, Bundle
from tautau.evidence.artifact import Artifact
from tautau.evidence.genres import GENRES, Draft, compose
from tautau.evidence.kinds import KINDS
from tautau.evidence.pen import Cast, Pen
from tautau.evidence.source import Claim, Source

BYTES_IN_A_TOKEN = 4
# Idle pictures and recordings cost as much to render as any others.
MOST_IDLE = {"picture": 20, "sound": 3}
HEAPS = {"chat_export": 400, "meeting_transcript": 300, "qa_export": 500, "meeting_notes": 60}


@dataclass(frozen=True)
class Entry:
    artifact: Artifact
    claims: tuple[Claim, ...]
    name: str = ""  # of its file

    @cached_property
    def digest(self) -> str:
        return sha256(repr(self.artifact).encode()).hexdigest()


@dataclass(frozen=True)
class Plan:
    source: Source
    artifacts: tuple[Entry, ...]

    @cached_property
    def digest(self) -> str:
        return sha256("".join(entry.digest for entry in self.artifacts).encode()).hexdigest()[:16]


def plan(
    source: Source, bundle: Bundle = "core", multimodal: bool = False, filler: int = 0
) -> Plan:
    """`filler` adds about so many tokens of idle text."""
    pen = Pen(source, Cast.of(source), source.draw.under(f"evidence {bundle} {multimodal}"))
    subjects = [told.subject for name, told in source.tellings.items() if name not in source.held]
    drafts = Allotment(pen.under("allot"), bundle, multimodal).run()
    for number, draft in enumerate(drafts):
        own = pen.under(f"pad {number}")
        most = GENRES[draft.kind].padding
        _pad(own, draft, subjects, most - own.below((most + 1) // 2 + 1))
    recipe = RECIPES[bundle]
    idle = max(len(drafts) * recipe.filler // 100, recipe.fewest - len(drafts))
    drafts += _lookalikes(pen.under("idle"), drafts[:], idle, subjects)
    entries = [_entry(pen.under(number), draft) for number, draft in enumerate(drafts)]
    entries += _heaps(pen.under("heap"), filler * BYTES_IN_A_TOKEN, subjects)
    return Plan(source, named(entries))


def named(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Numbered in the order of their digests, which says nothing of what they hold."""
    numbers: Counter[str] = Counter()

    def name(entry: Entry) -> str:
        kind = entry.artifact.kind
        numbers[stem := GENRES[kind].stem] += 1
        return f"{stem}_{numbers[stem]:03}{KINDS[kind].suffix}"

    ordered = sorted(entries, key=lambda entry: entry.digest)
    return tuple(sorted((replace(e, name=name(e)) for e in ordered), key=lambda e: e.name))


def _entry(pen: Pen, draft: Draft) -> Entry:
    if not draft.status and GENRES[draft.kind].voice == "written":
        draft.status = pen.pick(("Approved", "Approved", "Issued"))
    claims = [*(point.claim for point in draft.points if point.claim), *draft.cells]
    marked = tuple(replace(claim, marks=claim.marks + draft.marks) for claim in claims)
    return Entry(compose(pen, draft), marked)


def _pad(pen: Pen, draft: Draft, subjects: list[str], number: int) -> None:
    """Idle points go anywhere but within a chapter."""
    for _ in range(number):
        point = points.idle(pen, GENRES[draft.kind].voice, subjects)
        has_chapters = any(each.topic for each in draft.points)
        at = len(draft.points) if has_chapters else pen.below(len(draft.points) + 1)
        draft.points.insert(at, point)


def _lookalikes(pen: Pen, models: list[Draft], number: int, subjects: list[str]) -> Iterator[Draft]:
    """Each takes the kind, year, status and length of an artifact that makes claims."""
    made: Counter[str] = Counter()
    models = pen.shuffled(models)
    for turn in count():
        if made.total() == number:
            return
        model, own = models[turn % len(models)], pen.under(turn)
        medium = KINDS[model.kind].medium
        if made[medium] >= MOST_IDLE.get(medium, number):
            continue
        made[medium] += 1
        draft = Draft(model.kind, model.year, status=model.status)
        draft.tables = [tables.idle_table(own, table) for table in model.tables]
        # Stopping half a point short makes it as likely to be shorter as longer.
        slack = model.length / max(1, len(model.points)) / 2 if not model.tables else 50
        while draft.length < model.length - slack or not (draft.points or draft.tables):
            _pad(own, draft, subjects, 1)
        yield draft


def _heaps(pen: Pen, room: int, subjects: list[str]) -> Iterator[Entry]:
    """Long idle files, of the kinds that run long."""
    for turn in count():
        if room <= 0:
            return
        own = pen.under(turn)
        kind = own.pick(list(HEAPS))
        size = 1 + own.below(HEAPS[kind])
        made = [points.idle(own, GENRES[kind].voice, subjects) for _ in range(size)]
        yield (entry := _entry(own, Draft(kind, own.pick(YEARS), made)))
        room -= len(KINDS[kind].render(entry.artifact))
