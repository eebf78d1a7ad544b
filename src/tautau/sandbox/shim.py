"""A container's first process: it runs the job, and carries its traffic over standard I/O.

On macOS and Windows the engine runs in a virtual machine, which a mounted Unix socket does not
cross. The image's Python is given this file as text, so it uses the standard library alone.
"""

import asyncio
import contextlib
import ctypes
import itertools
import json
import os
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from typing import Any

# The host sends START and STOP, the shim sends READY, OUTPUT, OPEN and EXIT, and both the rest.
START, STOP, READY, OUTPUT, OPEN, EXIT, DATA, TAKEN = range(8)
HEAD = struct.Struct("!BII")  # kind, stream, length
CHANNEL = 0  # the stream that is the job's standard input
CHUNK = 2**16
LONGEST_FRAME = 2**22
MOST_STREAMS = 256  # further connections wait their turn
_PR_SET_DUMPABLE = 4

Inbox = asyncio.Queue[bytes]


class Tunnel:
    """One end of many sockets' traffic over one byte stream.

    A stream sends one chunk and waits until it is TAKEN, so a slow reader holds up no other stream
    and fills nobody's memory. An empty chunk is the end of the stream in that direction.
    """

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._inboxes: dict[int, dict[int, Inbox]] = {}
        self._carriers: set[asyncio.Task[None]] = set()

    async def send(self, kind: int, stream: int = 0, data: bytes = b"") -> None:
        if not self._writer.is_closing():
            self._writer.write(HEAD.pack(kind, stream, len(data)) + data)
            with contextlib.suppress(OSError):  # the loss of the other end shows in `frames`
                await self._writer.drain()

    async def frames(self) -> AsyncIterator[tuple[int, int, bytes]]:
        """Delivers the streams' frames and yields the rest. Nonsense raises ValueError."""
        while True:
            try:
                kind, stream, length = HEAD.unpack(await self._reader.readexactly(HEAD.size))
                if length > LONGEST_FRAME:
                    raise ValueError("a frame is too long")
                data = await self._reader.readexactly(length)
            except (asyncio.IncompleteReadError, OSError):
                return
            if kind not in (DATA, TAKEN):
                yield kind, stream, data
            elif stream in self._inboxes and self._inboxes[stream][kind].empty():
                self._inboxes[stream][kind].put_nowait(data)
            else:
                raise ValueError("a frame came out of turn")

    def carry(self, stream: int, end: socket.socket, address: str = "") -> asyncio.Task[None]:
        """Takes over a socket, and first connects it to `address` if one is given."""
        # Twice the shim's own limit, since the two ends do not close at the same moment.
        if stream in self._inboxes or len(self._inboxes) > 2 * MOST_STREAMS:
            end.close()
            raise ValueError("a stream cannot be opened")
        self._inboxes[stream] = {DATA: Inbox(), TAKEN: Inbox()}
        end.setblocking(False)

        async def both_ways() -> None:
            if address:
                await _connect(end, address)
            async with asyncio.TaskGroup() as ways:
                ways.create_task(self._outward(stream, end))
                ways.create_task(self._inward(stream, end))

        def forget(carrier: asyncio.Task[None]) -> None:
            end.close()
            del self._inboxes[stream]
            self._carriers.remove(carrier)

        self._carriers.add(carrier := asyncio.create_task(both_ways()))
        carrier.add_done_callback(forget)
        return carrier

    def close(self) -> None:
        for carrier in self._carriers:
            carrier.cancel()

    async def _outward(self, stream: int, end: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := await asyncio.get_running_loop().sock_recv(end, CHUNK):
                await self.send(DATA, stream, data)
                if await self._inboxes[stream][TAKEN].get():
                    end.shutdown(socket.SHUT_RD)  # so that the writer hears of it
                    break
        await self.send(DATA, stream)

    async def _inward(self, stream: int, end: socket.socket) -> None:
        while data := await self._inboxes[stream][DATA].get():
            try:
                await asyncio.get_running_loop().sock_sendall(end, data)
            except OSError:
                await self.send(TAKEN, stream, b"by nobody")
            else:
                await self.send(TAKEN, stream)
        with contextlib.suppress(OSError):
            end.shutdown(socket.SHUT_WR)


async def _connect(end: socket.socket, address: str) -> None:
    """If it fails, the stream ends at once. asyncio's own takes a full backlog for success."""
    with contextlib.suppress(OSError):
        while True:
            with contextlib.suppress(BlockingIOError):
                return end.connect(address)
            await asyncio.sleep(0.01)


class _Shim:
    def __init__(self, tunnel: Tunnel) -> None:
        self._tunnel = tunnel
        self._streams: Iterator[int] = itertools.count(CHANNEL + 1)
        self._room = asyncio.Semaphore(MOST_STREAMS)

    async def serve(self) -> None:
        """Until our input ends, as it does if tautau is killed. The container ends with us."""
        async with asyncio.TaskGroup() as self._tasks:
            async for kind, _, data in self._tunnel.frames():
                if kind == START:
                    self._start(**json.loads(data))
                elif kind == STOP:
                    _kill_all_others()
            os._exit(0)

    def _start(self, sockets: list[str], cpus: int | None, turn: int, **how: Any) -> None:
        for index, path in enumerate(sockets):
            listener = socket.socket(socket.AF_UNIX)
            listener.bind(path)
            listener.listen(socket.SOMAXCONN)
            listener.setblocking(False)
            self._tasks.create_task(self._accept(listener, index))
        for folder in set(map(os.path.dirname, sockets)):
            os.chmod(folder, 0o555)
        if cpus:
            os.sched_setaffinity(0, share_of_cpus(cpus, turn))
        ours, theirs = socket.socketpair()
        ended: asyncio.Future[int] = asyncio.Future()

        def reap() -> None:  # orphans are ours too
            with contextlib.suppress(ChildProcessError):
                while (dead := os.waitpid(-1, os.WNOHANG))[0]:
                    if dead[0] == child.pid and not ended.done():
                        ended.set_result(os.waitstatus_to_exitcode(dead[1]))
                        _kill_all_others()

        asyncio.get_running_loop().add_signal_handler(signal.SIGCHLD, reap)
        with theirs:
            child = subprocess.Popen(
                **how, stdin=theirs.fileno(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
        self._tunnel.carry(CHANNEL, ours)
        self._tasks.create_task(self._follow(child, ended))

    async def _follow(self, child: subprocess.Popen[bytes], ended: asyncio.Future[int]) -> None:
        await self._tunnel.send(READY)
        printed = await _reading(child.stdout)
        while data := await printed.read(CHUNK):
            await self._tunnel.send(OUTPUT, data=data)
        status = await ended
        await self._tunnel.send(EXIT, data=b"%d" % (status if status >= 0 else 128 - status))

    async def _accept(self, listener: socket.socket, index: int) -> None:
        while await self._room.acquire():
            end, _ = await asyncio.get_running_loop().sock_accept(listener)
            stream = next(self._streams)
            self._tunnel.carry(stream, end).add_done_callback(lambda _: self._room.release())
            await self._tunnel.send(OPEN, stream, b"%d" % index)


def share_of_cpus(count: int, turn: int) -> set[int]:
    """Successive turns get different CPUs, so that jobs side by side do not crowd on the first."""
    cpus = sorted(os.sched_getaffinity(0))
    return {cpus[(turn * count + offset) % len(cpus)] for offset in range(count)}


def _kill_all_others() -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)


async def _reading(pipe: Any) -> asyncio.StreamReader:
    reader = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(reader)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, pipe)
    return reader


async def _main() -> None:
    loop, protocol = (
        asyncio.get_running_loop(),
        asyncio.StreamReaderProtocol(asyncio.StreamReader()),
    )
    transport, _ = await loop.connect_write_pipe(lambda: protocol, sys.stdout)
    writer = asyncio.StreamWriter(transport, protocol, None, loop)
    await _Shim(Tunnel(await _reading(sys.stdin), writer)).serve()


if __name__ == "__main__":
    if os.getpid() != 1:  # anywhere else, it would kill all of the user's processes
        sys.exit("The shim must be a container's first process.")
    # The job has our user. It can neither signal a first process that has no handler, nor trace one
    # that is not dumpable.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    asyncio.run(_main())
