"""Temporary folders that outlive even `kill -9` only until the next command."""

import contextlib
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_PREFIX = "tautau-scratch-"
_LONGEST_PARENT = 50  # a socket may go inside, and its path may be about 100 bytes long at most


@contextlib.contextmanager
def scratch(parent: str | None = None) -> Iterator[Path]:
    """A folder that is locked for as long as its process lives."""
    parent = parent or tempfile.gettempdir()
    parent = parent if len(parent) <= _LONGEST_PARENT else "/tmp"
    _sweep(parent)
    new = Path(tempfile.mkdtemp(prefix=".", dir=parent))  # no sweep sees it until it is locked
    folder, lock = new.with_name(_PREFIX + new.name[1:]), os.open(new, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # where there are no locks, nothing is swept either
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield new.rename(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        os.close(lock)


@cache
def _sweep(parent: str) -> None:
    for folder in Path(parent).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):  # it is in use, gone, or someone else's
            lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                if os.fstat(lock).st_uid == os.getuid():
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder, ignore_errors=True)
            finally:
                os.close(lock)
