"""Keeping to a provider's rate limits: those that the user states, and those that 429s reveal."""

import asyncio
import math
import re
import time
from collections import deque
from dataclasses import dataclass

from tautau.errors import InputError

# A 429 costs one place in flight and a reply regains this much, so at a server's limit about one
# request in ten is refused, and stray 429s slow nothing down.
REGAIN = 0.1
_LIMIT = re.compile(r"([\w.-]+)\s*=\s*([0-9]{1,9})\s*(/\s*min)?")


@dataclass(frozen=True)
class Allowance:
    at_once: float = math.inf
    a_minute: float = math.inf


def allowances(text: str | None, shares: int = 1) -> dict[str, Allowance]:
    """From `openai=40,openai=500/min`, for one of so many processes."""
    stated: dict[str, dict[str, float]] = {}
    for entry in filter(None, map(str.strip, (text or "").lower().split(","))):
        if not (match := _LIMIT.fullmatch(entry)) or not int(match[2]):
            raise InputError(
                f"--provider-limit: cannot read {entry!r}. Write openai=40 for requests at once, "
                "or openai=500/min."
            )
        count = int(match[2])
        if not match[3] and count < shares:
            raise InputError(f"--provider-limit: {entry} is too few to share among {shares}.")
        limit = {"a_minute": count / shares} if match[3] else {"at_once": count // shares}
        stated.setdefault(match[1], {}).update(limit)
    return {provider: Allowance(**limits) for provider, limits in stated.items()}


class Lane:
    """The requests to one server. Each is sent inside `async with lane`, in order of arrival."""

    def __init__(self, allowance: Allowance) -> None:
        self._most = self._window = allowance.at_once
        self._gap = 60 / allowance.a_minute
        self._flying = 0
        self._opens = 0.0  # no request starts before this time
        self._queue: deque[asyncio.Future[None]] = deque()
        self._alarm: asyncio.TimerHandle | None = None
        self.answered = 0

    async def __aenter__(self) -> None:
        self._queue.append(turn := asyncio.get_running_loop().create_future())
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # it was admitted just before
                await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._flying -= 1
        self._admit()

    def succeeded(self) -> None:
        self.answered += 1
        self._window = min(self._most, self._window + REGAIN)

    def throttled(self, wait: float | None) -> None:
        """A wait that the server asks for holds back every request, and not that one alone."""
        self._window = max(1, min(self._window, self._flying) - 1)
        self._opens = max(self._opens, time.monotonic() + (wait or 0))

    def _admit(self) -> None:
        while self._queue and self._flying + 1 <= self._window:
            if (early := self._opens - (now := time.monotonic())) > 0:
                if self._alarm:
                    self._alarm.cancel()
                self._alarm = asyncio.get_running_loop().call_later(early, self._admit)
                return
            if not (turn := self._queue.popleft()).cancelled():
                turn.set_result(None)
                self._flying, self._opens = self._flying + 1, now + self._gap
