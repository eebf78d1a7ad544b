"""The container sandbox: a fresh Podman or Docker container for each job."""

import asyncio
import contextlib
import json
import os
import secrets
import socket
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tautau.sandbox import shim
from tautau.sandbox.base import HOSTS, Job, Mount, SandboxError, environment, limited, masked
from tautau.sandbox.engine import PATIENCE, Engine, ask, complaint, settings
from tautau.sandbox.process import Process, connect, spawn, turns

IMAGE_SETTING = "TAUTAU_IMAGE"
# Our own version, since a harness may bring packages from here; not `slim`, since it wants git.
DEFAULT_IMAGE = f"python:{sys.version_info.major}.{sys.version_info.minor}"
STOP_SECONDS = 20.0
_KILLED = 137  # the whole container, as for want of memory
_SHIM = Path(shim.__file__).read_text()
_SURVEY = """
import asyncio, ctypes, glob, json, os, sys
if sys.version_info < (3, 11) or not os.path.exists("/bin/sh"):
    sys.exit("it has Python " + sys.version.split()[0])
prefixes = (sys.prefix, sys.base_prefix, "/usr", "/usr/local")
found = [path for prefix in prefixes for path in glob.glob(prefix + "/lib*/python3*/*-packages")]
print(json.dumps([sys.executable, os.environ["PATH"], sorted(set(map(os.path.realpath, found)))]))
"""


class Container:
    def __init__(self, name: str, hidden: Sequence[Path] = (), pull: bool = True) -> None:
        """Raises SandboxError unless the engine can run the image under seal."""
        self.name, self._hidden, self._engine = name, hidden, Engine.find(name)
        image = os.environ.get(IMAGE_SETTING, "").strip() or DEFAULT_IMAGE
        if pull and not self._engine.image_id(image):
            print(f"Pulling the sandbox's image, {image}.", file=sys.stderr)
            self._engine.pull(image)
        # By its id from here on, so that one run has one image.
        if not (found := self._engine.image_id(image)):
            raise SandboxError(f"{name} lacks the image {image} ({IMAGE_SETTING} names another)")
        self._image, container = found, _new_name()
        survey = Job(["python3", "-I", "-S", "-c", _SURVEY], "/", [HOSTS])
        try:
            python, path, packages = json.loads(ask(self._engine.command(container, found, survey)))
        except BaseException as error:
            self._remove(container)
            if not isinstance(error, SandboxError | ValueError):
                raise
            raise SandboxError(
                f"{name} cannot run the image {image}, which needs /bin/sh and python3, version "
                f"3.11 or later ({error})"
            ) from None
        self.python: str = python
        self._path: str = path
        self._packages: list[str] = packages  # hidden, as the host's are under bubblewrap

    def place(self, mount: Mount) -> str:
        return mount.inside

    @contextlib.asynccontextmanager
    async def run(self, job: Job, output: Callable[[bytes], None]) -> AsyncIterator[Process]:
        container, said = _new_name(), bytearray()
        command, sockets = self._command(container, job)
        start = {
            "args": limited(job, count_processes="pids" not in self._engine.limits),
            "cwd": job.cwd,
            "env": environment(job, "/tmp", self._path),
            "sockets": list(sockets),
            "cpus": job.cpus,
            "turn": next(turns),
        }
        async with contextlib.AsyncExitStack() as stack:
            # Unless the engine is seen to finish its work, the container is removed by force.
            by_force = stack.enter_context(contextlib.ExitStack())
            by_force.callback(self._remove, container)
            # A socket for each direction: ours must close with nothing unread in it, even if we are
            # killed, or the engine would see a reset and not pass the end of input on.
            ours, theirs = map(stack.enter_context, socket.socketpair())
            with theirs:
                engine = await stack.enter_async_context(
                    spawn(command, settings(), "/", said.extend, stdout=theirs)
                )
            heard, _ = await stack.enter_async_context(connect(ours))
            session = _Session(self.name, engine, heard, said)
            try:
                yield await session.start(start, list(sockets.values()), output, stack)
            finally:
                if await session.stop():
                    by_force.pop_all()

    def _command(self, container: str, job: Job) -> tuple[list[str], dict[str, str]]:
        """With it, for each socket that the shim is to stand in for, the path of the real one."""
        sockets: dict[str, str] = {}
        bound, carried = [], []
        for mount in job.mounts:
            if names := _socket_names(mount):
                sockets |= {f"{mount.inside}/{name}": str(mount.host / name) for name in names}
                carried.append(mount.inside)
            else:
                bound.append(mount)
        masks = masked(bound, self._hidden)
        bound += [Mount(Path("/dev/null"), path) for path, folder in masks.items() if not folder]
        blank = [*self._packages, *(path for path, folder in masks.items() if folder)]
        first = replace(job, argv=[self.python, "-I", "-S", "-c", _SHIM], mounts=[HOSTS, *bound])
        return self._engine.command(container, self._image, first, blank, carried), sockets

    def _remove(self, container: str) -> None:
        with contextlib.suppress(SandboxError):  # it may never have been made
            self._engine.remove(container)


class _Session:
    """The host's end of the tunnel to one container. It trusts nothing that the shim says."""

    def __init__(
        self, name: str, engine: Process, heard: asyncio.StreamReader, said: bytearray
    ) -> None:
        self._name, self._engine, self._said = name, engine, said
        self._tunnel = shim.Tunnel(heard, engine.writer)
        self._ready, self._ended = asyncio.Event(), asyncio.Event()
        self._status: int | None = None
        self._problem = ""

    async def start(
        self,
        start: object,
        sockets: Sequence[str],
        output: Callable[[bytes], None],
        stack: contextlib.AsyncExitStack,
    ) -> Process:
        stack.callback(self._tunnel.close)
        stack.callback(asyncio.create_task(self._listen(sockets, output)).cancel)
        near, far = socket.socketpair()
        stack.enter_context(near)
        self._tunnel.carry(shim.CHANNEL, far)
        try:
            async with asyncio.timeout(PATIENCE):
                await self._tunnel.send(shim.START, data=json.dumps(start).encode())
                await self._ready.wait()
        except TimeoutError:
            self._problem = f"no answer in {PATIENCE:g} s"
        if self._problem and self._status is None:
            raise SandboxError(f"{self._name} did not start the sandbox: {self._problem}")
        return Process(*await stack.enter_async_context(connect(near)), self._wait)

    async def stop(self) -> bool:
        """Ends the job once all that it printed is passed on. True if the container is gone."""
        with contextlib.suppress(TimeoutError, OSError):
            async with asyncio.timeout(STOP_SECONDS):
                await self._tunnel.send(shim.STOP)
                await self._ended.wait()
                if not self._problem:
                    self._engine.writer.close()
                    return await self._engine.wait() == 0
        return False

    async def _wait(self) -> int:
        await self._ended.wait()
        if self._status is None:  # and so the job is not to blame
            raise SandboxError(f"{self._name} lost the sandbox: {self._problem}")
        return self._status

    async def _listen(self, sockets: Sequence[str], output: Callable[[bytes], None]) -> None:
        try:
            async for kind, stream, data in self._tunnel.frames():
                if kind == shim.READY:
                    self._ready.set()
                elif kind == shim.OUTPUT:
                    output(data)
                elif kind == shim.OPEN:
                    address = sockets[int(data)]
                    self._tunnel.carry(stream, socket.socket(socket.AF_UNIX), address)
                elif kind == shim.EXIT:
                    self._status = int(data)
                    self._ended.set()
            if self._status is None:
                status = await self._engine.wait()
                self._problem = complaint(bytes(self._said), status)
                if status == _KILLED and self._ready.is_set():
                    self._status = status
        except (ValueError, IndexError, OSError) as error:
            self._problem = f"the tunnel broke ({error})"
        finally:
            self._tunnel.close()
            self._ready.set()
            self._ended.set()


def _socket_names(mount: Mount) -> list[str]:
    """The names in a read-only folder that holds nothing but sockets."""
    if mount.writable or not mount.host.is_dir():
        return []
    names = []
    for path in mount.host.iterdir():
        if path.is_symlink() or not path.is_socket():
            return []
        names.append(path.name)
    return names


def _new_name() -> str:
    return f"tautau-{secrets.token_hex(8)}"
