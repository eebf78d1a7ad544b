"""The run store: one SQLite file that holds a run's settings, tasks and conversations."""

import contextlib
import fcntl
import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from tautau.errors import DiskError, InputError
from tautau.files import adapter, appearing
from tautau.grading.verdict import Verdict
from tautau.runs.disks import require_room
from tautau.world.tasks import Task
from tautau.world.transcript import Failure, Transcript, Usage

FILE = "run.db"
SUITE_FILE = "suite.json"  # marks a folder that holds a run for each of a suite's engagements
SUBMISSION = "submission"
ARTIFACTS = "artifacts"  # each file there starts with its attempt's id
VERSION = 1
_PARTIAL = ".run.db.partial"
_APPLICATION = 0x74617574  # "taut"

_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE tasks (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, task TEXT NOT NULL);
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    task_id TEXT NOT NULL REFERENCES tasks (id),
    trial INTEGER NOT NULL,
    summary TEXT NOT NULL,
    transcript TEXT NOT NULL
);
CREATE TABLE spending (id INTEGER PRIMARY KEY, usage TEXT NOT NULL);
CREATE INDEX attempts_by_trial ON attempts (task_id, trial);
"""


@dataclass(slots=True)
class Attempt:
    """One try at one trial of a task, without its messages. The latest is the one that counts."""

    task_id: str
    trial: int
    ended: str
    failure: Failure | None
    usage: list[Usage]  # the judge's too
    unread_turns: int
    verdict: Verdict | None = None
    grading_failure: Failure | None = None
    id: int = 0
    after_stop: bool = False  # the customer hung up early, and the agent had a turn of grace
    review: dict[str, Any] | None = None  # whose fault a model says it was
    documents: dict[str, bool] | None = None  # those that the task needs: did the agent see each?

    @property
    def gradable(self) -> bool:
        return self.failure is None or self.failure.owner == "agent"


class Result(NamedTuple):
    """The little of an attempt that a score or a grid needs."""

    id: int
    task_id: str
    trial: int
    reward: float | None


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection, lock: int | None) -> None:
        self.folder, self._db, self._lock = folder, connection, lock

    @classmethod
    def create(cls, folder: Path, tasks: Sequence[Task], **about: Any) -> Self:
        """The file appears whole or not at all."""
        require_free(folder)
        with contextlib.ExitStack() as undo:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                undo.callback(os.close, held := lock(folder))
                require_free(folder)  # another process may have been quicker
                undo.callback((partial := folder / _PARTIAL).unlink, missing_ok=True)
                partial.unlink(missing_ok=True)
                # Only its owner may read it: it holds the gold, and perhaps a private seed.
                os.close(os.open(partial, os.O_CREAT | os.O_EXCL, 0o600))
                with cls(folder, sqlite3.connect(partial), None) as new:
                    new._db.execute("PRAGMA journal_mode = OFF")
                    new._filled(tasks, about)
                partial.rename(folder / FILE)
                store = cls(folder, _connect(folder, "rw"), held)
            except OSError as error:
                raise InputError(f"{folder}: cannot make a run there: {error.strerror}") from error
            except sqlite3.OperationalError as error:
                raise DiskError(folder, error) from error
            undo.pop_all()
        return store

    @classmethod
    def in_memory(cls, name: Path, tasks: Sequence[Task], **about: Any) -> Self:
        """A run that is kept nowhere, such as one read from a results file."""
        return cls(name, sqlite3.connect(":memory:"), None)._filled(tasks, about)

    def _filled(self, tasks: Sequence[Task], about: dict[str, Any]) -> Self:
        with self._writing():
            self._db.executescript(f"BEGIN; {_SCHEMA}")
            rows = ((task.id, _dump(Task, task)) for task in tasks)
            self._db.executemany("INSERT INTO tasks (id, task) VALUES (?, ?)", rows)
            notes = ((key, json.dumps(value)) for key, value in about.items())
            self._db.executemany("INSERT INTO about VALUES (?, ?)", notes)
        return self

    @classmethod
    def open(cls, folder: Path, *, write: bool = False) -> Self:
        if folder.name == FILE:
            folder = folder.parent
        if holds_suite(folder):
            raise InputError(f"{folder} is a suite, and not one run. Name a run inside it.")
        if not (folder / FILE).is_file():
            raise InputError(f"{folder} is not a run: it has no {FILE}.")
        try:
            connection = _connect(folder, "rw" if write or os.access(folder, os.W_OK) else "ro")
            marks = "SELECT * FROM pragma_application_id, pragma_user_version"
            application, version = connection.execute(marks).fetchone()
        except sqlite3.DatabaseError as error:
            require_room(folder)  # even to be read, it needs a little
            raise InputError(f"{folder / FILE} cannot be read: {error}") from error
        if application != _APPLICATION or version > VERSION:
            connection.close()
            newer = f"has format {version}, and this tautau reads up to {VERSION}. Upgrade it"
            cause = newer if application == _APPLICATION else "is not a tautau run"
            raise InputError(f"{folder / FILE} {cause}.")
        return cls(folder, connection, lock(folder) if write else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()
        if self._lock is not None:
            os.close(self._lock)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        """One transaction. If the disk fails it, all that was stored before stands."""
        try:
            with self._db:
                yield
        except sqlite3.OperationalError as error:
            raise DiskError(self.folder, error) from error

    def notes(self) -> dict[str, Any]:
        return {key: json.loads(value) for key, value in self._db.execute("SELECT * FROM about")}

    def about(self, key: str) -> Any:
        """What was noted under this key, or None."""
        row = self._db.execute("SELECT value FROM about WHERE key = ?", (key,)).fetchone()
        return row and json.loads(row[0])

    def note(self, key: str, value: Any) -> None:
        with self._writing():
            self._db.execute("REPLACE INTO about VALUES (?, ?)", (key, json.dumps(value)))

    def spend(self, usage: Usage) -> None:
        """Note a model call that is part of no stored conversation, such as a builder's."""
        with self._writing():
            self._db.execute("INSERT INTO spending VALUES (NULL, ?)", (_dump(Usage, usage),))

    def spending(self) -> list[Usage]:
        return [_load(Usage, text) for (text,) in self._db.execute("SELECT usage FROM spending")]

    def discard(self) -> None:
        """Take back a run that turned out not to be able to start."""
        self._db.close()
        (self.folder / FILE).unlink()

    def tasks(self) -> list[Task]:
        rows = self._db.execute("SELECT task FROM tasks ORDER BY position")
        return [_load(Task, text) for (text,) in rows]

    def add_task(self, task: Task) -> None:
        with self._writing():
            row = (task.id, _dump(Task, task))
            self._db.execute("INSERT OR IGNORE INTO tasks (id, task) VALUES (?, ?)", row)

    def replace_tasks(self, tasks: Sequence[Task]) -> None:
        with self._writing():
            rows = ((_dump(Task, task), task.id) for task in tasks)
            self._db.executemany("UPDATE tasks SET task = ? WHERE id = ?", rows)

    def task_ids(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT id FROM tasks ORDER BY position")]

    def add(self, transcript: Transcript) -> Attempt:
        """Keep a conversation, as yet ungraded."""
        unread = sum("unread" in message.notes for message in transcript.messages)
        task_id, trial, usage = transcript.task_id, transcript.trial, list(transcript.usage)
        attempt = Attempt(task_id, trial, transcript.ended, transcript.failure, usage, unread)
        marks = ("after_stop", "cut_short")
        attempt.after_stop = any(mark in m.notes for m in transcript.messages for mark in marks)
        with self._writing():
            text = _dump(Transcript, replace(transcript, files={}))
            row = (task_id, trial, _dump(Attempt, attempt), text)
            cursor = self._db.execute("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?)", row)
        attempt.id = cursor.lastrowid or 0
        for name, data in transcript.files.items():
            self._keep_file(f"{attempt.id}-{name}", data)
        return attempt

    def _keep_file(self, name: str, data: bytes) -> None:
        """Whole or not at all. On a full disk its conversation is kept without it."""
        try:
            with appearing(self.folder / ARTIFACTS / name) as partial:
                partial.write_bytes(data)
        except OSError as error:
            raise DiskError(self.folder / ARTIFACTS, error.strerror) from error

    def files(self, attempt: Attempt) -> dict[str, Path]:
        """Those that are kept with it, by name."""
        found = sorted(self.folder.glob(f"{ARTIFACTS}/{attempt.id}-*"))
        return {path.name.partition("-")[2]: path for path in found}

    def update(self, attempt: Attempt) -> None:
        with self._writing():
            row = (_dump(Attempt, attempt), attempt.id)
            self._db.execute("UPDATE attempts SET summary = ? WHERE id = ?", row)

    def attempts(self) -> Iterator[Attempt]:
        """Every attempt, oldest first."""
        for number, text in self._db.execute("SELECT id, summary FROM attempts ORDER BY id"):
            attempt: Attempt = _load(Attempt, text)
            attempt.id = number
            yield attempt

    def latest(self) -> dict[tuple[str, int], Attempt]:
        return {(attempt.task_id, attempt.trial): attempt for attempt in self.attempts()}

    def counted(self) -> Iterator[Attempt]:
        """Those of `latest`, one at a time, for runs too large to hold."""
        ids = {result.id for result in self.results()}
        return (attempt for attempt in self.attempts() if attempt.id in ids)

    def results(self) -> list[Result]:
        """Of the attempts that count. Many times quicker than `latest`."""
        rows = self._db.execute(
            "SELECT id, task_id, trial, coalesce(json_extract(summary, '$.verdict.official'), "
            "json_extract(summary, '$.verdict.strict')) FROM attempts ORDER BY id"
        )
        return list({row[1:3]: Result(*row) for row in rows}.values())

    def fingerprint(self) -> str:
        """It changes whenever an attempt is added, graded or reviewed."""
        hashed = hashlib.sha256()
        for (summary,) in self._db.execute("SELECT summary FROM attempts ORDER BY id"):
            hashed.update(summary.encode())
        return hashed.hexdigest()

    def tries(self, task_id: str, trial: int) -> list[Attempt]:
        """Oldest first."""
        query = "SELECT id, summary FROM attempts WHERE task_id = ? AND trial = ? ORDER BY id"
        rows = self._db.execute(query, (task_id, trial))
        return [replace(_load(Attempt, text), id=number) for number, text in rows]

    def mentioning(self, words: str) -> set[int]:
        """The attempts whose conversation or findings hold these words, in any ASCII case."""
        query = "SELECT id FROM attempts WHERE instr(lower(summary || transcript), lower(?))"
        return {number for (number,) in self._db.execute(query, (json.dumps(words)[1:-1],))}

    def task(self, task_id: str) -> Task | None:
        row = self._db.execute("SELECT task FROM tasks WHERE id = ?", (task_id,)).fetchone()
        return _load(Task, row[0]) if row else None

    def transcript(self, attempt: Attempt | Result) -> Transcript:
        query = "SELECT transcript FROM attempts WHERE id = ?"
        transcript: Transcript = _load(
            Transcript, *self._db.execute(query, (attempt.id,)).fetchone()
        )
        return transcript


def holds_suite(folder: Path) -> bool:
    return (folder / SUITE_FILE).is_file()


def require_free(folder: Path) -> None:
    if (folder / FILE).exists() or holds_suite(folder):
        raise InputError(
            f"{folder} already holds a run. Choose another --out, or finish that one with "
            f"`tautau resume {folder}`."
        )
    if folder.exists() and (not folder.is_dir() or set(os.listdir(folder)) - {_PARTIAL}):
        raise InputError(f"{folder} exists and is not an empty folder. Choose another.")


def _connect(folder: Path, mode: str) -> sqlite3.Connection:
    # On a read-only disk SQLite cannot make the files that it shares with a writer.
    query = "mode=rw" if mode == "rw" else "mode=ro&immutable=1"
    connection = sqlite3.connect(f"{(folder / FILE).resolve().as_uri()}?{query}", uri=True)
    if mode == "rw":
        # A commit then survives the death of the process without waiting for the disk.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
    return connection


def lock(folder: Path) -> int:
    """One writer at a time, or trials would be paid for twice. The lock dies with its process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise InputError(f"{folder} is in use by another tautau process.") from None
    except OSError:  # some network file systems have no locks; runs/disks.py warns of those
        pass
    return descriptor


def _dump(kind: type, value: object) -> str:
    # json, not pydantic's encoder: a model's text may hold a lone surrogate, and it must be kept.
    return json.dumps(adapter(kind).dump_python(value, exclude_defaults=True))


def _load(kind: type, text: str) -> Any:
    return adapter(kind).validate_python(json.loads(text))
