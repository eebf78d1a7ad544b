"""Keeping a run within `--max-cost`, by holding conversations back and never by cutting one off."""

import asyncio
from collections import Counter
from collections.abc import Iterable

from tautau.runs.store import Store
from tautau.world.transcript import Usage

SCOUTS = 3  # conversations at once, until one has shown what they cost
HEADROOM = 3  # times the mean, for each one under way: the first to end are the cheapest


class Bill:
    """Dollars. A call whose cost is unknown is taken to cost its model's mean."""

    def __init__(self, usage: Iterable[Usage] = ()) -> None:
        self._dollars: dict[str, float] = {}
        self._known, self._unknown = Counter[str](), Counter[str]()
        self.add(usage)

    def add(self, usage: Iterable[Usage]) -> None:
        for call in usage:
            if call.replayed:
                continue
            if call.cost is None:
                self._unknown[call.model] += 1
            else:
                self._known[call.model] += 1
                self._dollars[call.model] = self._dollars.get(call.model, 0.0) + call.cost

    @property
    def total(self) -> float:
        models = self._dollars.items()
        return sum(paid * (1 + self._unknown[m] / self._known[m]) for m, paid in models)

    @property
    def unpriced(self) -> str | None:
        """A model of whose calls none has a known cost."""
        return next((model for model in self._unknown if not self._known[model]), None)


def bill_of(store: Store) -> Bill:
    """All that a run has cost: its build, every try, and its judges."""
    bill = Bill(store.spending())
    bill.add(usage for attempt in store.attempts() for usage in attempt.usage)
    return bill


class Purse:
    def __init__(self, cap: float | None, store: Store) -> None:
        self._cap, self._bill = cap, Bill() if cap is None else bill_of(store)
        self._costs, self._whole = 0.0, 0  # of the conversations held here from start to end
        self._under_way = 0
        self._settled = asyncio.Event()

    async def admit(self) -> str | None:
        """Waits until the conversations under way are likely to leave some money, and then counts
        one more. Returns the reason if none may start."""
        while self._cap is not None:
            spent = self._bill.total
            if model := self._bill.unpriced:
                return f"--max-cost cannot be kept: {model} states no usage, or has no known price"
            if spent >= self._cap:
                return f"it has cost ${spent:.4f}, and --max-cost is ${self._cap:g}"
            if not self._whole:
                if self._under_way < SCOUTS:
                    break
            elif spent + self._under_way * HEADROOM * self._costs / self._whole < self._cap:
                break
            self._settled.clear()
            await self._settled.wait()
        self._under_way += 1
        return None

    def settle(self, usage: Iterable[Usage], whole: bool) -> None:
        """One conversation has ended. Only a whole one says what the next may cost."""
        self._under_way -= 1
        if self._cap is not None:
            before = self._bill.total
            self._bill.add(usage)
            if whole:
                self._costs, self._whole = self._costs + self._bill.total - before, self._whole + 1
            self._settled.set()
