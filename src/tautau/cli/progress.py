"""Progress on standard error: a live bar on a terminal, plain lines anywhere else."""

import asyncio
import signal
import sys
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from tautau.cli.printing import say
from tautau.errors import DiskError
from tautau.runs.disks import is_full
from tautau.runs.stats import succeeded
from tautau.runs.store import Attempt

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
LINE_EVERY = 10.0  # seconds


class Display:
    def __init__(self, chatty: bool = False, live: bool = True) -> None:
        self._bar: Progress | None = None
        self._chatty, self._live = chatty, live

    def say(self, text: str) -> None:
        say(text)

    def begin(self, total: int) -> None:
        self.close()
        self._total, self._done, self._passed, self._ungraded = total, 0, 0, 0
        self._last_line = time.monotonic()
        if self._live and sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            columns = progress.BarColumn(), progress.TimeElapsedColumn(), "{task.description}"
            self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
            self._task = self._bar.add_task(self._tally(), total=total)
            self._bar.start()

    def advance(self, attempt: Attempt) -> None:
        self._done += 1
        self._passed += attempt.verdict is not None and succeeded(attempt.verdict.reward)
        self._ungraded += attempt.verdict is None
        if self._chatty:
            reward = f"reward {attempt.verdict.reward:g}" if attempt.verdict else "ungraded"
            self.say(f"Task {attempt.task_id}, trial {attempt.trial}: {attempt.ended}, {reward}")
        if self._bar:
            self._bar.update(self._task, completed=self._done, description=self._tally())
        elif self._done == self._total or time.monotonic() - self._last_line >= LINE_EVERY:
            self._last_line = time.monotonic()
            self.say(self._tally())

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _tally(self) -> str:
        ungraded = f", {self._ungraded} ungraded" * bool(self._ungraded)
        return f"{self._done}/{self._total} conversations, {self._passed} passed{ungraded}"


def watch(work: Callable[[Display], Awaitable[T]], display: Display | None = None) -> T:
    """Do the work with progress shown. SIGTERM and SIGHUP, like Ctrl-C, stop it in good order."""
    display = display or Display()

    async def main() -> T:
        task = asyncio.current_task()
        assert task is not None
        for sign in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(sign) != signal.SIG_IGN:  # as under nohup
                asyncio.get_running_loop().add_signal_handler(sign, task.cancel)
        return await work(display)

    try:
        return asyncio.run(main())
    except (KeyboardInterrupt, asyncio.CancelledError):
        display.close()
        display.say("Stopped. What was done is kept: `tautau resume RUN` does the rest.")
        sys.exit(130)
    except OSError as error:
        if is_full(error):
            raise DiskError(error.filename or "the disk", error.strerror) from error
        raise
    finally:
        display.close()
