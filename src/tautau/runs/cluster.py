"""Opaque objects in Ray's worker processes, on this machine or on a cluster's.

Workers hold no state that matters. One that is lost is replaced, and its calls are made again.
"""

import asyncio
import contextlib
import hashlib
import logging
import os
import secrets
import signal
import site
import socket
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tautau.errors import InputError, TautauError
from tautau.sandbox.scratch import scratch

Opener = Callable[[], AbstractAsyncContextManager[Any]]
"""Makes the object in a worker. It is pickled, and so are the arguments and results of calls."""

LOSSES = 3  # a call that was in so many lost workers is likely the cause
START_SECONDS = 300.0  # for which a pool may be without a worker
REACH_SECONDS = 10.0
# Ray runs any code that it is sent, so a private one keeps to loopback, and wants a token.
_PRIVATE = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_USAGE_STATS_ENABLED": "0",
}


class WorkerLost(TautauError):
    """Each worker that was given a call died."""


def portable(error: TautauError, prefix: str = "") -> TautauError:
    """One that pickles, and leads to the same exit status."""
    return (InputError if isinstance(error, InputError) else TautauError)(f"{prefix}{error}")


def require_ray(address: str | None) -> None:
    """Ray itself would go on trying a wrong address for minutes."""
    if find_spec("ray") is None:
        raise InputError(
            "--workers and --ray need the Ray extra: in the checkout, run pip install '.[ray]'."
        )
    if address in (None, "auto"):
        return
    try:
        place = urlsplit(f"//{str(address).rpartition('://')[2]}")
        if not (place.hostname and place.port):
            raise ValueError(address)
        socket.create_connection((place.hostname, place.port), REACH_SECONDS).close()
    except ValueError:
        raise InputError(f"--ray {address}: write HOST:PORT, or auto on a node.") from None
    except OSError as error:
        raise InputError(f"--ray {address} cannot be reached: {error.strerror or error}") from None


@contextlib.contextmanager
def _connected(address: str | None, count: int) -> Iterator[Any]:
    """To the cluster, or else to a private one that ends with this process."""
    require_ray(address)
    options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    starting: dict[str, str] = {}
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))  # Ray prints its news there
        if address is None:
            folder = stack.enter_context(scratch("/tmp"))  # its sockets lie deep
            stack.enter_context(_variables(_PRIVATE | {"RAY_AUTH_TOKEN": _token()}))
            options |= {"num_cpus": count, "num_gpus": 0, "include_dashboard": False}
            options |= {"object_store_memory": 2**29, "_temp_dir": str(folder)}
            # Unless its home has this file, Ray asks three clouds' metadata servers where it is.
            (folder / "ray_bootstrap_config.yaml").write_text("{}")
            starting = {"HOME": str(folder), "PYTHONUSERBASE": site.getuserbase()}
        import ray

        on_term = signal.getsignal(signal.SIGTERM)
        stack.callback(ray.shutdown)
        try:
            with _variables(starting):
                ray.init(address or "local", **options)
        except Exception as error:  # Ray has no one type for these
            raise InputError(f"Ray cannot {'join' if address else 'start'}: {error}") from None
        finally:
            with contextlib.suppress(ValueError):  # only the main thread has handlers
                signal.signal(signal.SIGTERM, on_term)
        yield ray


@cache
def _token() -> str:
    """Ray reads it once in a process, so each later private cluster must have the same."""
    return secrets.token_hex(32)


@contextlib.contextmanager
def _variables(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


@cache
def _release() -> str:
    """Two checkouts may share a version number, and still grade differently."""
    package, whole = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        whole.update(path.read_bytes())
    return whole.hexdigest()


class _Host:
    """The Ray actor. Our own errors come back as values, since Ray would wrap them."""

    async def open(self, release: str, env: Mapping[str, str], opener: Opener) -> Any:
        os.environ.update(env)
        self._stack = contextlib.AsyncExitStack()
        try:
            if release != _release():
                raise InputError("its tautau is not the same code as this machine's.")
            self._target = await self._stack.enter_async_context(opener())
        except TautauError as error:
            return InputError(f"A worker on {socket.gethostname()} cannot start: {error}")

    async def call(self, method: str, *arguments: Any) -> Any:
        try:
            return await getattr(self._target, method)(*arguments)
        except TautauError as error:
            return portable(error)

    async def close(self) -> None:
        await self._stack.aclose()


@dataclass(eq=False)
class _Worker:
    actor: Any
    calls: int = 0


class Pool:
    def __init__(
        self, ray: Any, count: int, slots: int, env: Mapping[str, str], say: Callable[[str], None]
    ) -> None:
        self.count, self._ray, self._slots, self._env, self._say = count, ray, slots, env, say
        self._ready: list[_Worker] = []
        self._actors: list[Any] = []
        self._starting: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()
        self._refusal: TautauError | None = None

    def start(self, opener: Opener) -> None:
        self._opener = self._ray.put(opener)
        for _ in range(self.count):
            self._recruit()

    async def call(self, method: str, *arguments: Any) -> Any:
        """The result of the object's method, from the least busy worker. Raises WorkerLost."""
        for _ in range(LOSSES):
            worker = await self._idlest()
            worker.calls += 1
            try:
                result = await worker.actor.call.remote(method, *arguments)
            except self._ray.exceptions.RayTaskError:
                raise
            except self._ray.exceptions.RayError:
                self._lose(worker)
                continue
            finally:
                worker.calls -= 1
                self._changed.set()
            if isinstance(result, TautauError):
                raise result
            return result
        raise WorkerLost(f"{LOSSES} workers died while it was under way")

    async def close(self) -> None:
        for task in self._starting:
            task.cancel()
        idle = [worker.actor.close.remote() for worker in self._ready if not worker.calls]
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*idle, return_exceptions=True), 2)
        for actor in self._actors:
            self._ray.kill(actor)

    async def _idlest(self) -> _Worker:
        while not (free := [worker for worker in self._ready if worker.calls < self._slots]):
            if self._refusal and not self._ready:
                raise self._refusal
            self._changed.clear()
            try:
                await asyncio.wait_for(self._changed.wait(), None if self._ready else START_SECONDS)
            except TimeoutError:
                raise TautauError(
                    f"Ray has had no worker for {START_SECONDS:g} s. Each needs a free CPU."
                ) from None
        return min(free, key=lambda worker: worker.calls)

    def _lose(self, worker: _Worker) -> None:
        if worker in self._ready:
            self._ready.remove(worker)
            self._ray.kill(worker.actor)  # it may only be cut off, and would go on spending
            self._say("Warning: a worker was lost. What it had under way is being done again.")
            self._recruit()

    def _recruit(self) -> None:
        self._starting.add(task := asyncio.create_task(self._join()))
        task.add_done_callback(self._starting.discard)

    async def _join(self) -> None:
        """It may wait for ever, if the cluster has no CPU to spare."""
        options = {"num_cpus": 1, "max_concurrency": self._slots + 1}
        kind = self._ray.remote(scheduling_strategy="SPREAD", **options)(_Host)
        self._actors.append(actor := kind.remote())
        try:
            refusal = await actor.open.remote(_release(), dict(self._env), self._opener)
        except self._ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2]
            refusal = TautauError(f"A worker cannot start. Has its node tautau? Ray says: {cause}")
        if refusal is None:
            self._ready.append(_Worker(actor))
        elif self._ready or len(self._starting) > 1:
            self._say(f"Warning: {refusal}")
        else:
            self._refusal = refusal
        self._starting.discard(asyncio.current_task())
        self._changed.set()


@contextlib.asynccontextmanager
async def pool(
    address: str | None, count: int, slots: int, env: Mapping[str, str], say: Callable[[str], None]
) -> AsyncIterator[Pool]:
    """Workers that each take `slots` calls at once. With no `count`, one for each of Ray's CPUs."""
    _release()  # as it was when this process began
    env = env if address else {**env, "HOME": str(Path.home())}
    with _connected(address, count) as ray:
        count = count or max(1, int(ray.cluster_resources().get("CPU", 0)))
        workers = Pool(ray, count, slots, env, say)
        try:
            yield workers
        finally:
            await workers.close()
