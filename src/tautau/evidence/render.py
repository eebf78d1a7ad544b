"""Writing a plan's files, with a cache for the kinds that are slow to make."""

import asyncio
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from tautau import speech
from tautau.evidence import caching, media
from tautau.evidence.artifact import Artifact
from tautau.evidence.kinds import KINDS
from tautau.evidence.plan import Entry, Plan
from tautau.evidence.text import markdown

T = TypeVar("T")
Say = Callable[[str], None]
SAY_EVERY = 5.0  # seconds
STAMP = 1_767_225_600  # every file's time, so that none shows the order of writing
DESCRIBED = {
    "picture": "A description of the picture {}, with all its text.",
    "sound": "A transcript of the recording {}.",
}


def write(plan: Plan, folder: Path, describe: bool = False, say: Say = lambda _: None) -> None:
    """With `describe`, each picture and recording gets a text file beside it."""
    require(plan, reading=False)
    folder.mkdir(parents=True, exist_ok=True)

    def render(entry: Entry) -> None:
        files = {entry.name: _rendered(entry)}
        if describe and (opening := DESCRIBED.get(KINDS[entry.artifact.kind].medium)):
            files[f"{entry.name}.txt"] = _description(opening.format(entry.name), entry.artifact)
        for name, data in files.items():
            (folder / name).write_bytes(data)
            os.utime(folder / name, (STAMP, STAMP))

    for _ in each(plan.artifacts, render, "Rendered", say):
        pass


async def render_ahead(plan: Plan, say: Say) -> None:
    """Fills the cache, without holding up the event loop or a cancellation."""
    require(plan, reading=False)
    slow, stopped = [e for e in plan.artifacts if e.artifact.kind in media.KINDS], False

    def render(entry: Entry) -> None:
        if not stopped and not caching.has(_key(entry)):
            _rendered(entry)

    try:
        await asyncio.to_thread(list, each(slow, render, "Rendered", say))
    finally:
        stopped = True


def require(plan: Plan, reading: bool) -> None:
    """Refuses before any work if an extra is missing."""
    slow = [entry for entry in plan.artifacts if entry.artifact.kind in media.KINDS]
    if any(reading or not caching.has(_key(entry)) for entry in slow):
        media.require(reading)


def each(entries: Sequence[Entry], work: Callable[[Entry], T], done: str, say: Say) -> Iterator[T]:
    """Side by side, since the slow kinds do their work outside Python."""
    pool, spoke = ThreadPoolExecutor(min(8, os.cpu_count() or 1)), time.monotonic()
    try:
        slow = {e.name: pool.submit(work, e) for e in entries if e.artifact.kind in media.KINDS}
        for number, entry in enumerate(entries, 1):
            yield slow[entry.name].result() if entry.name in slow else work(entry)
            if time.monotonic() - spoke >= SAY_EVERY:
                say(f"{done} {number} of {len(entries)} artifacts")
                spoke = time.monotonic()
    finally:
        pool.shutdown(cancel_futures=True)


def _rendered(entry: Entry) -> bytes:
    kind = KINDS[entry.artifact.kind]
    if kind.medium == "text":
        return kind.render(entry.artifact)
    data = caching.load(_key(entry))
    if data is None:
        caching.save(_key(entry), data := kind.render(entry.artifact))
    return data


def _description(opening: str, artifact: Artifact) -> bytes:
    return f"{opening}\n\n".encode() + markdown.render(artifact)


def _key(entry: Entry) -> str:
    return _renderers() + entry.digest


@cache
def _renderers() -> str:
    """A digest of their code, so that a mended renderer never meets its old output."""
    folders = (Path(package.__file__ or "").parent for package in (media, speech))
    files = sorted(p for folder in folders for p in folder.rglob("*.*") if p.suffix != ".pyc")
    return sha256(b"".join(path.read_bytes() for path in files if path.is_file())).hexdigest()
