"""Coroutines for callers who do not await."""

import asyncio
import threading
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self, TypeVar

T = TypeVar("T")


class Loop:
    """An event loop that turns only during `run`, so that connections outlast a call and no thread
    does. It borrows a thread only where another loop is running already, as in a notebook."""

    def __init__(self) -> None:
        self._loop, self._turn = asyncio.new_event_loop(), threading.Lock()

    def run(self, work: Awaitable[T]) -> T:
        async def caught_up() -> T:
            await asyncio.sleep(0)  # to notice the connections that were closed meanwhile
            return await work

        with self._turn:
            task = self._loop.create_task(caught_up())
            if _in_a_loop():
                with ThreadPoolExecutor(1) as thread:
                    try:
                        return thread.submit(self._loop.run_until_complete, task).result()
                    finally:  # on an interrupt, it stops in good order
                        self._loop.call_soon_threadsafe(task.cancel)
            try:
                return self._loop.run_until_complete(task)
            finally:
                if task.cancel():
                    with suppress(asyncio.CancelledError):
                        self._loop.run_until_complete(task)

    def close(self) -> None:
        self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _in_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
