"""A child process that we can talk to, whose output cannot drown us, and that we can end whole."""

import asyncio
import contextlib
import itertools
import os
import signal
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tautau.sandbox.shim import share_of_cpus

LONGEST_LINE = 2**20
_LARGEST_PIPE = 2**20
turns = itertools.count(os.getpid())  # at the CPUs; two commands should not start at the same one


@dataclass
class Process:
    reader: asyncio.StreamReader  # both are the child's standard input, which is a socket
    writer: asyncio.StreamWriter
    wait: Callable[[], Awaitable[int]]  # for its exit status


@contextlib.asynccontextmanager
async def spawn(
    argv: Sequence[str],
    env: Mapping[str, str],
    cwd: Path | str,
    output: Callable[[bytes], None],
    *,
    cpus: int | None = None,
    stdout: socket.socket | None = None,
    pass_fds: Sequence[int] = (),
) -> AsyncIterator[Process]:
    """Passes what the child prints to `output`, but for what goes to `stdout` if that is given.

    On leaving, its process group is killed.
    """
    loop = asyncio.get_running_loop()
    async with contextlib.AsyncExitStack() as stack:
        ours, theirs = socket.socketpair()
        stack.enter_context(ours)
        pipe, printing = os.pipe()
        stack.callback(os.close, pipe)
        with theirs, open(printing, "wb"), _on_cpus(cpus):
            child = subprocess.Popen(
                argv,
                stdin=theirs.fileno(),
                stdout=stdout.fileno() if stdout else printing,
                stderr=printing,
                pass_fds=pass_fds,
                env=env,
                cwd=cwd,
                start_new_session=True,
            )
        os.set_blocking(pipe, False)

        def drain(most: int = 2**16) -> None:
            with contextlib.suppress(BlockingIOError):
                if data := os.read(pipe, most):
                    output(data)
                else:
                    loop.remove_reader(pipe)

        async def wait() -> int:
            pause = 0.001
            while (status := child.poll()) is None:
                await asyncio.sleep(pause := min(pause * 2, 0.1))
            drain(_LARGEST_PIPE)
            return status

        def end() -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            loop.remove_reader(pipe)
            drain(_LARGEST_PIPE)

        loop.add_reader(pipe, drain)
        stack.callback(end)
        yield Process(*await stack.enter_async_context(connect(ours)), wait)


@contextlib.asynccontextmanager
async def connect(
    end: socket.socket,
) -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
    reader, writer = await asyncio.open_connection(sock=end, limit=LONGEST_LINE)
    try:
        yield reader, writer
    finally:
        writer.transport.abort()


@contextlib.contextmanager
def _on_cpus(count: int | None) -> Iterator[None]:
    """A child inherits the CPUs of the thread that starts it."""
    if sys.platform != "linux" or count is None:
        yield
        return
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, share_of_cpus(count, next(turns)))
    try:
        yield
    finally:
        os.sched_setaffinity(0, usual)
