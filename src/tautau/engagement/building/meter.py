"""What a build has spent, and whether its money and its model let it go on."""

import asyncio
import math
from collections.abc import Callable

from tautau.engagement.building.order import Order
from tautau.engagement.host.gateway import ModelCall
from tautau.evaluation.tally import total
from tautau.models.cost import price
from tautau.runs.store import Store
from tautau.world.data import Json
from tautau.world.transcript import Failure


class Meter:
    def __init__(
        self, store: Store, order: Order, max_cost: float | None, say: Callable[[str], None]
    ) -> None:
        self._store, self._model, self._say = store, order.model, say
        self._own, self._whole = order.max_build_cost or math.inf, max_cost or math.inf
        # Dollars, estimated for the calls that state no usage.
        self._unreported: float = store.about("unreported_cost") or 0.0
        self.outages: int = (store.about("build") or {}).get("outages", 0)
        self._last_outage: Failure | None = None  # of the latest call to the builder's own model
        self.stopped = asyncio.Event()
        self.why_halted = ""  # if it was stopped, and not for having spent its own money

    def count(self, call: ModelCall) -> None:
        if call.usage and not call.usage.cost and not call.usage.input_tokens:
            self._unreported += price(call.model, *call.tokens) or 0.0
            self._store.note("unreported_cost", self._unreported)
        if call.model == self._model:
            self._last_outage = call.outage
            if call.outage:
                self.halt_if_fatal(call.outage)

    def halt_if_fatal(self, failure: Failure) -> None:
        """For a model that the build cannot do without: the builder's own, or the client's."""
        if failure.outlook == "fatal":
            self._halt(failure.message)

    def halt_if_cut_off(self) -> None:
        """For a builder that has exited. If its model was down, it did not choose to."""
        if self._last_outage and self._last_outage.outlook == "retry":
            self._halt(self._last_outage.message)

    def warn(self, failure: Failure) -> None:
        self.outages += 1
        self._say(f"Warning: a model failed the builder: {failure.message}")

    def may_spend(self) -> bool:
        """Asked before each step that may cost money, so that the last reply paid for is acted on.
        A no stops the build."""
        spent = self._spent() if min(self._own, self._whole) < math.inf else 0.0
        if spent >= self._own:
            self.stopped.set()
        elif spent >= self._whole:
            self._halt(f"it has cost ${spent:.4f}, and --max-cost is ${self._whole:g}")
        return spent < min(self._own, self._whole)

    def share_used(self) -> float:
        """Of the build's own money."""
        return self._spent() / self._own if self._own < math.inf else 0.0

    def totals(self) -> Json:
        """Of every model call in the build. A total is unknown if any part of it is."""
        spent = self._store.spending()
        names = ("input_tokens", "output_tokens", "cost")
        totals = {name: total(getattr(usage, name) for usage in spent) for name in names}
        return {"model_calls": len(spent), **totals}

    def _spent(self) -> float:
        return self._unreported + sum(usage.cost or 0 for usage in self._store.spending())

    def _halt(self, why: str) -> None:
        self.why_halted = self.why_halted or why
        self.stopped.set()
