"""Joining the shards of a suite."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tautau.engagement.suites.batch import keep
from tautau.engagement.suites.manifest import Manifest, read
from tautau.errors import InputError
from tautau.evaluation.run import changed_flags
from tautau.files import appearing
from tautau.runs.shards import Shard, require_all
from tautau.runs.store import FILE, Store, holds_suite


def merge(shards: Sequence[Path], out: Path) -> None:
    """The runs are copied, and the shards stay as they are."""
    parts = [(path, _shard(path)) for path in shards]
    require_all([(path, Shard.parse(part.shard or "")) for path, part in parts])
    parts.sort(key=lambda each: Shard.parse(each[1].shard or "").index)
    for path, part in parts:
        if differing := _difference(parts[0][1], part):
            raise InputError(f"{path} and {parts[0][0]} differ in {differing}.")
    # Each shard took every Nth.
    places = sorted((at, n) for n, (_, part) in enumerate(parts) for at in range(len(part.jobs)))
    jobs = [parts[n][1].jobs[at] for at, n in places]
    if len({job.name for job in jobs}) < len(jobs):
        raise InputError("Two shards have the same engagement: they differ in --only.")
    with appearing(out.resolve()) as partial:
        for path, part in parts:
            for name in (job.name for job in part.jobs if (path / job.name / FILE).exists()):
                with Store.open(path / name, write=True):  # so that no process is adding to it
                    shutil.copytree(path / name, partial / name, symlinks=True, ignore=_special)
        keep(partial, replace(parts[0][1], jobs=jobs, shard=None))


def _shard(path: Path) -> Manifest:
    if not holds_suite(path) or not (manifest := read(path)).shard:
        raise InputError(f"{path} is not a shard of a suite.")
    return manifest


def _difference(one: Manifest, other: Manifest) -> str:
    a, b = one.jobs[0], other.jobs[0]
    pairs = {
        "their suite": (one.suite, other.suite),
        "their seed": (a.engagement.domain.split("@")[1], b.engagement.domain.split("@")[1]),
        "their levers": (one.overrides, other.overrides),
        "their builder": (a.order.stored(), b.order.stored()),
        "--brief": (a.order.read_brief(), b.order.read_brief()),
        "--turn-seconds": (a.seal.turn_seconds, b.seal.turn_seconds),
    }
    flags = [flag for flag in changed_flags(a.settings, b.settings) if flag != "--domain"]
    return ", ".join([*(name for name, (x, y) in pairs.items() if x != y), *flags])


def _special(folder: str, names: list[str]) -> list[str]:
    """A builder may have left sockets and pipes in its kit."""
    paths = (Path(folder, name) for name in names)
    return [p.name for p in paths if not (p.is_symlink() or p.is_file() or p.is_dir())]
