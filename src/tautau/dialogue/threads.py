"""Blocking code beside the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Self, TypeVar

T = TypeVar("T")


class Worker:
    """One thread, so that what it makes stays on it. Unlike an executor's it is a daemon: a call
    that hangs cannot keep the process from exiting."""

    def __enter__(self) -> Self:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(None)

    async def do(self, job: Callable[[], T]) -> T:
        result: Future[T] = Future()
        self._jobs.put((job, result))
        return await asyncio.wrap_future(result)

    def _work(self) -> None:
        for job, result in iter(self._jobs.get, None):
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(job())
                except (SystemExit, StopIteration) as error:  # asyncio can carry neither
                    result.set_exception(RuntimeError(f"raised {error!r}"))
                except BaseException as error:
                    result.set_exception(error)
