"""Copying a workspace, whose contents are not to be trusted, into a submission."""

import errno
import os
import stat
from pathlib import Path

from tautau.errors import DiskError, InputError
from tautau.files import appearing
from tautau.runs.disks import is_full
from tautau.runs.store import FILE as RUN_FILE

WORKSPACE = "kit/workspace"  # within a run
LARGEST = 256 * 2**20
MOST_FILES = 20_000
DEEPEST = 50
LEFT_OUT = frozenset({".git", ".venv", "venv", "__pycache__", ".env"})
_THE_MACHINES = (errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EROFS, errno.ESTALE)


def freeze(workspace: Path, submission: Path) -> None:
    """Links are never followed. Left out are those that lead outside, special files, and any run,
    which would hold the gold. The copy appears whole or not at all."""
    try:
        with appearing(submission) as partial:
            top = os.open(workspace, os.O_RDONLY | os.O_DIRECTORY)
            try:
                (copier := _Copier(workspace, partial)).copy(top, partial, DEEPEST)
            finally:
                os.close(top)
            for link in [link for link in copier.links if not _stays_in(partial, link)]:
                link.unlink()
    except OSError as error:
        # An InputError is the submission's fault, and scores 0 for good.
        if is_full(error) or error.errno in _THE_MACHINES:
            raise DiskError(submission.parent, error.strerror) from error
        raise InputError(f"{workspace}: cannot copy {error.filename}: {error.strerror}") from error


def _stays_in(folder: Path, link: Path) -> bool:
    try:
        inside = link.resolve(strict=True).is_relative_to(folder.resolve())
    except (OSError, RuntimeError):  # it leads nowhere, or in a circle
        return False
    return inside and not link.readlink().is_absolute()


class _Copier:
    """Goes by descriptors, since the builder may still be swapping folders for links."""

    def __init__(self, workspace: Path, target: Path) -> None:
        self._workspace, self._target, self._bytes, self._files = workspace, target, 0, 0
        self.links: list[Path] = []

    def copy(self, folder: int, target: Path, levels: int) -> None:
        target.mkdir()
        for name in os.listdir(folder):
            if name in LEFT_OUT or name.startswith(".env."):
                continue
            found = os.stat(name, dir_fd=folder, follow_symlinks=False)
            self._count(found.st_size if stat.S_ISREG(found.st_mode) else 0, levels)
            if stat.S_ISLNK(found.st_mode):
                (target / name).symlink_to(os.readlink(name, dir_fd=folder))
                self.links.append(target / name)
            elif stat.S_ISDIR(found.st_mode) or stat.S_ISREG(found.st_mode):
                entry = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
                try:
                    self._copy_entry(entry, found, target / name, levels)
                finally:
                    os.close(entry)

    def _copy_entry(self, entry: int, found: os.stat_result, target: Path, levels: int) -> None:
        if stat.S_ISREG(found.st_mode):
            with open(entry, "rb", closefd=False) as source:
                target.write_bytes(source.read(found.st_size))
            target.chmod(0o755 if found.st_mode & stat.S_IXUSR else 0o644)
        elif RUN_FILE not in os.listdir(entry) and not os.path.samestat(found, self._target.stat()):
            self.copy(entry, target, levels - 1)

    def _count(self, size: int, levels: int) -> None:
        self._bytes, self._files = self._bytes + size, self._files + 1
        if self._bytes > LARGEST or self._files > MOST_FILES or not levels:
            raise InputError(
                f"{self._workspace.name} is too large: a submission may have "
                f"{LARGEST // 2**20} MiB in {MOST_FILES:,} files, {DEEPEST} folders deep."
            )
