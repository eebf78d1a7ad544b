"""Folders as bytes, to move between machines that share no disk."""

import hashlib
import os
import stat
from pathlib import Path
from typing import NamedTuple

from tautau.errors import TautauError


class Entry(NamedTuple):
    path: str
    mode: int
    data: bytes  # a file's content, or where a link points


Parcel = list[Entry]


def pack(folder: Path) -> Parcel:
    """Links are never followed. Special files and bytecode are left out."""
    parcel = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for path in (Path(parent, name) for name in (*folders, *sorted(files))):
            mode, name = path.lstat().st_mode, str(path.relative_to(folder))
            if stat.S_ISLNK(mode):
                parcel.append(Entry(name, mode, os.readlink(os.fsencode(path))))
            elif stat.S_ISDIR(mode) or stat.S_ISREG(mode):
                parcel.append(Entry(name, mode, path.read_bytes() if stat.S_ISREG(mode) else b""))
    return parcel


def unpack(parcel: Parcel, folder: Path) -> None:
    """Into a new folder. Nothing is written through a link, or outside it."""
    folder.mkdir(parents=True)
    made = {folder}
    for name, mode, data in parcel:
        path = folder / name
        if path.parent not in made or path.name == "..":
            raise TautauError(f"{name!r} lies outside the folder that it came with")
        if stat.S_ISDIR(mode):
            path.mkdir()
            made.add(path)
        elif stat.S_ISLNK(mode):
            os.symlink(data, path)
        else:
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
            with open(os.open(path, flags, mode & 0o755), "wb") as file:
                file.write(data)


def digest_of(folder: Path) -> str:
    """Of the names and contents."""
    whole = hashlib.sha256()
    for name, mode, data in pack(folder):
        whole.update(f"{name!a} {stat.S_IFMT(mode)} {len(data)}\n".encode() + data)
    return whole.hexdigest()
