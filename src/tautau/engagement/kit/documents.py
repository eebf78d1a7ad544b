"""A user's own folder of documents, as an engagement's evidence."""

import hashlib
import os
import shutil
from pathlib import Path

from tautau.errors import InputError
from tautau.runs.store import FILE
from tautau.world.data import digest

MOST_FILES, LARGEST = 50_000, 2**31
_SEALED = (FILE, "domain.py", "business.py")  # a folder with one of these holds the answers


def files_in(folder: Path) -> list[Path]:
    """Hidden files are left out, since `.env` and `.git` are among them."""

    def unreadable(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    found, size = [], 0
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in (*folders, *names) if name[0] != "."):
            if path.name in _SEALED:
                raise InputError(f"{path} would give the builder the answers. Move the documents.")
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(folder)):
                raise InputError(f"{path} is a link to no file inside {folder}. Put a copy there.")
            if path.is_file():
                found.append(path.relative_to(folder))
                size += path.stat().st_size
            if len(found) > MOST_FILES or size > LARGEST:
                raise InputError(f"{folder}: evidence may have {MOST_FILES:,} files, and 2 GiB.")
    if not found:
        raise InputError(f"{folder} holds no document.")
    return sorted(found)


def digest_of(folder: Path, files: list[Path]) -> str:
    def of(name: Path) -> str:
        try:
            with (folder / name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise InputError(f"{folder / name}: {error.strerror}") from error

    return digest({name.as_posix(): of(name) for name in files})


def copy(folder: Path, files: list[Path], target: Path) -> None:
    for name in files:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, target / name)
