"""Running opaque jobs, a few at a time."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

Job = TypeVar("Job")


async def run_all(
    jobs: Iterable[Job], work: Callable[[Job], Awaitable[bool]], concurrency: int
) -> None:
    """Work through the jobs in order. Once one returns False, no other starts; those under way
    finish, since they are paid for. Given a deque, a job may add others to it."""
    waiting, going = jobs if isinstance(jobs, deque) else deque(jobs), True

    async def worker() -> None:
        nonlocal going
        while going and waiting:
            if not await work(waiting.popleft()):
                going = False
            await asyncio.sleep(0)  # jobs that never wait would otherwise hold off Ctrl-C

    workers = [asyncio.create_task(worker()) for _ in range(min(concurrency, len(waiting)))]
    try:
        await asyncio.gather(*workers)
    finally:
        for task in workers:
            task.cancel()
        await asyncio.gather(*workers, return_exceptions=True)
