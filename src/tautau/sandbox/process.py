"""A child process that we can talk to, whose output cannot drown us, and that we can end whole."""

import asyncio
import contextlib
import os
import signal
import socket
import subprocess
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

LONGEST_LINE = 2**20


@dataclass
class Process:
    _child: subprocess.Popen[bytes]
    reader: asyncio.StreamReader  # both are the child's standard input, which is a socket
    writer: asyncio.StreamWriter

    async def wait(self) -> int:
        pause = 0.001
        while (status := self._child.poll()) is None:
            await asyncio.sleep(pause := min(pause * 2, 0.1))
        return status


@contextlib.asynccontextmanager
async def spawn(
    argv: Sequence[str], env: Mapping[str, str], cwd: Path | str, output: Callable[[bytes], None]
) -> AsyncIterator[Process]:
    """Passes all that the child prints to `output`. On leaving, its process group is killed."""
    loop = asyncio.get_running_loop()
    async with contextlib.AsyncExitStack() as stack:
        ours, theirs = socket.socketpair()
        stack.enter_context(ours)
        with theirs:
            child = subprocess.Popen(
                argv,
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=env,
                cwd=cwd,
                start_new_session=True,
            )
        assert child.stdout is not None
        pipe = stack.enter_context(child.stdout).fileno()
        os.set_blocking(pipe, False)

        def drain() -> None:
            with contextlib.suppress(BlockingIOError):
                if data := os.read(pipe, 2**16):
                    output(data)
                else:
                    loop.remove_reader(pipe)

        def end() -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            drain()
            loop.remove_reader(pipe)

        loop.add_reader(pipe, drain)
        stack.callback(end)
        reader, writer = await asyncio.open_connection(sock=ours, limit=LONGEST_LINE)
        stack.callback(writer.transport.abort)
        yield Process(child, reader, writer)
