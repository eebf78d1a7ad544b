"""A sandboxed shell in a folder of the documents."""

import asyncio
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tautau.errors import InputError
from tautau.knowledge.waiting import wait
from tautau.sandbox.base import MIB, Job, Mount
from tautau.sandbox.choose import choose
from tautau.world.library import Document

SECONDS = 30
LONGEST_COMMAND = 20_000  # characters
MOST_OUTPUT = 200_000  # bytes; the official INDEX.md is under half of this
MOST_WRITTEN = 64 * MIB
Folder = TemporaryDirectory[str]

_QUOTED = re.compile(r"'[^']*'"), re.compile(r'"[^"]*"')
_OUTWARD = re.compile(r"\.\.|~|\$HOME|\$\{HOME\}|^\s*/\S*|(?<=[\s;|&])/[A-Za-z][^\s;|&]*")
# A job's standard input is a socket to us, which here carries its standard error back.
_WRAPPER = 'exec bash -c "$1" 2>&0 </dev/null'


def as_files(documents: Sequence[Document]) -> Iterator[tuple[str, str]]:
    """The name and the text of each document's file, and of their index."""
    lines = []
    for document in sorted(documents, key=lambda document: document.id):
        name = re.sub(r"\.\.|[^\w.-]", "_", document.id)[:200] + ".md"
        lines.append(f"- **{name}** - {document.title}\n")
        yield name, f"# {document.title}\n\n{document.content}"
    heading = f"# Knowledge Base Index\n\n**Total documents:** {len(lines)}\n\n## Documents\n\n"
    yield "INDEX.md", heading + "".join(lines)


class Shell:
    def __init__(self, documents: Sequence[Document], sandbox: str, hidden: Sequence[Path]) -> None:
        try:
            self._sandbox = choose(sandbox, hidden)
        except InputError as error:
            flag = """--retrieval-config-kwargs '{"sandbox": "none"}'"""
            raise InputError(str(error).replace("--sandbox none", flag)) from None
        self._documents = documents
        self._shared = self.new_folder()

    def new_folder(self) -> Folder:
        """It is removed when nothing refers to it any more."""
        folder = TemporaryDirectory(prefix="tautau-documents-", ignore_cleanup_errors=True)
        self._fill(Path(folder.name, "kb"))
        return folder

    def _fill(self, path: Path) -> None:
        path.mkdir(exist_ok=True)
        for name, text in as_files(self._documents):
            (path / name).write_text(text, encoding="utf-8", errors="replace")

    def run(self, command: str, own: Folder | None = None) -> str:
        """In the shared folder, which is read-only, or in a conversation's `own`."""
        if refusal := _refusal(command):
            return f"Error (exit code 1): Error: Command blocked - {refusal}"
        path = Path((own or self._shared).name, "kb")
        status, printed, errors = wait(self._run(command, Mount(path, "/kb", own is not None)))
        if own is not None and _size(path) > MOST_WRITTEN:
            shutil.rmtree(path.rename(path.with_name(f"full-{os.urandom(8).hex()}")), True)
            self._fill(path)
            return f"Error: the folder grew past {MOST_WRITTEN // MIB} MiB, and has been reset."
        if status is None:
            note = f"[The output was cut at {MOST_OUTPUT:,} bytes. Ask for less of it.]"
            return f"{max(printed, errors, key=len)}\n{note}"
        if status == 0:
            return printed or "(no output)"
        if errors:
            return f"Error (exit code {status}): {errors}"
        if status == 1 and "grep" in command:
            return "No matches found."
        return f"Command failed with exit code {status}"

    async def _run(self, command: str, mount: Mount) -> tuple[int | None, str, str]:
        """The status is None if the command was ended for printing too much."""
        printed, errors, flooded = bytearray(), bytearray(), asyncio.Event()

        def keep(data: bytes, kept: bytearray = printed) -> None:
            if len(kept) + len(data) > MOST_OUTPUT:
                flooded.set()
            kept += data[: MOST_OUTPUT - len(kept)]

        argv = ["/bin/sh", "-c", _WRAPPER, "sh", command]
        job = Job(argv, self._sandbox.place(mount), [mount], scratch=MOST_WRITTEN, processes=64)
        async with self._sandbox.run(job, keep) as process:

            async def listen() -> None:
                while data := await process.reader.read(2**16):
                    keep(data, errors)

            ending, listening = asyncio.ensure_future(process.wait()), asyncio.create_task(listen())
            flood = asyncio.create_task(flooded.wait())
            await asyncio.wait([ending, flood], timeout=SECONDS, return_when="FIRST_COMPLETED")
            status = ending.result() if ending.done() else None
            if status:
                await asyncio.wait([listening], timeout=1)
            for task in (ending, listening, flood):
                task.cancel()
        if status is None and not flooded.is_set():
            return 124, "", f"Command timed out after {SECONDS} seconds"
        texts = printed.decode(errors="replace"), errors.decode(errors="replace")
        return None if flooded.is_set() else status, *texts


def _refusal(command: str) -> str | None:
    """The sandbox is the guard. These refusals only keep to what the official prompt promises."""
    if len(command) > LONGEST_COMMAND:
        return f"it is longer than {LONGEST_COMMAND:,} characters"
    if re.search(r"[\x00\ud800-\udfff]", command):
        return "it holds a character that no command can"
    for quoted in _QUOTED:
        command = quoted.sub('""', command)
    outward = _OUTWARD.search(command)
    return outward and f"'{outward[0].strip()}' points outside the folder of documents"


def _size(folder: Path) -> int:
    """Each entry counts for a block at least."""
    entries = (Path(top, name) for top, inner, names in os.walk(folder) for name in inner + names)
    return sum(max(4096, entry.lstat().st_size) for entry in entries)
