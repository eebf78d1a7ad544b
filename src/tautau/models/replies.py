"""The reply cache: a file for each trial, so that no trial is ever given another's replies."""

import json
import os
import tempfile
from collections import deque
from dataclasses import asdict, replace
from pathlib import Path

from tautau.errors import DiskError, InputError
from tautau.models.model import Model
from tautau.world.data import Json, digest
from tautau.world.transcript import Usage

VERSION = 1


def request_key(model: Model, wire_name: str, request: Json) -> str:
    """Address and key are no part of it: they may differ when a run is replayed."""
    return digest([model.name, model.wire_settings, wire_name, request])


def require_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"--reply-cache {folder}: {error.strerror}") from error


class Tape:
    """One trial's replies. A request that is repeated gets them in the order that they came."""

    def __init__(self, folder: Path, *trial: object) -> None:
        self._path = folder / f"{digest([VERSION, *trial])}.jsonl"
        self._replies: dict[str, deque[tuple[Json, Usage]]] = {}
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            try:
                kept = json.loads(line)
                reply = dict(kept["reply"]), replace(Usage(**kept["usage"]), replayed=True)
                self._replies.setdefault(kept["request"], deque()).append(reply)
            except (ValueError, LookupError, TypeError, RecursionError):
                continue  # cut off by a kill or a full disk

    def take(self, key: str) -> tuple[Json, Usage] | None:
        return replies.popleft() if (replies := self._replies.get(key)) else None

    def keep(self, key: str, body: Json, usage: Usage) -> None:
        line = json.dumps({"request": key, "reply": body, "usage": asdict(usage)})
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            with open(descriptor, "w", encoding="ascii") as file:
                file.write(f"\n{line}")  # a line that was cut off spoils no other
        except OSError as error:
            raise DiskError(self._path.parent, error.strerror) from error

    def erase(self) -> None:
        """For replies that led to a failure which deserves a new try."""
        self._path.unlink(missing_ok=True)
