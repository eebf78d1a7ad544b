"""The runs that a viewer may show. Nothing is reached but through them."""

import contextlib
import os
import sqlite3
import stat
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from tautau.engagement.building import trajectory
from tautau.engagement.findings.report import why
from tautau.engagement.places import CONTROL
from tautau.engagement.suites import study
from tautau.errors import InputError, TautauError
from tautau.evaluation.report import headline
from tautau.formats.layouts import RESULTS
from tautau.formats.reading import is_results, open_run
from tautau.runs.store import FILE, SUITE_FILE, Result, Store, holds_suite
from tautau.world.data import Json

T = TypeVar("T")
DEEPEST = 5  # folders
_HIDDEN = (".", "node_modules")
_PARTS_OF_A_RUN = ("kit", "submission", "harness", "artifacts", "simulations", CONTROL)
DAMAGE = (TautauError, sqlite3.Error, OSError, ValueError, LookupError, TypeError, AttributeError)
"""What reading a damaged run can raise."""


class NotFound(Exception):
    """An address that names nothing."""


@dataclass(eq=False)
class Run:
    name: str
    path: Path
    is_live: bool = False
    _state: Sequence[tuple[int, int] | None] = ()
    _kept: dict[object, Any] = field(default_factory=dict)

    def refresh(self) -> None:
        """Forget what was worked out, if the run has changed since."""
        watched = [self.path / name for name in (FILE, f"{FILE}-wal", trajectory.FILE, RESULTS)]
        if not is_results(self.path):
            # SQLite removes its log when the last connection closes, so one that outlasts ours
            # belongs to a process that is still at work.
            with Store.open(self.path):
                pass
            self.is_live = watched[1].exists()
        state = [_stamp(path) for path in (watched if self.path.is_dir() else [self.path])]
        if state != self._state:
            self._state, self._kept = state, {}

    @contextlib.contextmanager
    def open(self) -> Iterator[Store]:
        if not is_results(self.path):
            with Store.open(self.path) as store:
                yield store
            return
        if open_run not in self._kept:  # a results file is read whole, so only once
            self._kept[open_run] = open_run(self.path)
        yield self._kept[open_run]

    def kept(self, work: Callable[[Store], T]) -> T:
        """`work(store)`, done once for as long as the run stays as it is."""
        if work not in self._kept:
            with self.open() as store:
                self._kept[work] = work(store)
        made: T = self._kept[work]
        return made

    @property
    def results(self) -> list[Result]:
        return self.kept(Store.results)

    @property
    def headline(self) -> Json:
        return self.kept(self._headline)

    def _headline(self, store: Store) -> Json:
        return headline(store, self.results)

    @property
    def diagnosis(self) -> Json | None:
        """A live run has none yet: it would be worked out over and over."""
        return None if self.is_live else self.kept(self._why)["diagnosis"]

    def _why(self, store: Store) -> Json:
        return why(store, self.headline)

    @property
    def changed(self) -> float:
        return max((stamp[0] for stamp in self._state if stamp), default=0) / 1e9

    def has(self, folder: str) -> bool:
        return (self._holder(folder) / folder).is_dir()

    def _holder(self, folder: str) -> Path:
        """A later round has only a link to the first round's kit, and links are not followed."""
        first, is_linked = self.path.parent, (self.path / "kit").is_symlink()
        is_shared = folder.partition("/")[0] == "kit" and is_linked and _is_plain(first / FILE)
        return first if is_shared else self.path

    def files(self, folder: str) -> list[str]:
        """The plain files under one of the run's folders. A builder may have left links."""
        top, found = (holder := self._holder(folder)) / folder, list[Path]()
        if holder.is_dir() and top.resolve() == holder.resolve() / folder:
            for parent, folders, names in os.walk(top):
                folders[:] = [name for name in folders if name not in (".git", "__pycache__")]
                paths = (Path(parent, name) for name in names if name.isprintable())
                found += (path for path in paths if path.is_file() and not path.is_symlink())
        return sorted(path.relative_to(top).as_posix() for path in found)

    def read(self, folder: str, name: str, most: int = -1) -> bytes:
        """By descriptors, since a builder that is at work could swap a folder for a link."""
        parts = [*folder.split("/"), *name.split("/")]
        if {"", ".", ".."} & set(parts) or "\0" in name:
            raise NotFound(f"This run has no file {name}.")
        with contextlib.ExitStack() as stack:
            try:
                stack.callback(os.close, at := os.open(self._holder(folder), os.O_RDONLY))
                for part in parts:
                    at = os.open(part, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=at)
                    stack.callback(os.close, at)
                if not stat.S_ISREG(os.fstat(at).st_mode):
                    raise IsADirectoryError
                with open(at, "rb", closefd=False) as file:
                    return file.read(most)
            except OSError:
                raise NotFound(f"This run has no file {name}.") from None


def _stamp(path: Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        if (found := path.stat()).st_size:
            return found.st_mtime_ns, found.st_size
    return None


class Library:
    def __init__(self, roots: Sequence[Path]) -> None:
        for root in roots:
            if not root.exists():
                raise InputError(f"{root}: there is no run, folder or results file by that name.")
        folders = (root.parent if root.name == FILE else root for root in roots)
        self.roots = paths = list(dict.fromkeys(folder.resolve() for folder in folders))
        tops = [path.parent if _is_one(path) or len(paths) > 1 else path for path in paths]
        self.top = Path(os.path.commonpath(tops))  # runs are named from here
        self.runs: dict[str, Run] = {}
        self.studies: dict[str, Path] = {}  # and suites

    def scan(self) -> list[Run]:
        runs, self.studies = dict[str, Run](), {}
        for path in (found for root in self.roots for found in _walk(root, DEEPEST)):
            name = path.relative_to(self.top).as_posix()
            if study.is_study(path) or holds_suite(path):
                self.studies[name] = path
            elif name.isprintable():
                runs[name] = self.runs.get(name) or Run(name, path)
        self.runs = runs
        return list(runs.values())

    def run(self, name: str) -> Run:
        if name not in self.runs or not self.runs[name].path.exists():
            self.scan()
        if name not in self.runs:
            raise NotFound(f"There is no run named {name}.")
        self.runs[name].refresh()
        return self.runs[name]


def _is_one(path: Path) -> bool:
    return path.is_file() or any(
        _is_plain(path / name) for name in (FILE, RESULTS, study.Study.FILE, SUITE_FILE)
    )


def _is_plain(path: Path) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def _walk(path: Path, levels: int) -> Iterator[Path]:
    """Links are not followed, so that only what lies under a root is found."""
    if is_one := _is_one(path):
        yield path
    with contextlib.suppress(OSError):
        for entry in sorted(os.scandir(path), key=lambda e: e.name) if levels else ():
            skipped = entry.name.startswith(_HIDDEN + _PARTS_OF_A_RUN * is_one)
            if entry.is_dir(follow_symlinks=False) and not skipped:
                yield from _walk(Path(entry.path), levels - 1)
