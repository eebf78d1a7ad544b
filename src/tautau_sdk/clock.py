"""Virtual time in a submission: a sleep passes at once, and the host is told of it."""

import _thread
import selectors
import sys
import time
from collections.abc import Callable
from typing import Any

HEADER = "X-Slept"
LONGEST_SLEEP = 300.0  # in one turn; more is a hang

slept = 0.0  # all told, which the host adds to the API's clock
_skipped = 0.0  # the part that passed at once, which this process's clocks must add
_turn_began = 0.0


class Overslept(BaseException):
    """Not an Exception, so that a retry loop does not swallow it."""


def new_turn() -> None:
    global _turn_began
    _turn_began = _skipped


def redirect() -> None:
    """Take over `time.sleep`, asyncio's waits, and the clocks of the `time` module."""
    real_sleep, real_select = time.sleep, selectors.DefaultSelector.select

    def sleep(seconds: float) -> None:
        if seconds <= 0 or sys._getframe(1).f_globals.get("__name__") == "subprocess":
            real_sleep(seconds)
        elif _skip(seconds):
            return
        else:
            real_sleep(seconds)
            _count(seconds)

    def select(self: Any, timeout: float | None = None) -> Any:
        if (ready := real_select(self, 0)) or (timeout is not None and _skip(timeout)):
            return ready
        if not (ready := real_select(self, timeout)):
            _count(timeout or 0)
        return ready

    time.sleep = sleep  # type: ignore[assignment]
    selectors.DefaultSelector.select = select  # type: ignore[method-assign]
    for name in ("time", "monotonic", "perf_counter"):
        setattr(time, name, _shifted(getattr(time, name), float, 1))
        setattr(time, f"{name}_ns", _shifted(getattr(time, f"{name}_ns"), int, 10**9))


def _skip(seconds: float) -> bool:
    """With other threads at work the sleeper may be waiting for them, so it must really wait."""
    global _skipped
    if _thread._count():
        return False
    _skipped += max(0, seconds)
    _count(seconds)
    if _skipped - _turn_began > LONGEST_SLEEP:
        raise Overslept(f"it slept for more than {LONGEST_SLEEP:g} s in one turn")
    return True


def _count(seconds: float) -> None:
    global slept
    slept += max(0, seconds)


def _shifted(real: Callable[[], Any], kind: type, scale: int) -> Callable[[], Any]:
    return lambda: real() + kind(_skipped * scale)
